// Turns what was typed into terms. FTS5 only ever sees letters and digits, inside our own quotes.
import { Refusal } from '../../api/language.ts';
import { MAX_QUERY_CHARS } from '../../api/model/catalog.ts';
import type { Mark } from '../../api/model/marks.ts';
import { formsOf } from './stems.ts';
import { inPieces, plain, wordsOf } from '../blocks/words.ts';

const MIN_BEGINNING_CHARS = 3;
/** May have been written as two words, as in "Next.js" or "tree-sitter". */
const COMPOUND = /^[a-z]{6,20}$/;
/** Left out beside other words: nearly every passage has them. */
const FILLER =
  /^(an?|and|are|as|at|by|for|from|i|in|is|it|of|on|or|that|the|this|to|was|we|with|[!-/:-@[-`{-~])$/i;
/** As in C++ or -c, where the signs say more than the letter. */
const MOSTLY_SIGNS = /^(?=.*[!#-&*+\-/<=>@^|~])\W*[a-z\d]?\W*$/i;
const BETWEEN_WORDS = '[\\s!-/:-@[-`{-~\\u2000-\\u2bff\\u3000-\\u303f]*';

export interface Typed {
  text: string;
  quoted: boolean;
  /** Its last word may be unfinished. */
  open: boolean;
}

export interface Term {
  /** FTS5 expressions: for the term in any of its forms, and for longer words that it begins or two that it joins. */
  whole: string;
  loose: string;
  marks: Mark[];
}

export function parseQuery(query: string): Typed[] {
  if (query.length > MAX_QUERY_CHARS)
    throw new Refusal('A search can be at most {{limit}} characters long.', { limit: MAX_QUERY_CHARS });
  // macOS types curly quotes.
  const parts = plain(query).matchAll(/["“”]([^"“”]*)(["“”]?)|[^ ]+/g);
  const typed = Array.from(parts, ([word, phrase, closed]): Typed => {
    return { text: (phrase ?? word).trim(), quoted: phrase !== undefined, open: !closed };
  }).filter(({ text }, at, all) => text && all.findIndex((other) => other.text === text) === at);
  const telling = typed.filter(({ text, quoted }) => quoted || !FILLER.test(text));
  return telling.length > 0 ? telling : typed;
}

function patternOf(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('i', '[iİ]');
}

/** For what the index has no words for: signs, emoji, or the middle of a word. */
export function literalMarks({ text }: Typed): Mark[] {
  return [{ pattern: patternOf(text).replaceAll(' ', '\\s+'), begins: false, ends: false }];
}

/** Null when it has no words to look up. */
export function termOf(
  { text, quoted, open }: Typed,
  knownWords: (beginning: string) => string[],
): Term | null {
  if (wordsOf(text).length === 0 || (MOSTLY_SIGNS.test(text) && !/[\u0080-\uffff]/.test(text))) return null;
  const whole: string[] = [];
  const loose: string[] = [];
  const marks: Mark[] = [];
  for (const spelling of new Set([text, inPieces(text)])) {
    const head = wordsOf(spelling);
    const last = head.pop() ?? '';
    const forms = (quoted ? [last] : formsOf(last, knownWords)).sort((a, b) => b.length - a.length);
    const phrase = (form: string): string => `"${[...head, form].join(' ')}"`;
    const pattern = (ending: string): string => [...head.map(patternOf), ending].join(BETWEEN_WORDS);
    whole.push(...forms.map(phrase));
    marks.push({ pattern: pattern(`(?:${forms.map(patternOf).join('|')})`), begins: true, ends: true });
    if (!open || (last.length < MIN_BEGINNING_CHARS && !(head.length > 0 && /[a-z]$/.test(last)))) continue;
    loose.push(`${phrase(last)}*`);
    marks.push({ pattern: pattern(patternOf(last)), begins: true, ends: false });
  }
  if (!quoted && COMPOUND.test(text)) {
    const halves = Array.from({ length: text.length - 3 }, (_, at) => [
      text.slice(0, at + 2),
      text.slice(at + 2),
    ]);
    loose.push(...halves.map((pair) => `"${pair.join(' ')}"`));
    marks.push({ pattern: Array.from(text).join('[ ._-]?'), begins: true, ends: true });
  }
  return { whole: whole.join(' OR '), loose: loose.join(' OR '), marks };
}
