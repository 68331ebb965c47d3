import { asObject } from '../../../base/json.ts';
import { recordsIn } from '../../kit/run/record-files.ts';
import type { Places } from '../../places.ts';
import type { SessionAddress } from '../../source.ts';
import { listRollouts } from '../read/files.ts';
import { headerOf } from '../read/header.ts';

async function baseOf(file: string): Promise<string | undefined> {
  for await (const { payload } of recordsIn(file)) return headerOf(asObject(payload), null).base?.segmentId;
  return undefined;
}

/** A thread's rollouts, one for each rewind. A fork holds no copy of its past, so a thread with one keeps them all. */
export async function filesOnlyOf({ nativeId }: SessionAddress, places: Places): Promise<string[]> {
  const all = listRollouts(places);
  const own = all.filter(({ threadId }) => threadId === nativeId);
  // Ids sort by time, and a fork is younger than its source.
  for (const { file } of all.filter(({ threadId, file }) => threadId > nativeId && !file.endsWith('.json'))) {
    const base = await baseOf(file).catch(() => undefined);
    if (own.some(({ segmentId }) => segmentId === base)) return [];
  }
  return own.map(({ file }) => file);
}
