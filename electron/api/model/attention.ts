// What needs the person, and in which order. The dock, tray, overview and shortcut all ask here.
import { isBusy } from './availability.ts';
import type { PickleSummary } from './pickle.ts';
import { isFailure } from './session.ts';

const NEEDS = ['answer', 'trouble', 'result'] as const;
export type Need = (typeof NEEDS)[number];

export type Standing = Pick<
  PickleSummary,
  'status' | 'since' | 'unread' | 'dismissed' | 'driven' | 'archived'
>;

/** Trouble is not over for having been read: it stays until the Pickle goes on or is dismissed. */
export function needOf({ status, unread, dismissed, driven, archived }: Standing): Need | null {
  if (archived) return null;
  if (status === 'waiting') return 'answer';
  // Whoever ends a program in their own terminal knows that they did.
  const isTrouble = isFailure(status) || (status === 'interrupted' && driven);
  if (isTrouble) return unread || !dismissed ? 'trouble' : null;
  return unread && !isBusy(status) ? 'result' : null;
}

/** Those that need the person, the longest wait first; then those at work; then the rest, newest first. */
export function byAttention<Pickle extends Standing>(pickles: readonly Pickle[]): Pickle[] {
  const placeOf = (pickle: Pickle): { rank: number; time: number } => {
    const [need, time] = [needOf(pickle), Date.parse(pickle.since)];
    if (need) return { rank: NEEDS.indexOf(need), time };
    return { rank: NEEDS.length + Number(!isBusy(pickle.status)), time: -time };
  };
  return pickles
    .map((pickle) => ({ pickle, ...placeOf(pickle) }))
    .sort((a, b) => a.rank - b.rank || a.time - b.time)
    .map(({ pickle }) => pickle);
}

export function needingAttention<Pickle extends Standing>(pickles: readonly Pickle[]): Pickle[] {
  return byAttention(pickles.filter(needOf));
}

/** A watched session that was not kept leaves by itself, and its terminal may yet ask something. */
export function isFinished({ status, queued, driven, kept, archived, role }: PickleSummary): boolean {
  if (archived || role === 'main') return false;
  return (status === 'completed' || status === 'stopped') && queued === 0 && (driven || kept);
}

export function isDismissible(pickle: PickleSummary): boolean {
  const need = needOf(pickle);
  return need === 'trouble' || need === 'result' || pickle.conflict;
}

/** It is neither at work nor waiting for the person. */
export function isSettled(pickle: Standing): boolean {
  return !needOf(pickle) && !isBusy(pickle.status);
}
