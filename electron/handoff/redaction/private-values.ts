// The values in private files that can be recognised on their own, wherever they turn up without their name.
import { shapedSecrets } from './secret-shapes.ts';

const MAX_LINE_CHARS = 2_000;
const MIN_SECRET_CHARS = 6;
/** A password such as `postgres` is also a word that the brief needs. */
const COMMON_WORD = /^[a-z]{1,11}$/i;
const LETTER_BESIDE_DIGIT = /[a-z](?=\d)|\d(?=[a-z])/gi;

/** Unlike a name such as `Uint8Array` or `gpt-4o-mini`. */
function looksRandom(word: string): boolean {
  return (word.match(LETTER_BESIDE_DIGIT)?.length ?? 0) >= 3;
}

function valuesOf(line: string): string[] {
  const value = /^\S+$/.test(line) ? line.replace(/^\w+=(?=[^=])/, '') : line.replace(/^[^=:]*/, '');
  // In such a file a value needs no quotes to go on to the end of its line.
  const valueStart = /^[\w.-]+ ?[=:] ?/.exec(line)?.[0].length;
  const named = shapedSecrets(line).flatMap(([start, end]) => [
    line.slice(start, end),
    ...(start === valueStart ? [line.slice(start).replace(/ #.*/, '').trim()] : []),
  ]);
  return [
    ...(value.match(/[\w+-]{10,}/g) ?? []).filter(looksRandom),
    ...named.filter((secret) => secret.length >= MIN_SECRET_CHARS && !COMMON_WORD.test(secret)),
  ];
}

/** Matches any of the values in these lines, or is null when they hold none. */
export function valuePattern(lines: Iterable<string>): RegExp | null {
  const values = new Set([...lines].flatMap((line) => valuesOf(line.slice(0, MAX_LINE_CHARS))));
  const longestFirst = [...values].sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((value) => value.replace(/[^\w\s]/g, '\\$&'));
  // Another secret may begin alike, as web tokens do, and no rule would know the rest of it.
  return values.size > 0 ? new RegExp(`(?:${escaped.join('|')})(?:\\.?[\\w+-])*`, 'g') : null;
}
