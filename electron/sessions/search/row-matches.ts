import { finderOf, type Mark } from '../../api/model/marks.ts';
import type { Row } from '../../api/model/session.ts';
import type { RowMatches } from '../../api/model/session-views.ts';
import { densest } from './excerpt.ts';
import { searchableText } from '../blocks/passages.ts';

/** As nearly as text can say what a page draws for the unfolded row. */
export function shownText(row: Row, cwd: string | null): string {
  if (row.kind === 'assistant') return row.text.replace(/(?<=\])\([^\s()]+\)/g, '');
  if (row.kind !== 'action') return row.kind === 'compaction' ? (row.summary ?? '') : row.text;
  const { command, input, path = '', diff, output, outcome } = row;
  const subject = command ?? `${input ?? ''} ${cwd ? path.replace(`${cwd}/`, '') : path}`;
  return `${subject}\n${(outcome === 'failed' ? output : (diff ?? output)) ?? ''}`;
}

/** The rows that a search finds, in order. */
export function rowMatchesOf(rows: readonly Row[], cwd: string | null, marks: Mark[][]): RowMatches[] {
  const find = finderOf(marks);
  return rows.flatMap((row) => {
    if (find(searchableText(row)).length === 0) return [];
    const text = shownText(row, cwd);
    const found = find(text);
    return found.length > 0 ? { rowId: row.id, count: found.length, best: densest(text, found) } : [];
  });
}
