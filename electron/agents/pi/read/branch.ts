import type { Ending, Row } from '../../../api/model/session.ts';
import type { EntryFacts } from './entries.ts';

export interface Entry extends EntryFacts {
  id: string;
  parent: Entry | null;
  at: number | null;
}

const INTERRUPTED = { outcome: 'interrupted' } as const;
/** A call with its result keeps its identity when a branch is built again. */
const CLOSED_CALLS = new WeakMap<Row, Map<object, Row>>();

export function pathTo(tip: Entry | null): Entry[] {
  const path: Entry[] = [];
  for (let entry = tip; entry; entry = entry.parent) path.push(entry);
  return path.reverse();
}

/** The conversation along one path through a session's tree, built an entry at a time. */
export class Branch {
  readonly rows: Row[] = [];
  ending: Ending = 'empty';
  model: EntryFacts['model'];
  thinkingLevel: string | undefined;
  contextTokens: number | null = null;
  /** The leaf left by a rewind that nothing has been sent since. */
  rewoundFrom: string | null = null;
  /** The last entry that was part of a turn. */
  turnEntry: string | null = null;
  /** The last turn was started from our queue, so no other program is running it. */
  turnIsOurs = false;
  /** Row ids of the tool calls without a result, by call id. */
  readonly openCalls = new Map<string, string>();
  private lastErrorId: string | undefined;

  constructor(tip: Entry | null) {
    for (const entry of pathTo(tip)) this.extend(entry);
  }

  extend(entry: Entry): void {
    if (entry.role === 'input' || entry.role === 'reply') this.interruptOpenCalls();
    if (entry.role === 'reply') this.dropRetriedError();
    if (entry.role) {
      this.lastErrorId = entry.rows.find((row) => row.kind === 'error')?.id;
      this.rewoundFrom = null;
    }
    for (const row of entry.rows) this.rows.push(row);
    entry.calls?.forEach((rowId, callId) => this.openCalls.set(callId, rowId));
    if (entry.result) this.closeCall(entry.result.callId, entry.result.patch);

    this.ending = entry.ending ?? this.ending;
    if (entry.receipt !== undefined) this.turnIsOurs = entry.receipt !== null;
    if (entry.ending) this.turnEntry = entry.id;
    if (entry.moved) {
      this.rewoundFrom = entry.moved.left;
      if (this.ending === 'open') this.ending = 'stopped';
    }
    if (this.ending !== 'open') this.interruptOpenCalls();
    this.model = entry.model ?? this.model;
    this.thinkingLevel = entry.thinkingLevel ?? this.thinkingLevel;
    if (entry.contextTokens !== undefined) this.contextTokens = entry.contextTokens;
  }

  private closeCall(callId: string, patch: NonNullable<Entry['result']>['patch']): void {
    const rowId = this.openCalls.get(callId);
    if (rowId === undefined) return;
    this.openCalls.delete(callId);
    const index = this.rows.findLastIndex((row) => row.id === rowId);
    const row = this.rows[index];
    if (row?.kind !== 'action') return;
    const closed = CLOSED_CALLS.get(row) ?? new Map<object, Row>();
    const result = closed.get(patch) ?? { ...row, ...patch };
    CLOSED_CALLS.set(row, closed.set(patch, result));
    this.rows[index] = result;
  }

  private interruptOpenCalls(): void {
    for (const callId of this.openCalls.keys()) this.closeCall(callId, INTERRUPTED);
  }

  /** An error that another attempt follows was not the turn's outcome. */
  private dropRetriedError(): void {
    if (this.lastErrorId === undefined) return;
    this.rows.splice(
      this.rows.findLastIndex((row) => row.id === this.lastErrorId),
      1,
    );
  }
}
