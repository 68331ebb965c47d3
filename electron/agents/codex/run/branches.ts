// Each rewind begins a new rollout, so the ones before the last hold the turns that were left.
import { randomUUID } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { asNumber, asObject, type JsonObject, parseObject } from '../../../base/json.ts';
import { Refusal } from '../../../api/language.ts';
import type { EarlierBranch, Row } from '../../../api/model/session.ts';
import { branchesAmong, type Tip } from '../../kit/branches.ts';
import { withBriefOutputs } from '../../kit/rows.ts';
import { writeWhole } from '../../kit/run/record-files.ts';
import type { Places } from '../../places.ts';
import type { SessionAddress } from '../../source.ts';
import { newRolloutFile, rolloutFile, type RolloutFile, rolloutsOf, threadNames } from '../read/files.ts';
import { ThreadReader } from '../read/thread.ts';
import { unpacked } from '../../kit/files/unpacked.ts';
import { nameThread, type Thread } from './thread.ts';

function earlierRollouts({ nativeId, file }: SessionAddress, places: Places): RolloutFile[] {
  return rolloutFile(file).segmentId === nativeId ? [] : rolloutsOf(nativeId, places).slice(0, -1);
}

export async function earlierBranches(
  session: SessionAddress,
  active: readonly Row[],
  places: Places,
): Promise<EarlierBranch[]> {
  const shown = new Set(active.map(({ id }) => id));
  const tips: Tip[] = [];
  for (const { segmentId, file } of earlierRollouts(session, places)) {
    // One that cannot be read must not stand in the way of a rewind.
    const transcript = await withBriefOutputs(() => new ThreadReader(file, places).read()).catch(() => null);
    tips.push({ id: segmentId, rows: transcript?.rows.filter(({ id }) => !shown.has(id)) ?? [] });
  }
  return branchesAmong(tips);
}

/** A rollout's first record, and the ordinal and byte that follow its last whole one. */
async function endsOf(file: string): Promise<{ header: JsonObject; ordinal: number; size: number }> {
  const bytes = await buffer(unpacked(file));
  const end = bytes.lastIndexOf('\n');
  const header = parseObject(bytes.toString('utf8', 0, bytes.indexOf('\n')));
  const last = asNumber(
    parseObject(bytes.toString('utf8', bytes.lastIndexOf('\n', end - 1) + 1, end))?.ordinal,
  );
  if (header?.type !== 'session_meta' || last === undefined)
    throw new Refusal('{{agent}} cannot go back to that message.', { agent: 'Codex' });
  return { header, ordinal: last + 1, size: end + 1 };
}

/** Codex's ids are of version 7, and sort by time. */
function threadIdAt(time: Date): string {
  const clock = time.getTime().toString(16).padStart(12, '0');
  return `${clock.slice(0, 8)}-${clock.slice(8)}-7${randomUUID().slice(15)}`;
}

/** Codex forks only a thread's current rollout. A fork is no more than a header that names its past, so we write one. */
export async function copyBranch(
  session: SessionAddress,
  id: string,
  cwd: string,
  places: Places,
): Promise<Thread> {
  const source = earlierRollouts(session, places).find(({ segmentId }) => segmentId === id)?.file;
  if (!source) throw new Refusal('“{{id}}” is not an earlier branch of this conversation.', { id });
  const { header, ordinal, size } = await endsOf(source);
  const now = new Date();
  const [nativeId, timestamp] = [threadIdAt(now), now.toISOString()];
  const payload = {
    ...asObject(header.payload),
    ...{ id: nativeId, session_id: nativeId, timestamp, cwd },
    ...{ forked_from_id: session.nativeId, forked_from_ordinal_exclusive: ordinal },
    history_base: { thread_id: id, end_ordinal_exclusive: ordinal, end_byte_offset: size },
  };
  const file = newRolloutFile(nativeId, now, places);
  await writeWhole(file, `${JSON.stringify({ ...header, timestamp, ordinal, payload })}\n`);
  const name = threadNames(places).get(session.nativeId);
  if (name) await nameThread(nativeId, name, cwd, places);
  return { nativeId, file };
}
