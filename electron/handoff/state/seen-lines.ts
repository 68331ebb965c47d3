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

export class SeenLines {
  readonly all: Set<string>;
  private readonly byStart: Map<string, string[]>;

  constructor(
    lines: string[],
    private readonly replacement: string,
  ) {
    this.all = new Set(lines.map(bare).filter((line) => line.length >= MIN_TELLTALE_CHARS));
    const long = [...this.all].filter((line) => line.length >= MIN_EMBEDDED_CHARS && !PATH.test(line));
    this.byStart = Map.groupBy(long, (line) => line.slice(0, MIN_EMBEDDED_CHARS));
  }

  withoutSettings(text: string): string {
    const { all, replacement } = this;
    if (all.size === 0) return text;
    return text.replace(SETTING, (setting) =>
      all.has(setting) || all.has(`export ${setting}`) ? replacement : setting,
    );
  }

  withoutRepeats(text: string): string {
    const { all, replacement } = this;
    if (all.size === 0) return text;
    return text.replace(/[^\n`]+/g, (part) =>
      all.has(bare(part)) ? replacement : this.withoutEmbedded(part),
    );
  }

  private withoutEmbedded(text: string): string {
    let [result, done] = ['', 0];
    for (let at = 0; at + MIN_EMBEDDED_CHARS <= text.length; at = Math.max(at + 1, done)) {
      const alike = this.byStart.get(text.slice(at, at + MIN_EMBEDDED_CHARS));
      const length = alike?.reduce(
        (most, line) => (text.startsWith(line, at) ? Math.max(most, line.length) : most),
        0,
      );
      if (!length) continue;
      result += text.slice(done, at) + this.replacement;
      done = at + length;
    }
    return result + text.slice(done);
  }
}
