// What every reader needs to build rows.
import { AsyncLocalStorage } from 'node:async_hooks';
import { posix, win32 } from 'node:path';
import type { Outcome, TextRow, Usage } from '../../api/model/session.ts';
import { MAX_RECORD_BYTES } from '../../base/line-splitter.ts';

const MAX_OUTPUT_CHARS = 64_000;
const BRIEF_OUTPUT_CHARS = 600;

const outputChars = new AsyncLocalStorage<number>();
const isForIndex = new AsyncLocalStorage<true>();

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
}

/** No count goes below zero. */
export function subtractUsage(a: Usage, b: Usage): Usage {
  const left = (name: keyof Usage): number => Math.max(0, a[name] - b[name]);
  return {
    input: left('input'),
    output: left('output'),
    cacheRead: left('cacheRead'),
    cacheWrite: left('cacheWrite'),
  };
}

/** Whatever `read` parses keeps only the ends of its tool output, so that memory follows rows, not bytes. */
export function withBriefOutputs<Result>(read: () => Result): Result {
  return outputChars.run(BRIEF_OUTPUT_CHARS, read);
}

/** For a request, where the person must see all that they approve. */
export function withNothingClipped<Result>(read: () => Result): Result {
  return outputChars.run(Infinity, read);
}

/** Whatever `read` parses drops what the index has no use for, so that it is garbage at once. */
export function forIndexOnly<Result>(read: () => Result): Result {
  return isForIndex.run(true, read);
}

/** The output of an agent's call. An outcome of `ok` must be final. */
export function keptOutput(text: string, outcome: Outcome): string {
  return outcome === 'ok' && isForIndex.getStore() ? '' : clip(text);
}

/** An image's base64, or nothing where only brief outputs are kept. */
export function keptImageData(data: string): string {
  return outputChars.getStore() === undefined && !isForIndex.getStore() ? data : '';
}

/** Keeps both ends of long tool output, where the command and its verdict are. */
export function clip(text: string, maxChars: number = outputChars.getStore() ?? MAX_OUTPUT_CHARS): string {
  if (text.length <= maxChars) return text;
  const half = maxChars / 2;
  // Joining copies, where a slice would keep the whole original alive.
  const parts = [text.slice(0, half), `… ${text.length - maxChars} characters left out …`, text.slice(-half)];
  return parts.join('\n').toWellFormed();
}

/** Resolves by the session's own path style, which need not be this machine's. */
export function absolutePath(cwd: string | null, path: string): string {
  const style = /^([a-z]:[\\/]|\\\\)/i.test(cwd ?? path) ? win32 : posix;
  return cwd === null || style.isAbsolute(path) ? style.normalize(path) : style.join(cwd, path);
}

/** The diff of a replacement, for agents that record only the two texts. */
export function replacementDiff(before: string, after: string): string {
  const marked = (text: string, mark: string): string[] =>
    text ? [mark + text.replace(/\n$/, '').replaceAll('\n', `\n${mark}`)] : [];
  return clip([...marked(before, '-'), ...marked(after, '+')].join('\n'));
}

const LIMIT = new RegExp(
  [
    /(?<![\w-]|\d[.,])429(?![\w-]|[.,]\d)/,
    /(rate|usage).?limit|too many requests|rate increased too quickly|throttl|resource.?exhausted/,
    /(?<!disk )quota(?!t| project)|out of budget|exhausted your|"code"\s*:\s*"?1308\b/,
    /(hour|daily|weekly|monthly|session) limit reached|hit your (\w+ )?limit/,
    /allowance reached|reached (your monthly|today's) .{0,80}(allowance|limit)/,
    /(tokens|requests) per (min|hour|day|month)|server requested \d+s retry delay/,
    // Alone, these words can mean a full context.
    /too many tokens.{0,80}\b(wait|later)\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
/** These come as a 429 too, but no wait ends them. */
const NOT_ON_PLAN = /is not available on the [\w ]{1,40} plan|usage_not_included/i;

/** `marked` is the agent's own word that it is one, such as a status of 429. */
export function isLimitMessage(errorText: string, marked: boolean = false): boolean {
  return (marked || LIMIT.test(errorText)) && !NOT_ON_PLAN.test(errorText);
}

export function oversizedRow(id: string): TextRow {
  return {
    kind: 'system',
    id,
    at: null,
    text: `A record over ${MAX_RECORD_BYTES / 2 ** 20} MiB was left out here.`,
  };
}
