/**
 * As `matchAll`, without the copy of the pattern that it makes on each call. For a short text, that copy takes longer
 * than the search. `pattern` is global, and matches no empty text.
 */
export function matchesIn(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) matches.push(match);
  return matches;
}
