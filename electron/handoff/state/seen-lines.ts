// Finds the lines of private files again in what an agent wrote or a program printed.
import { before, type Span } from '../redaction/spans.ts';

export const WITHHELD = '[withheld]';
/** A shorter line tells nothing. */
const MIN_TELLTALE_CHARS = 10;
/** From this length a line is known inside another. */
const MIN_EMBEDDED_CHARS = 20;
const MAX_MARGIN_CHARS = 80;
const SETTING = /\b\w+=(?:"[^"\n]*"|[^\s`]*[^\s`,.;)])/g;
/** A listing of a private folder holds these, and a brief needs them. */
const PATH = /^(?:[\w.@-]*\/[\w./@-]*|[\w.-]*\.\w+)$/;
/** Two for each of a line's first `MIN_TELLTALE_CHARS`, so that earlier characters drop out of a hash. */
const HASH_BITS = 2 * MIN_TELLTALE_CHARS;

/** Without the line number, diff mark or Markdown that was put before it. */
function bare(line: string): string {
  return line.replace(/^\s*(?:\d+(?:[\t→|:]|\. )|[-+]|[*>] )?/, '').trim();
}

/** The lines of a text that could be known again. */
export function telltales(text: string): string[] {
  return text
    .split('\n')
    .map(bare)
    .filter((line) => line.length >= MIN_TELLTALE_CHARS && /[\p{L}\d]/u.test(line));
}

function rolled(hash: number, code: number): number {
  return ((hash << 2) ^ code) & ((1 << HASH_BITS) - 1);
}

interface Finder {
  /** Of how lines start. They spare a search a look-up at nearly every character. */
  hashes: Uint8Array;
  sorted: string[];
  longest: number;
}

function finderOf(lines: Set<string>): Finder {
  const finder: Finder = { hashes: new Uint8Array(1 << HASH_BITS), sorted: [...lines].sort(), longest: 0 };
  for (const line of lines) {
    let hash = 0;
    for (let at = 0; at < MIN_TELLTALE_CHARS; at++) hash = rolled(hash, line.charCodeAt(at));
    finder.hashes[hash] = 1;
    finder.longest = Math.max(finder.longest, line.length);
  }
  return finder;
}

/** The longest of `sorted` that `text` starts with. */
function longestStart(sorted: string[], text: string): string | undefined {
  for (let rest = text; rest.length >= MIN_TELLTALE_CHARS;) {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((sorted[middle] ?? '') <= rest) low = middle + 1;
      else high = middle;
    }
    const line = sorted[low - 1];
    if (line === undefined || rest.startsWith(line)) return line;
    // Any other that it starts with is a start of this one too.
    let shared = 0;
    while (line[shared] === rest[shared]) shared++;
    rest = rest.slice(0, shared);
  }
  return undefined;
}

/** A short line or a path counts only where it is all that a line says. */
function isKnownAt(text: string, start: number, line: string): boolean {
  if (line.length >= MIN_EMBEDDED_CHARS && !PATH.test(line)) return true;
  const [after] = text.slice(start + line.length, start + line.length + MAX_MARGIN_CHARS).split('\n', 1);
  return bare(before(text, start, MAX_MARGIN_CHARS) + line + (after ?? '')) === line;
}

export class SeenLines {
  readonly all: Set<string>;
  private finder: Finder | undefined;

  /** Takes what `telltales` gives. */
  constructor(lines: Iterable<string>) {
    this.all = new Set(lines);
  }

  /** Where they stand in a text, also inside other lines. */
  private spansIn(text: string): Span[] {
    if (this.all.size === 0) return [];
    const { hashes, sorted, longest } = (this.finder ??= finderOf(this.all));
    const spans: Span[] = [];
    let [hash, done] = [0, 0];
    for (let at = 0; at < text.length; at++) {
      hash = rolled(hash, text.charCodeAt(at));
      const start = at + 1 - MIN_TELLTALE_CHARS;
      if (!hashes[hash] || start < done) continue;
      const line = longestStart(sorted, text.slice(start, start + longest));
      if (line && isKnownAt(text, start, line)) spans.push([start, (done = start + line.length)]);
    }
    return spans;
  }

  foundIn(text: string): string[] {
    return this.spansIn(text).map((span) => text.slice(...span));
  }

  withoutSettings(text: string): string {
    const { all } = this;
    if (all.size === 0) return text;
    return text.replace(SETTING, (setting) =>
      all.has(setting) || all.has(`export ${setting}`) ? WITHHELD : setting,
    );
  }

  withoutWhole(text: string): string {
    const { all } = this;
    return all.size === 0
      ? text
      : text.replace(/[^\n`]+/g, (part) => (all.has(bare(part)) ? WITHHELD : part));
  }

  /** Also where a line stands inside another. */
  withoutAny(whole: string): string {
    const text = this.withoutWhole(whole);
    let [result, done] = ['', 0];
    for (const [start, end] of this.spansIn(text)) {
      result += text.slice(done, start) + WITHHELD;
      done = end;
    }
    return result + text.slice(done);
  }
}
