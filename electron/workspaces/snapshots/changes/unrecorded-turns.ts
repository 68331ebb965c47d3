// A snapshot of format 1 has no record of who changed what after it, so that is worked out from the transcript.
import { changesIn, ownerOf } from './claims.ts';
import type { Change } from '../entry.ts';
import type { Reach } from './reach.ts';
import type { WorkTree } from '../scan/scan.ts';
import { changedAfter } from '../scan/stamps.ts';

export interface PastTurn {
  key: string;
  endedAt: number;
  reaches: Reach[];
}

/** What differed at the next snapshot, was within the reach of the turn's calls, and was last written during it. */
export function changesOfUnrecorded(
  { root, vault }: WorkTree,
  { key, endedAt, reaches }: PastTurn,
): Change[] {
  const start = vault.findSnapshot(key);
  const end = vault.firstSnapshotSince(endedAt);
  if (start?.owner !== null || !end) return [];
  const after = vault.entries(end.id);
  const claimants = reaches.map((reach) => ({ owner: key, reach }));
  return changesIn({ before: vault.entries(start.id), after }).filter((change) => {
    const entry = after.get(change.path);
    const isLater = entry && (entry.stamp < 0 || changedAfter(entry, end.at, endedAt));
    return !isLater && ownerOf(root, change, claimants);
  });
}
