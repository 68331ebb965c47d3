import { useSyncExternalStore } from 'react';
import { currentLanguage } from '../../electron/api/language.ts';

const MINUTE_MS = 60_000;
const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ['year', 365 * 86_400],
  ['month', 30 * 86_400],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
];

export function relativeTime(when: number | string | null): string {
  if (when === null) return '';
  const seconds = (new Date(when).getTime() - Date.now()) / 1000;
  const format = new Intl.RelativeTimeFormat(currentLanguage(), { numeric: 'auto', style: 'short' });
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  return unit ? format.format(Math.trunc(seconds / unit[1]), unit[0]) : format.format(0, 'second');
}

export function fullTime(when: number | string): string {
  return new Date(when).toLocaleString(currentLanguage(), { dateStyle: 'medium', timeStyle: 'short' });
}

/** Making a format takes far longer than using one, and every message has a time. */
const formats = new Map<string, Intl.DateTimeFormat>();

/** With the day, unless that is today, and the year, unless it is this one. */
export function clockTime(when: number): string {
  const [then, now] = [new Date(when), new Date()];
  const options: Intl.DateTimeFormatOptions = {
    hour: 'numeric',
    minute: '2-digit',
    ...(then.toDateString() !== now.toDateString() && { month: 'short', day: 'numeric' }),
    ...(then.getFullYear() !== now.getFullYear() && { year: 'numeric' }),
  };
  const key = JSON.stringify([currentLanguage(), options]);
  const format = formats.get(key) ?? new Intl.DateTimeFormat(currentLanguage(), options);
  formats.set(key, format);
  return format.format(then);
}

function everyMinute(tick: () => void): () => void {
  const timer = setInterval(tick, MINUTE_MS);
  return () => clearInterval(timer);
}

/** The start of this minute. The caller is drawn again as it changes, so its relative times stay true. */
export function useMinute(): number {
  return useSyncExternalStore(everyMinute, () => Date.now() - (Date.now() % MINUTE_MS));
}
