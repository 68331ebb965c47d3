// A prompt in a terminal is seen both by the watchlist and through its hook, in either order, and gets one alert.
import type { Pickle } from '../../pickles/pickle.ts';

/** The catalog may tell of a prompt that is over for a second, and its alert waits another. A busy machine adds more. */
const CATALOG_LAG_MS = 5000;

interface Alerted {
  /** By the watchlist, in epoch milliseconds. */
  at?: number;
  /** Until then, any waiting that is seen has had its alert as a question. */
  askedUntil?: number;
}

const alerted = new WeakMap<Pickle, Alerted>();

/** For the watchlist: whether to say that the session waits. */
export function claimWaitAlert(watched: Pickle): boolean {
  const isAsked = watched.summary().question !== null || Date.now() < (alerted.get(watched)?.askedUntil ?? 0);
  if (!isAsked) alerted.set(watched, { at: Date.now() });
  return !isAsked;
}

export function wasAlertedSince(pickle: Pickle, time: number): boolean {
  return (alerted.get(pickle)?.at ?? 0) >= time;
}

export function noteRequestEnded(pickle: Pickle): void {
  alerted.set(pickle, { askedUntil: Date.now() + CATALOG_LAG_MS });
}
