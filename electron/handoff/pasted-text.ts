// Folds the logs, traces and code in a message, so that the sentences around them need not be cut.

const MIN_FOLDED_CHARS = 250;
const KEPT_LINE_CHARS = 70;
const MIN_WORDS_BESIDE_NUMBERS = 6;
const MIN_SHARE_OF_WORDS = 0.6;
const MIN_REPEATS = 4;
const FENCE = /^\s*(?:```|~~~)/;
const LIST_ITEM_OR_HEADING = /^\s*(?:[-*•]|\d{1,2}[.)]|#{1,6}) \S/;
const WORD = /^[("“*]*(?:[\p{L}'’-]+|`[^`]+`)[.,:;!?)"”*。、]*$/u;
const ERROR = /error|fail|fatal|panic|exception/i;

/** Lines that differ only in their numbers have one shape. */
function shapeOf(line: string): string {
  return line.replace(/\d+/g, '').trim();
}

/** Amid pasted lines, a few words and a number are more of the same. */
function isSentence(line: string, followsPaste: boolean): boolean {
  const parts = line.trim().split(/\s+/);
  // Chinese and Japanese have no spaces to count words by.
  if (LIST_ITEM_OR_HEADING.test(line) || /[\p{sc=Han}\p{sc=Hiragana}]{3}/u.test(line)) return true;
  const words = parts.filter((part) => WORD.test(part)).length;
  if (followsPaste && /\d/.test(line) && words < MIN_WORDS_BESIDE_NUMBERS) return false;
  return parts.length > 1 && words >= MIN_SHARE_OF_WORDS * parts.length;
}

function charsOfLeadingWords(parts: string[]): number {
  const end = parts.findIndex((part) => !WORD.test(part) && !/^\d{0,4}[.,]?$/.test(part));
  return parts.slice(0, end < 0 ? undefined : end).join(' ').length;
}

/** People type straight before and after what they paste, on the same line. */
function bothEnds(line: string): string {
  const parts = line.split(' ');
  const start = charsOfLeadingWords(parts) + KEPT_LINE_CHARS;
  const end = line.length - charsOfLeadingWords(parts.reverse()) - KEPT_LINE_CHARS;
  return end - start < KEPT_LINE_CHARS / 2
    ? line
    : `${line.slice(0, start)} … ${line.slice(end)}`.toWellFormed();
}

/** Keeps the first line, the last, and the first error between them. */
function folded(run: string[]): string[] {
  if (run.join('\n').length < MIN_FOLDED_CHARS) return run;
  const lines = run.filter((line) => line.trim());
  const inner = lines.slice(1, -1);
  if (inner.length < 2) return lines.map(bothEnds);
  const error = inner.filter((line) => ERROR.test(line)).slice(0, 1);
  const note = `[… ${inner.length - error.length} lines folded]`;
  return [...lines.slice(0, 1), ...error, note, ...lines.slice(-1)].map(bothEnds);
}

/** Give it redacted text: a secret of several lines cannot be recognised once it is folded. */
export function foldPastes(text: string): string {
  if (text.length < MIN_FOLDED_CHARS) return text;
  const lines = text.split('\n');
  const repeats = Map.groupBy(lines, shapeOf);
  const kept: string[][] = [];
  let run: string[] = [];
  let isFenced = false;
  for (const line of lines) {
    const isFence = FENCE.test(line);
    if (isFence) isFenced = !isFenced;
    const isPasted = line.trim()
      ? isFenced ||
        !isSentence(line, run.length > 0) ||
        (repeats.get(shapeOf(line))?.length ?? 0) >= MIN_REPEATS
      : run.length > 0;
    if (isPasted && !isFence) run.push(line);
    else {
      kept.push(folded(run), [line]);
      run = [];
    }
  }
  return [...kept, folded(run)].flat().join('\n');
}
