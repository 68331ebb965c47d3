// The sessions that a Pickle has gone on from. Nothing of ours writes to them, so they are read once.
import { randomUUID } from 'node:crypto';
import { settleActions } from '../../agents/kit/describe.ts';
import { addUsage } from '../../agents/kit/rows.ts';
import { agentById } from '../../agents/registry.ts';
import { causeOf } from '../../api/language.ts';
import type { Row } from '../../api/model/session.ts';
import type { FollowRequest } from '../../sessions/worker/followers.ts';
import type { Segment } from '../../store/pickles.ts';
import { dividerRow, isSameSession, rowsOfSegment } from '../../store/segments.ts';
import type { PickleServices } from '../services.ts';
import type { PickleModel } from '../state/model.ts';
import { type Earlier, leavesWork, NOTHING_EARLIER } from '../state/state.ts';

export function requestFor(
  { agent, nativeId, file }: Segment,
  cwd: string,
  driven: boolean,
  afresh: boolean,
): FollowRequest {
  return { agent, nativeId, file: file ?? '', cwd, driven, afresh };
}

/** Leaves no reader behind in the worker. */
export function readOnce(
  sessions: PickleServices['sessions'],
  request: FollowRequest,
): ReturnType<PickleServices['sessions']['follow']> {
  const key = randomUUID();
  return sessions.follow(key, request).finally(() => sessions.unfollow(key));
}

export async function readEarlier({ state, services: { sessions } }: PickleModel): Promise<Earlier> {
  const { cwd, segments } = state.record;
  const rows: Row[] = [];
  const earlier = { ...NOTHING_EARLIER, rows };
  for (const [index, segment] of segments.slice(0, -1).entries()) {
    const request = requestFor(segment, cwd, agentById(segment.agent)?.runner !== undefined, true);
    // One that has gone must not keep the Pickle from going on.
    const read = await readOnce(sessions, request).catch((error: unknown) => {
      rows.push({ kind: 'error', id: `unread-${index}`, at: null, text: causeOf(error) });
    });
    for (const row of settleActions(rowsOfSegment(segments, index, read?.transcript.rows ?? [])))
      rows.push(row);
    rows.push(dividerRow(segments[index + 1] ?? segment, index + 1));
    if (!read) continue;
    const { driving, usage, cost } = read.transcript;
    earlier.leftWork = leavesWork(read.transcript);
    earlier.receipts = { ...earlier.receipts, ...driving?.receipts };
    if (segments.slice(index + 1).some((later) => isSameSession(later, segment))) continue;
    earlier.usage = addUsage(earlier.usage, usage);
    earlier.cost += cost ?? 0;
  }
  return earlier;
}
