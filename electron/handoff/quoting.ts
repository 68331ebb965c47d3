// How a session's text is cut and quoted.
import { reportsFailure } from '../base/commands/command-outcome.ts';
import { novelties } from './novelty.ts';
import { foldPastes } from './pasted-text.ts';
import type { Redact } from './redaction/redact.ts';

/** Redaction sees this far past a cut, so that a secret which straddles the cut is still recognised, be it a whole private key. */
const MARGIN_CHARS = 8_200;
const MAX_MESSAGE_CHARS = 40_000;
const ODD_LINES = 2;
const TELLING =
  /error|fail|exception|panic|fatal|assert|expected|received|denied|not found|cannot|can't|unable|undefined|timed? ?out|refused|no such|segmentation|core dumped|abort|killed|invalid|\bwant(?:ed)?\b|[✗✕×●]|^E {2}/i;
const HARMLESS = /\b0 (?:errors?|fail)|^\s*(?:[✓✔√]|ok\b|PASS\b|at )/;
/** A line may print a file before it runs a test. */
const SOURCE_CODE = /^\s*(?:\d+[:\t-]\s*)?(?:(?:if|return|throw|func|\/\/) |"[\w./]+"$|[\w.]+\(.*[),;]$)/;
const FENCE = /^\s*(?:```|~~~)/gm;

function head(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const start = text.slice(0, maxChars);
  const lastSpace = Math.max(start.lastIndexOf(' '), start.lastIndexOf('\n'));
  return `${(lastSpace > maxChars / 2 ? start.slice(0, lastSpace) : start).toWellFormed()} …`;
}

function tail(text: string, maxChars: number): string {
  return text.length <= maxChars
    ? text
    : text
        .slice(-maxChars)
        .replace(/^\S{0,80}\s/, '')
        .toWellFormed();
}

/** The two ends of a text. A cut inside a code block would turn code into prose, and prose into code. */
function joined(start: string, end: string): string {
  const [left, entered] = [start, end].map((text) => {
    const fences = text.match(FENCE) ?? [];
    return fences.length % 2 === 1 ? fences[0]?.trim() : undefined;
  });
  if (left && entered) return `${start}\n${end}`;
  return start + (left ? `\n${left}\n` : entered ? `\n${entered}\n` : ' ') + end;
}

/** In a log that repeats itself, the line that tells is the one unlike the rest. */
function oddest(lines: string[]): number[] {
  const novelty = novelties(lines.map((line) => line.slice(0, 240).replace(/\d+/g, ' ')));
  return [...lines.keys()]
    .filter((at) => !HARMLESS.test(lines[at] ?? ''))
    .sort((a, b) => (novelty[b] ?? 0) - (novelty[a] ?? 0) || b - a)
    .slice(0, ODD_LINES);
}

/** Every piece of a session passes through here on its way out, and is redacted before it is cut. */
export class Quoter {
  readonly redact: Redact;

  constructor(redact: Redact) {
    // A text is quoted at several sizes.
    const known = new Map<string, string>();
    this.redact = (text) => {
      const redacted = known.get(text) ?? redact(text);
      known.set(text, redacted);
      return redacted;
    };
  }

  start(text: string, maxChars: number): string {
    return head(this.redact(head(text, maxChars + MARGIN_CHARS)).trimEnd(), maxChars);
  }

  line(text: string, maxChars: number): string {
    return this.start(text, maxChars).replace(/\s+/g, ' ').trim();
  }

  /** On one line. Run together, its lines would read as one command with odd arguments. */
  script(text: string, maxChars: number): string {
    return this.start(text, maxChars)
      .trim()
      .replace(/\s+/g, (gap) => (gap.includes('\n') ? ' ⏎ ' : ' '));
  }

  /** A long message often ends with what it asks for or concludes. */
  ends(text: string, maxChars: number): string {
    if (
      text.length <= maxChars ||
      (text.length <= maxChars + MARGIN_CHARS && this.redact(text).length <= maxChars)
    )
      return this.redact(text).trim();
    const half = Math.floor(maxChars / 2);
    return joined(this.start(text, half), tail(this.redact(tail(text, half + MARGIN_CHARS)), half)).trim();
  }

  /** Pasted text is folded before any sentence is cut, and with `alwaysFold` even if the whole would fit. */
  message(text: string, maxChars: number, alwaysFold = false): string {
    const whole = this.ends(text, MAX_MESSAGE_CHARS);
    if (whole.length <= maxChars && !alwaysFold) return whole;
    const short = foldPastes(whole);
    if (short.length <= maxChars) return short;
    return joined(head(short, Math.floor(maxChars * 0.6)), tail(short, Math.floor(maxChars * 0.4)));
  }

  /** The last paragraph on one line, with the one before it if there is room: a reply's question comes last. */
  lastWords(text: string, maxChars: number): string {
    const paragraphs = this.ends(text, MAX_MESSAGE_CHARS)
      .split(/\n\s*\n/)
      .map((part) => part.replace(/\s+/g, ' '));
    const both = paragraphs.slice(-2).join(' ');
    const last = both.length <= maxChars ? both : (paragraphs.at(-1) ?? '');
    return last.length <= maxChars ? last : `… ${tail(last, maxChars)}`;
  }

  /** The lines of a failure's output that say what went wrong, then its oddest and its last while there is room. */
  errorLines(output: string, maxLines: number): string {
    const lines = this.redact(output)
      .split('\n')
      .filter((line) => line.trim());
    const verdict = lines.findIndex(reportsFailure);
    const places = [...lines.keys()].filter((at) => at >= verdict || !SOURCE_CODE.test(lines[at] ?? ''));
    const firstPlace = new Map(places.toReversed().map((at) => [lines[at], at]));
    const hits = places.filter((at) => {
      const line = lines[at] ?? '';
      return firstPlace.get(line) === at && TELLING.test(line) && !HARMLESS.test(line);
    });
    const early = hits.slice(0, Math.ceil(maxLines / 2));
    const odd = hits.length < maxLines && places.length > maxLines ? oddest(lines) : [];
    const following = hits.map((at) => at + 1);
    const wanted = [
      ...early,
      ...hits.toReversed(),
      ...following,
      ...odd,
      ...places.filter((at) => firstPlace.get(lines[at]) === at && !HARMLESS.test(lines[at] ?? '')).reverse(),
    ];
    const chosen = [...new Set(wanted.filter((at) => at < lines.length))]
      .slice(0, maxLines)
      .sort((a, b) => a - b);
    return chosen
      .map((at, order) => (at === (chosen[order - 1] ?? -1) + 1 ? '' : '…\n') + head(lines[at] ?? '', 240))
      .join('\n');
  }
}

/** Keeps a message's own headings from passing for the brief's. */
export function blockQuote(text: string): string {
  return text
    .split('\n')
    .map((line) => (line ? `> ${line}` : '>'))
    .join('\n');
}
