import type Sqlite from 'better-sqlite3';
import type { Change, Entry } from '../entry.ts';

type Side = 'before' | 'after';

export interface LoggedChange extends Change {
  owner: string;
  /** The latest one at the time. */
  snapshot: number;
}

/** What each Pickle changed in a work tree, in order. */
export class ChangeLog {
  constructor(private readonly db: Sqlite.Database) {}

  /** Returns its row. */
  add(owner: string, { path, before, after }: Change): number {
    const insert = this.db.prepare(
      'INSERT INTO changes VALUES (NULL, ?, (SELECT coalesce(max(id), 0) FROM snapshots), ?, ?, ?)',
    );
    return Number(insert.run(owner, path, entryJson(before), entryJson(after)).lastInsertRowid);
  }

  finish(row: number, after: Entry | null): void {
    this.db.prepare('UPDATE changes SET after = ? WHERE position = ?').run(entryJson(after), row);
  }

  since(snapshot: number, ...owners: string[]): LoggedChange[] {
    const query = this.db.prepare<[string, number], Omit<LoggedChange, Side> & Record<Side, string>>(
      `SELECT owner, snapshot, path, before, after FROM changes
       WHERE owner IN (SELECT value FROM json_each(?)) AND snapshot >= ? ORDER BY position`,
    );
    return query.all(JSON.stringify(owners), snapshot).map(({ before, after, ...change }) => ({
      ...change,
      before: JSON.parse(before) as Entry | null,
      after: JSON.parse(after) as Entry | null,
    }));
  }
}

function entryJson(entry: Entry | null): string {
  return JSON.stringify(entry, ['kind', 'mode', 'hash']);
}
