// Comparing and merging texts line by line, in time that stays near their length.
import { diffArrays } from 'diff';

/** Myers' search takes the square of this. Past it, the texts are first cut at lines that each has once. */
const MAX_EDIT_LENGTH = 400;
const CONTEXT_LINES = 3;

/** `lines` take the place of those from `start` up to `end`. */
interface Edit {
  start: number;
  end: number;
  lines: string[];
}

interface Line {
  text: string;
  at: number;
}

type Pair = [Line, Line];

/** Each with its line ending. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Null for a line that is there more than once. */
function byText(lines: readonly Line[]): Map<string, Line | null> {
  const found = new Map<string, Line | null>();
  for (const line of lines) found.set(line.text, found.has(line.text) ? null : line);
  return found;
}

/** The longest series of pairs that is in order on the second side too, by patience sorting. */
function inOrder(pairs: readonly Pair[]): Pair[] {
  interface Card {
    pair: Pair;
    below: Card | undefined;
  }
  const piles: Card[] = [];
  for (const pair of pairs) {
    let [low, high] = [0, piles.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((piles[middle] as Card).pair[1].at < pair[1].at) low = middle + 1;
      else high = middle;
    }
    piles[low] = { pair, below: piles[low - 1] };
  }
  const series: Pair[] = [];
  for (let card = piles.at(-1); card; card = card.below) series.push(card.pair);
  return series.reverse();
}

function commonLines(allOfA: readonly Line[], allOfB: readonly Line[]): Pair[] {
  if (allOfA.length === 0 || allOfB.length === 0) return [];
  const [inA, inB] = [byText(allOfA), byText(allOfB)];
  // Most changed lines are on one side only, and the search need not see those.
  const [a, b] = [allOfA.filter(({ text }) => inB.has(text)), allOfB.filter(({ text }) => inA.has(text))];
  const textsOf = (lines: Line[]): string[] => lines.map(({ text }) => text);
  const parts = diffArrays(textsOf(a), textsOf(b), { maxEditLength: MAX_EDIT_LENGTH });
  const pairs: Pair[] = [];
  let [x, y] = [0, 0];
  if (parts) {
    for (const { added, removed, count } of parts) {
      if (added) y += count;
      else if (removed) x += count;
      else for (let left = count; left > 0; left--) pairs.push([a[x++], b[y++]] as Pair);
    }
    return pairs;
  }
  const unique = a.flatMap<Pair>((line) => {
    const other = inA.get(line.text) && inB.get(line.text);
    return other ? [[line, other]] : [];
  });
  const anchors = inOrder(unique);
  if (anchors.length === 0) return [];
  for (const anchor of [...anchors, undefined]) {
    const [endX, endY] = anchor ? [a.indexOf(anchor[0], x), b.indexOf(anchor[1], y)] : [a.length, b.length];
    for (const pair of commonLines(a.slice(x, endX), b.slice(y, endY))) pairs.push(pair);
    if (anchor) pairs.push(anchor);
    [x, y] = [endX + 1, endY + 1];
  }
  return pairs;
}

function editsBetween(a: readonly string[], b: readonly string[]): Edit[] {
  const shortest = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shortest && a[head] === b[head]) head++;
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const middle = (lines: readonly string[]): Line[] =>
    lines.slice(head, lines.length - tail).map((text, at) => ({ text, at: head + at }));

  const edits: Edit[] = [];
  let [x, y] = [head, head];
  const reach = (endX: number, endY: number): void => {
    if (endX > x || endY > y) edits.push({ start: x, end: endX, lines: b.slice(y, endY) });
    [x, y] = [endX + 1, endY + 1];
  };
  for (const [left, right] of commonLines(middle(a), middle(b))) reach(left.at, right.at);
  reach(a.length - tail, b.length - tail);
  return edits;
}

/** Lines added and removed. */
function distance(a: string, b: string): number {
  const edits = editsBetween(linesOf(a), linesOf(b));
  return edits.reduce((sum, { start, end, lines }) => sum + end - start + lines.length, 0);
}

/** Whether the changes from `first` to `middle` are all among those from `first` to `last`. */
export function liesBetween(first: string, middle: string, last: string): boolean {
  return distance(first, middle) + distance(middle, last) === distance(first, last);
}

/** Both sides' changes to `base`, or undefined where they touch the same lines. Unlike git's, they may be neighbours. */
export function mergeTexts(base: string, ours: string, theirs: string): string | undefined {
  const lines = linesOf(base);
  const edits = [...editsBetween(lines, linesOf(ours)), ...editsBetween(lines, linesOf(theirs))];
  const parts: string[][] = [];
  let last: Edit | undefined;
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (last?.start === edit.start && last.end === edit.end) {
      if (last.lines.join('') === edit.lines.join('')) continue;
      return undefined;
    }
    if (last && edit.start < last.end) return undefined;
    parts.push(lines.slice(last?.end, edit.start), edit.lines);
    last = edit;
  }
  const merged = [...parts, lines.slice(last?.end)].flat();
  // A last line without an ending would run into what the other side put after it.
  return merged.slice(0, -1).every((line) => line.endsWith('\n')) ? merged.join('') : undefined;
}

/** Unified hunks, without headers. */
export function hunksBetween(before: string, after: string): string {
  const lines = linesOf(before);
  const groups: Edit[][] = [];
  for (const edit of editsBetween(lines, linesOf(after))) {
    const group = groups.at(-1);
    if (group && edit.start - (group.at(-1)?.end ?? 0) <= 2 * CONTEXT_LINES) group.push(edit);
    else groups.push([edit]);
  }
  const signed = (sign: string, some: string[]): string =>
    some
      .map((line) => sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`))
      .join('');
  const range = (start: number, length: number): string => `${length > 0 ? start + 1 : start},${length}`;
  let growth = 0;
  const hunks = groups.map((group) => {
    const from = Math.max(0, (group[0]?.start ?? 0) - CONTEXT_LINES);
    const to = Math.min(lines.length, (group.at(-1)?.end ?? 0) + CONTEXT_LINES);
    let [body, done, grown] = ['', from, 0];
    for (const { start, end, lines: added } of group) {
      body +=
        signed(' ', lines.slice(done, start)) + signed('-', lines.slice(start, end)) + signed('+', added);
      grown += added.length - (end - start);
      done = end;
    }
    const header = `@@ -${range(from, to - from)} +${range(from + growth, to - from + grown)} @@\n`;
    growth += grown;
    return header + body + signed(' ', lines.slice(done, to));
  });
  return hunks.join('');
}
