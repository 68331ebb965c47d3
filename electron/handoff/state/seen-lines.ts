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
export function bare(line: string): string {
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

/** How lines start. The hashes spare a search a look-up at nearly every character. */
interface Starts {
  hashes: Uint8Array;
  /** Of the lines with each start, which is longer for a long line. Longest first. */
  lengths: Map<string, number[]>;
}

function startsOf(lines: Set<string>): Starts {
  const starts: Starts = { hashes: new Uint8Array(1 << HASH_BITS), lengths: new Map() };
  const startOf = (line: string): string =>
    line.slice(0, line.length < MIN_EMBEDDED_CHARS ? MIN_TELLTALE_CHARS : MIN_EMBEDDED_CHARS);
  for (const [start, alike] of Map.groupBy(lines, startOf)) {
    let hash = 0;
    for (let at = 0; at < MIN_TELLTALE_CHARS; at++) hash = rolled(hash, start.charCodeAt(at));
    starts.hashes[hash] = 1;
    starts.lengths.set(
      start,
      [...new Set(alike.map(({ length }) => length))].sort((a, b) => b - a),
    );
  }
  return starts;
}

/** A short line or a path counts only where it is all that a line says. */
function isKnownAt(text: string, start: number, line: string): boolean {
  if (line.length >= MIN_EMBEDDED_CHARS && !PATH.test(line)) return true;
  const [after] = text.slice(start + line.length, start + line.length + MAX_MARGIN_CHARS).split('\n', 1);
  return bare(before(text, start, MAX_MARGIN_CHARS) + line + (after ?? '')) === line;
}

export class SeenLines {
  readonly all: Set<string>;
  private starts: Starts | undefined;

  /** Takes what `telltales` gives. */
  constructor(lines: Iterable<string>) {
    this.all = new Set(lines);
  }

  /** Where they stand in a text, also inside other lines. */
  private spansIn(text: string): Span[] {
    if (this.all.size === 0) return [];
    const { hashes, lengths } = (this.starts ??= startsOf(this.all));
    const endAt = (start: number, chars: number): number | undefined => {
      for (const length of lengths.get(text.slice(start, start + chars)) ?? []) {
        const line = text.slice(start, start + length);
        if (this.all.has(line) && isKnownAt(text, start, line)) return start + line.length;
      }
      return undefined;
    };
    const spans: Span[] = [];
    let [hash, done] = [0, 0];
    for (let at = 0; at < text.length; at++) {
      hash = rolled(hash, text.charCodeAt(at));
      const start = at + 1 - MIN_TELLTALE_CHARS;
      if (!hashes[hash] || start < done) continue;
      const end = endAt(start, MIN_EMBEDDED_CHARS) ?? endAt(start, MIN_TELLTALE_CHARS);
      if (end) spans.push([start, (done = end)]);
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
