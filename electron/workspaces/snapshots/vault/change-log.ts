import type Sqlite from 'better-sqlite3';
import type { Change, Entry } from '../entry.ts';

export interface LoggedChange extends Change {
  owner: string;
  /** The latest one at the time. */
  snapshot: number;
}

type Row = Omit<LoggedChange, 'before' | 'after' | 'resets'> & {
  before: string;
  after: string;
  resets: number;
};

/** What each Pickle changed in a work tree, in order. */
export class ChangeLog {
  constructor(private readonly db: Sqlite.Database) {}

  /** Returns its row. */
  add(owner: string, { path, before, after, resets = false }: Change): number {
    const insert = this.db.prepare(
      'INSERT INTO changes VALUES (NULL, ?, (SELECT coalesce(max(id), 0) FROM snapshots), ?, ?, ?, ?)',
    );
    return Number(
      insert.run(owner, path, entryJson(before), entryJson(after), Number(resets)).lastInsertRowid,
    );
  }

  finish(row: number, after: Entry | null): void {
    this.db.prepare('UPDATE changes SET after = ? WHERE position = ?').run(entryJson(after), row);
  }

  since(snapshot: number, ...owners: string[]): LoggedChange[] {
    const query = this.db.prepare<[string, number], Row>(
      `SELECT owner, snapshot, path, before, after, resets FROM changes
       WHERE owner IN (SELECT value FROM json_each(?)) AND snapshot >= ? ORDER BY position`,
    );
    return query.all(JSON.stringify(owners), snapshot).map(({ before, after, resets, ...change }) => ({
      ...change,
      resets: resets === 1,
      before: JSON.parse(before) as Entry | null,
      after: JSON.parse(after) as Entry | null,
    }));
  }
}

function entryJson(entry: Entry | null): string {
  return JSON.stringify(entry, ['kind', 'mode', 'hash']);
}
