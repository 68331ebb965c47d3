export type Span = readonly [start: number, end: number];

/** What the pattern's groups matched or, if it has none, all that it matched. It needs the `d` flag. */
export function spansOf(match: RegExpExecArray): Span[] {
  const [whole, ...groups] = match.indices as unknown as (Span | undefined)[];
  return (groups.length > 0 ? groups : [whole]).filter((span) => span !== undefined);
}

/** `pattern` is sticky. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The text just before `at`, within its line. */
export function before(text: string, at: number, chars: number): string {
  const part = text.slice(Math.max(0, at - chars), at);
  return part.slice(part.lastIndexOf('\n') + 1);
}
