import type { Change, Snapshot } from './host.ts';
import type { PickleSummary } from '../model/pickle.ts';

export function afterChange(snapshot: Snapshot, change: Change & { seq: number }): Snapshot {
  const { seq } = change;
  if (seq <= snapshot.seq) return snapshot;
  if (change.type === 'shared') return { ...snapshot, seq, shared: change.shared };
  const id = change.type === 'removed' ? change.id : change.pickle.id;
  const others = snapshot.pickles.filter((pickle) => pickle.id !== id);
  return { ...snapshot, seq, pickles: change.type === 'removed' ? others : [...others, change.pickle] };
}

/** The tiles, in order. */
export function docked(pickles: readonly PickleSummary[]): PickleSummary[] {
  return pickles
    .filter(({ archived, role }) => !archived && role === 'pickle')
    .sort((a, b) => a.position - b.position);
}
