import type { Ending, Row } from '../../../api/model/session.ts';
import { RowList } from '../../kit/timeline.ts';

/**
 * An input and all that answers it. The tree is kept by turns, not records, because parallel tool calls
 * and retries fork the records within a turn, while a rewind always starts a new one.
 */
export class Turn extends RowList {
  ending: Ending;
  limitResetsAt: number | null;
  model: string | null;
  /** The last turn up to here that the model answered in. */
  answered: Turn | null;
  /** The last message or command up to here that a person gave. */
  lastMessage: string | null;
  /** We sent the last message up to here that went to the model. */
  isOurs: boolean;
  /** The id of the last of its own records. */
  lastRecord = '';

  constructor(readonly parent: Turn | null) {
    super();
    this.ending = parent?.ending ?? 'empty';
    this.limitResetsAt = parent?.limitResetsAt ?? null;
    this.model = parent?.model ?? null;
    this.answered = parent?.answered ?? null;
    this.lastMessage = parent?.lastMessage ?? null;
    this.isOurs = parent?.isOurs ?? false;
  }

  stop(): void {
    this.ending = 'stopped';
    this.interruptRunning();
  }

  /** How many prompts there are from the record `head`, which is in the turn `first`, to here. */
  promptsSince(first: Turn | undefined, head: unknown): number {
    if (!first) return 0;
    const prompts = (turn: Turn): Row[] => turn.rows.filter(({ kind }) => kind === 'user');
    let count = prompts(first).filter(({ id }) => id === head).length;
    for (let turn = this as Turn | null; turn; turn = turn.parent) {
      if (turn === first) return count;
      count += prompts(turn).length;
    }
    return 0;
  }

  /** The turns from the session's start, or from after the last of `shared`, to here. */
  path(shared?: ReadonlySet<Turn>): Turn[] {
    const turns: Turn[] = [];
    for (let turn = this as Turn | null; turn && !shared?.has(turn); turn = turn.parent) turns.push(turn);
    return turns.reverse();
  }

  /** The rows of that path. */
  branch(shared?: ReadonlySet<Turn>): Row[] {
    const rows: Row[] = [];
    for (const turn of this.path(shared)) for (const row of turn.rows) rows.push(row);
    return rows;
  }
}
