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

  constructor(readonly parent: Turn | null) {
    super();
    this.ending = parent?.ending ?? 'empty';
    this.limitResetsAt = parent?.limitResetsAt ?? null;
    this.model = parent?.model ?? null;
    this.answered = parent?.answered ?? null;
  }

  /** The rows from the session's start to here. */
  branch(): Row[] {
    const turns: Turn[] = [this];
    for (let turn = this.parent; turn; turn = turn.parent) turns.push(turn);
    const rows: Row[] = [];
    for (const turn of turns.reverse()) for (const row of turn.rows) rows.push(row);
    return rows;
  }
}
