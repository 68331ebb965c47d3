// The searchable text of a session, cut into pieces so that growth rewrites only the last one.
import { createHash } from 'node:crypto';
import type { MatchRange } from '../../api/model/catalog.ts';
import type { Row } from '../../api/model/session.ts';

const PASSAGE_CHARS = 8_000;
const SNIPPET_LEAD_CHARS = 40;
const SNIPPET_CHARS = 160;

export interface Passage {
  /** One line for each row. */
  text: string;
  rowIds: string[];
  digest: string;
  /** The index of the first row after it. */
  end: number;
}

export interface Excerpt {
  snippet: string;
  matches: MatchRange[];
}

/** Text and queries both pass through here, so that line breaks and decomposed letters never decide a match. */
export function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, ' ')
    .trim()
    .toWellFormed()
    .normalize();
}

/** Lower case that adds no character and ignores a letter's place in its word. */
export function fold(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');
}

function searchableText(row: Row): string {
  if (row.kind === 'user' || row.kind === 'assistant') return row.text;
  if (row.kind !== 'action') return '';
  return [row.command ?? '', ...(row.paths ?? [row.path ?? ''])].join(' ');
}

/** With the passages of an earlier read, only what follows the `shared` first rows is cut again. */
export function passagesOf(
  rows: readonly Row[],
  earlier: readonly Passage[] = [],
  shared: number = 0,
): Passage[] {
  const passages = earlier.filter(({ end, text }) => end <= shared && text.length >= PASSAGE_CHARS);

  let end = passages.at(-1)?.end ?? 0;
  while (end < rows.length) {
    const lines: string[] = [];
    const rowIds: string[] = [];
    for (let chars = -1; chars < PASSAGE_CHARS; end++) {
      const row = rows[end];
      if (!row) break;
      const line = plain(searchableText(row));
      if (!line) continue;
      lines.push(line);
      rowIds.push(row.id);
      chars += line.length + 1;
    }
    if (lines.length === 0) break;
    const text = lines.join('\n');
    const digest = createHash('sha1').update(text).update(rowIds.join()).digest('base64');
    passages.push({ text, rowIds, digest, end });
  }
  return passages;
}

/** Finds `needle`, which is plain and folded, in text that is only plain. */
export function patternOf(needle: string): RegExp {
  return new RegExp(needle.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('i', '[iİ]'), 'giu');
}

/** The words around the first match. `line` counts from 0. */
export function excerptOf(text: string, pattern: RegExp): (Excerpt & { line: number }) | null {
  const match = pattern.exec(text);
  // The pattern is used again, from the start.
  pattern.lastIndex = 0;
  if (!match) return null;
  const at = match.index;
  const lineStart = text.lastIndexOf('\n', at) + 1;
  const lineEnd = text.includes('\n', at) ? text.indexOf('\n', at) : text.length;
  const start = Math.max(lineStart, at - SNIPPET_LEAD_CHARS);
  const end = Math.min(lineEnd, Math.max(start + SNIPPET_CHARS, at + match[0].length));
  // A cut may fall inside a character.
  const words = text.slice(start, end).replace(/^\p{Cs}|\p{Cs}$/gu, '');
  const snippet = `${start > lineStart ? '…' : ''}${words}${end < lineEnd ? '…' : ''}`;

  const matches = Array.from(snippet.matchAll(pattern), (found) => ({
    start: found.index,
    end: found.index + found[0].length,
  }));
  return { snippet, matches, line: text.slice(0, at).split('\n').length - 1 };
}
