// What counts as a word. FTS5's `ascii` tokenizer is its fastest, and leaves all beyond ASCII to this file.
import { HUMP, UNSPACED } from '../../api/model/marks.ts';

const BEYOND_ASCII = /[\u0080-\uffff]+/g;
const EACH_UNSPACED = new RegExp(UNSPACED, 'g');
/** Starts from a capital, which is much quicker than trying every word. */
const MIXED_CASE = /[A-Z](?<=([A-Za-z\d]+)[A-Z])[A-Za-z\d]*/g;
/** Longer ones are encoded data. */
const MAX_IDENTIFIER_CHARS = 64;
/** A word that no query holds, so that no phrase runs from one identifier into the next. */
const BARRIER = ' ¦ ';

/** One line, with no control characters and no decomposed letters. */
export function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, ' ')
    .trim()
    .toWellFormed()
    .normalize();
}

/** Each character of an unspaced script is a word, so that any run of them is a phrase. */
function spaced(text: string): string {
  return text.replace(BEYOND_ASCII, (run) =>
    run
      .replaceAll('İ', 'i')
      .toLowerCase()
      .replaceAll('ς', 'σ')
      .replace(/[^\p{L}\p{M}\p{N}]/gu, ' ')
      .replace(EACH_UNSPACED, ' $& '),
  );
}

export function inPieces(text: string): string {
  return text.split(HUMP).join(' ');
}

export function wordsOf(text: string): string[] {
  return (
    spaced(text)
      .toLowerCase()
      .match(/[a-z\d\u0080-\uffff]+/g) ?? []
  );
}

/** What FTS5 is given: the text, then each of its mixed-case identifiers in pieces. */
export function indexedText(text: string): string {
  const identifiers = [
    ...new Set(Array.from(text.matchAll(MIXED_CASE), ([rest, start = '']) => start + rest)),
  ].filter((name) => name.length <= MAX_IDENTIFIER_CHARS && HUMP.test(name));
  return [spaced(text), ...identifiers.map(inPieces)].join(BARRIER);
}
