import type { Settings } from './settings.ts';

/** The hours may run over midnight. Equal times mean the whole day. */
export function isQuiet({ on, from, to }: Settings['quietHours'], now: Date): boolean {
  const time = now.toTimeString().slice(0, 'hh:mm'.length);
  return on && (from < to ? from <= time && time < to : from <= time || time < to);
}
