import { asObject } from '../../../base/json.ts';
import { recordsIn } from '../../kit/run/record-files.ts';
import type { Places } from '../../places.ts';
import type { SessionAddress } from '../../source.ts';
import { listRollouts } from '../read/files.ts';
import { type Header, headerOf } from '../read/header.ts';

async function headerIn(file: string): Promise<Header | undefined> {
  for await (const { payload } of recordsIn(file)) return headerOf(asObject(payload), null);
  return undefined;
}

/**
 * A thread's rollouts, one for each rewind, after those of its subagents. A fork holds no copy of its past, so a thread
 * with one keeps them all.
 */
export async function filesOnlyOf({ nativeId }: SessionAddress, places: Places): Promise<string[]> {
  // Ids sort by time, and a fork or a subagent is younger than its source.
  const candidates = listRollouts(places)
    .filter(({ threadId }) => threadId >= nativeId)
    .sort((a, b) => a.threadId.localeCompare(b.threadId));
  const own = candidates.filter(({ threadId }) => threadId === nativeId);
  for (const rollout of candidates.filter(
    ({ threadId, file }) => threadId > nativeId && !file.endsWith('.json'),
  )) {
    const header = await headerIn(rollout.file).catch(() => undefined);
    if (own.some(({ threadId }) => threadId === header?.parentId)) own.unshift(rollout);
    else if (own.some(({ segmentId }) => segmentId === header?.base?.segmentId)) return [];
  }
  return own.map(({ file }) => file);
}
