import type { MatchRange } from '../../api/model/catalog.ts';
import { BETWEEN_ROWS } from '../blocks/passages.ts';
import { plain } from '../blocks/words.ts';

const LEAD_CHARS = 40;
const SNIPPET_CHARS = 160;

export interface Excerpt {
  snippet: string;
  matches: MatchRange[];
  /** Which of the passage's rows it is in, from 0. */
  row: number;
}

type Found = MatchRange & { term: number };

function rowEndAfter(text: string, at: number): number {
  const end = text.indexOf(BETWEEN_ROWS, at);
  return end === -1 ? text.length : end;
}

/** The index of the first match that has the most different terms close behind it, in its row. */
export function densest(text: string, found: readonly Found[]): number {
  let [best, most, rowEnd] = [0, 0, -1];
  found.forEach((first, index) => {
    if (first.start > rowEnd) rowEnd = rowEndAfter(text, first.start);
    const reach = Math.min(rowEnd, first.start + SNIPPET_CHARS - LEAD_CHARS);
    const terms = new Set([first.term]);
    for (let at = index + 1, next; (next = found[at]) && next.end <= reach; at++) terms.add(next.term);
    if (terms.size > most) [best, most] = [index, terms.size];
  });
  return best;
}

export function excerptOf(passage: string, find: (text: string) => Found[]): Excerpt {
  const found = find(passage);
  const first = found[densest(passage, found)] ?? { start: 0, end: 0 };
  const [rowStart, rowEnd] = [
    passage.lastIndexOf(BETWEEN_ROWS, first.start) + 1,
    rowEndAfter(passage, first.start),
  ];
  const start = Math.max(rowStart, first.start - LEAD_CHARS);
  const end = Math.min(rowEnd, Math.max(start + SNIPPET_CHARS, first.end));
  let [lead, tail] = [passage.slice(start, first.start), passage.slice(first.end, end)];
  // A cut may fall inside a word or a character.
  if (start > rowStart) lead = lead.replace(/^[a-z\d]*\s*\p{Cs}?/iu, '…');
  if (end < rowEnd) tail = tail.replace(/\s*(?:[a-z\d]*|\p{Cs})$/iu, '…');
  const snippet = plain(lead + passage.slice(first.start, first.end) + tail);
  return {
    snippet,
    matches: find(snippet).map(({ start, end }) => ({ start, end })),
    row: passage.slice(0, first.start).split(BETWEEN_ROWS).length - 1,
  };
}
