// A finished turn reads as its answer: the steps that led there fold into one line.
import type { SessionSummary } from './catalog.ts';
import type { Row } from './session.ts';

/** Between tool calls, agents say what they will do next. A longer text is there to be read. */
const MAX_REMARK_CHARS = 700;
/** One call is a line already, and says more. */
const MIN_CALLS = 2;

/** Rows from `start` up to, but without, `end`. */
export interface Stretch {
  start: number;
  end: number;
}

/** What a stretch of steps came to. */
export interface Work {
  calls: number;
  /** Those that it changed. */
  files: number;
  /** Null unless tests ran and their result still stood at its end. */
  tests: 'pass' | 'fail' | null;
}

export interface Subagent extends SessionSummary {
  /** Epoch milliseconds. */
  startedAt: number | null;
}

/** By the id of the row whose call started them. */
export type SubagentsByCall = Record<string, Subagent[] | undefined>;

/** What folds among the rows of finished turns, in order. */
export function stretchesOf(rows: readonly Row[]): Stretch[] {
  const stretches: Stretch[] = [];
  let [end, calls] = [rows.length, 0];
  // Backwards, because the last thing said stays in view, even if calls follow it.
  let isAnswered = false;
  for (let at = rows.length - 1; at >= -1; at--) {
    const row = rows[at];
    const isCall = row?.kind === 'action' && !row.byPerson;
    const leadsOn = isAnswered && calls > 0;
    const isRemark =
      row?.kind === 'assistant' && leadsOn && !row.plan && !row.final && row.text.length <= MAX_REMARK_CHARS;
    if (isCall) calls++;
    if (isCall || isRemark || row?.kind === 'thinking') continue;
    if (calls >= MIN_CALLS) stretches.push({ start: at + 1, end });
    [end, calls] = [at, 0];
    // A compaction interrupts a turn without ending it.
    if (row?.kind !== 'compaction') isAnswered = row?.kind === 'assistant';
  }
  return stretches.reverse();
}
