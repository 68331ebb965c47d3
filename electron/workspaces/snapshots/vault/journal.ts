import type Sqlite from 'better-sqlite3';
import type { Step } from '../entry.ts';

export interface JournalEntry {
  position: number;
  kind: 'restore' | 'undo';
  at: number;
  /** Null in a vault of format 1. */
  owner: string | null;
  steps: Step[];
}

/** The restores and undos that can be taken back, latest last. */
export class Journal {
  constructor(private readonly db: Sqlite.Database) {}

  lastOf(owner: string | null): JournalEntry | undefined {
    const row = this.db
      .prepare<[string | null], Omit<JournalEntry, 'steps'> & { steps: string }>(
        'SELECT * FROM journal WHERE owner IS ? ORDER BY position DESC LIMIT 1',
      )
      .get(owner);
    return row && { ...row, steps: JSON.parse(row.steps) as Step[] };
  }

  add(owner: string | null, kind: JournalEntry['kind'], steps: Step[], position: number | null = null): void {
    const insert = this.db.prepare('INSERT INTO journal VALUES (?, ?, ?, ?, ?)');
    insert.run(position, kind, Date.now(), JSON.stringify(steps), owner);
  }

  /** Goes in beneath the entry being undone, which stays last until its undo is complete. */
  addUndoOf(undone: JournalEntry, steps: Step[]): void {
    this.db
      .prepare('UPDATE journal SET position = (SELECT max(position) + 1 FROM journal) WHERE position = ?')
      .run(undone.position);
    this.add(undone.owner, 'undo', steps, undone.position);
  }

  dropLastOf(owner: string | null): void {
    this.db
      .prepare('DELETE FROM journal WHERE position = (SELECT max(position) FROM journal WHERE owner IS ?)')
      .run(owner);
  }
}
