// Where a value that begins at some place ends.
import { matchAt, type Span } from './spans.ts';
import { looksRandom } from './values.ts';

export interface Value {
  text: string;
  span: Span;
  isQuoted: boolean;
}

const QUOTED =
  /(?:[bru@]|\*\*)?(?:\\"((?:[^"\\\n]|\\[^"\n]){1,4000})|"{3}([^"\n]{1,4000})|"((?:\\.|[^"\\\n]){1,4000})|'([^'\n]{1,4000})|`([^`\n]{1,4000})|[“‘]([^”’\n]{1,400}))|\*\*([^*\s]{1,400})\*\*/dy;
/** Ends where the next field of a query or connection string begins, or a Korean particle does. */
const BARE =
  /(?:(?![&;,][\w .-]{1,30}=|<\/|(?<=[!-~])[가-힣]+(?:[\s.,]|$))(?:[^\s"'`\\]|\\[^n"'\s])){1,300}/y;
const REST_OF_WORD = /[^\s"'`]*/y;

/** Without the punctuation of the code or sentence around it. */
export function withoutPunctuation(word: string): string {
  let end = word.length;
  while (end > 0 && '.,;:)]}'.includes(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}

export function valueAt(text: string, at: number): Value | null {
  const quoted = matchAt(QUOTED, text, at)?.indices?.slice(1).find(Boolean);
  if (quoted) {
    const start = text.slice(quoted[0], Math.min(quoted[1], quoted[0] + 300));
    // In `"Password: " + value`, the quote closes a string.
    return /^ ?[+,)]|^ [.%]/.test(start) && !looksRandom(start)
      ? null
      : { text: start, span: quoted, isQuoted: true };
  }
  const word = withoutPunctuation(matchAt(BARE, text, at)?.[0] ?? '');
  return word ? { text: word, span: [at, at + word.length], isQuoted: false } : null;
}

/** A value is judged by its start, and hidden to its end. */
export function wholeSpan(text: string, { span: [start, end] }: Value): Span {
  return [start, end - start < 290 ? end : end + (matchAt(REST_OF_WORD, text, end)?.[0].length ?? 0)];
}
