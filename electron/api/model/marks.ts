// Where a query's terms are in a text. The host cuts snippets with it, and pages mark what they show.
import type { MatchRange } from './catalog.ts';

/** One word or phrase of a query, with the forms that the index knows for it. */
export interface Mark {
  /** A regular expression that ignores case. */
  pattern: string;
  /** Whether a match has to begin a word or a piece of an identifier, and whether it has to end one. */
  begins: boolean;
  ends: boolean;
}

/** Thai, Japanese, Chinese and Korean, whose words have no spaces between them or before their endings. */
export const UNSPACED = /[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af\uf900-\ufaff]/;
/** Between the pieces of `camelCase` and of `HTTPServer`. */
export const HUMP = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

const HUMP_HERE = new RegExp(HUMP, 'y');
const TWO_LETTERS = /^[\p{L}\p{M}\p{N}]{2}$/u;

function isEdge(text: string, at: number): boolean {
  const around = text.slice(Math.max(0, at - 1), at + 1);
  HUMP_HERE.lastIndex = at;
  return !TWO_LETTERS.test(around) || UNSPACED.test(around) || HUMP_HERE.test(text);
}

/** In order and without overlap. `term` is the index of the term in `terms`. */
export function finderOf(terms: readonly Mark[][]): (text: string) => (MatchRange & { term: number })[] {
  const marks = terms.flatMap((marks, term) =>
    marks.map((mark) => ({ ...mark, term, expression: new RegExp(mark.pattern, 'gi') })),
  );
  return (text) => {
    const found: (MatchRange & { term: number })[] = [];
    for (const { expression, begins, ends, term } of marks) {
      for (let match; (match = expression.exec(text));) {
        const [start, end] = [match.index, expression.lastIndex];
        if ((begins && !isEdge(text, start)) || (ends && !isEdge(text, end)))
          expression.lastIndex = start + 1;
        else found.push({ start, end, term });
      }
    }
    let reached = 0;
    return found
      .sort((a, b) => a.start - b.start || b.end - a.end)
      .filter(({ start, end }) => start >= reached && (reached = end) > 0);
  };
}
