// Which words of a changed line differ from the line that it replaces.
import { diffArrays } from 'diff';
import type { CodeLine } from './lines.ts';

const WORDS = /[\p{L}\p{M}\p{N}_]+|[^\S\n]+|./gsu;
/** Comparing takes the square of this. */
const MAX_CHANGED_WORDS = 120;
const MAX_COMPARED_LINES = 40;
/** A line that is mostly new is easier to read without marks. */
const MAX_MARKED_SHARE = 0.65;

export interface Mark {
  start: number;
  end: number;
}

const known = new WeakMap<CodeLine, Mark[]>();
const sides = new WeakMap<CodeLine[], [removed: CodeLine[], added: CodeLine[]]>();

/** Shares out `marks`, which count through the lines joined, among those lines. */
function keep(lines: readonly CodeLine[], marks: readonly Mark[]): void {
  let offset = 0;
  for (const line of lines) {
    const { text } = line;
    const own: Mark[] = [];
    for (const mark of marks) {
      const [start, end] = [Math.max(0, mark.start - offset), Math.min(text.length, mark.end - offset)];
      if (start >= end) continue;
      const last = own.at(-1);
      if (last && !text.slice(last.end, start).trim()) last.end = end;
      else own.push({ start, end });
    }
    const marked = own.reduce((sum, { start, end }) => sum + text.slice(start, end).trim().length, 0);
    known.set(line, marked > text.trim().length * MAX_MARKED_SHARE ? [] : own);
    offset += text.length + 1;
  }
}

function compare(removed: readonly CodeLine[], added: readonly CodeLine[]): void {
  const wordsOf = (lines: readonly CodeLine[]): string[] =>
    lines
      .map(({ text }) => text)
      .join('\n')
      .match(WORDS) ?? [];
  const parts = diffArrays(wordsOf(removed), wordsOf(added), { maxEditLength: MAX_CHANGED_WORDS }) ?? [];
  for (const [lines, own, other] of [
    [removed, 'removed', 'added'],
    [added, 'added', 'removed'],
  ] as const) {
    const marks: Mark[] = [];
    let end = 0;
    for (const part of parts.filter((one) => !one[other])) {
      const start = end;
      end += part.value.join('').length;
      if (part[own]) marks.push({ start, end });
    }
    keep(lines, marks);
  }
}

export function marksOf(line: CodeLine): Mark[] {
  const { run } = line;
  if (!run || known.has(line)) return known.get(line) ?? [];
  const [removed, added] = sides.get(run) ?? [
    run.filter(({ kind }) => kind === 'removed'),
    run.filter(({ kind }) => kind === 'added'),
  ];
  sides.set(run, [removed, added]);
  if (removed.length === added.length) {
    const place = (line.kind === 'removed' ? removed : added).indexOf(line);
    compare(removed.slice(place, place + 1), added.slice(place, place + 1));
  } else if (removed.length > 0 && added.length > 0 && run.length <= MAX_COMPARED_LINES) {
    compare(removed, added);
  }
  return known.get(line) ?? [];
}
