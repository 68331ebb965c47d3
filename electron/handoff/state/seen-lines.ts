// Finds the lines of private files again in what an agent wrote.

/** A shorter line tells nothing. */
const MIN_TELLTALE_CHARS = 10;
/** From this length a line is known inside another. */
const MIN_EMBEDDED_CHARS = 20;
const SETTING = /\b\w+=(?:"[^"\n]*"|[^\s`]*[^\s`,.;)])/g;
/** A listing of a private folder holds these, and a brief needs them. */
const PATH = /^[\w./@-]+$/;

/** Without the line number, diff mark or Markdown that was put before it. */
function bare(line: string): string {
  return line.replace(/^\s*(?:\d+(?:[\t→|:]|\. )|[-+]|[*>] )?/, '').trim();
}

function lengthsByStart(lines: Set<string>): Map<string, number[]> {
  const long = [...lines].filter((line) => line.length >= MIN_EMBEDDED_CHARS && !PATH.test(line));
  return new Map(
    Array.from(
      Map.groupBy(long, (line) => line.slice(0, MIN_EMBEDDED_CHARS)),
      ([start, alike]) => [start, [...new Set(alike.map(({ length }) => length))].sort((a, b) => b - a)],
    ),
  );
}

export class SeenLines {
  readonly all: Set<string>;
  /** Of the long lines, by their start. Longest first. */
  private lengths: Map<string, number[]> | undefined;

  constructor(
    lines: string[],
    private readonly replacement: string,
  ) {
    this.all = new Set(lines.map(bare).filter((line) => line.length >= MIN_TELLTALE_CHARS));
  }

  withoutSettings(text: string): string {
    const { all, replacement } = this;
    if (all.size === 0) return text;
    return text.replace(SETTING, (setting) =>
      all.has(setting) || all.has(`export ${setting}`) ? replacement : setting,
    );
  }

  withoutWhole(text: string): string {
    const { all, replacement } = this;
    return all.size === 0
      ? text
      : text.replace(/[^\n`]+/g, (part) => (all.has(bare(part)) ? replacement : part));
  }

  /** Also where a line stands inside another. */
  withoutAny(whole: string): string {
    if (this.all.size === 0) return whole;
    const text = this.withoutWhole(whole);
    const lengths = (this.lengths ??= lengthsByStart(this.all));
    let [result, done] = ['', 0];
    for (let at = 0; at + MIN_EMBEDDED_CHARS <= text.length; at = Math.max(at + 1, done)) {
      const length = lengths
        .get(text.slice(at, at + MIN_EMBEDDED_CHARS))
        ?.find((chars) => this.all.has(text.slice(at, at + chars)));
      if (!length) continue;
      result += text.slice(done, at) + this.replacement;
      done = at + length;
    }
    return result + text.slice(done);
  }
}
