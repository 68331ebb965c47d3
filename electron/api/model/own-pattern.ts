/** JavaScript would take these for their own letters, and hide nothing. */
const POSIX_CLASSES: Record<string, string | undefined> = {
  alpha: 'A-Za-z',
  digit: '0-9',
  alnum: 'A-Za-z0-9',
  upper: 'A-Z',
  lower: 'a-z',
  xdigit: '0-9A-Fa-f',
  word: '\\w',
  space: '\\s',
  blank: ' \\t',
  punct: '!-/:-@\\[-`\\{-~',
  graph: '!-~',
  print: ' -~',
};

/** A redaction pattern of the person's. Throws if it is broken. */
export function ownPattern(pattern: string): RegExp {
  const source = pattern.replace(/\[:(\w+):\]/g, (whole, name: string) => POSIX_CLASSES[name] ?? whole);
  // Only where it is needed, since it also forbids common escapes such as `\-`.
  return new RegExp(source, /\\p\{/i.test(source) ? 'gmu' : 'gm');
}
