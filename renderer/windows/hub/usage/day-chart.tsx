import type { ReactNode } from 'react';
import { currentLanguage, t } from '../../../../electron/api/language.ts';
import { tokensOf, type UsageRow } from '../../../../electron/api/model/usage.ts';
import { tokenCount } from '../../../../electron/api/wording/words.ts';

const DAY_MS = 86_400_000;
const MAX_BARS = 365;

export function daysBefore(day: string, count: number): string {
  return new Date(Date.parse(day) - count * DAY_MS).toISOString().slice(0, 10);
}

export function dayLabel(day: string): string {
  return new Date(day).toLocaleDateString(currentLanguage(), { dateStyle: 'medium', timeZone: 'UTC' });
}

/** One bar for each day, idle ones included. */
export function DayChart({
  rows,
  first,
  last,
}: {
  rows: UsageRow[];
  first?: string;
  last: string;
}): ReactNode {
  const tokens = new Map(rows.map((row) => [row.key, tokensOf(row)]));
  const span = (Date.parse(last) - Date.parse(first ?? rows[0]?.key ?? last)) / DAY_MS + 1;
  const length = Math.max(1, Math.min(span, MAX_BARS));
  const days = Array.from({ length }, (_, at) => daysBefore(last, length - 1 - at));
  const top = Math.max(...days.map((day) => tokens.get(day) ?? 0));
  if (top === 0) return null;
  const scale = t('{{tokens}} tokens a day', { tokens: tokenCount(top) });
  return (
    <figure className="day-chart muted">
      <span>{scale}</span>
      <div aria-hidden>
        {days.map((day) => (
          <div key={day} title={`${dayLabel(day)}: ${tokenCount(tokens.get(day) ?? 0)}`}>
            {tokens.has(day) && <div style={{ height: `${((tokens.get(day) ?? 0) / top) * 100}%` }} />}
          </div>
        ))}
      </div>
      <figcaption>
        <span>{dayLabel(days[0] ?? last)}</span>
        <span>{t('Today')}</span>
      </figcaption>
    </figure>
  );
}
