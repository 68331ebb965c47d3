import type Sqlite from 'better-sqlite3';
import type { Change, Entry, TreePath } from '../entry.ts';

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

  since(owner: string, snapshot: number): Change[] {
    const query = this.db.prepare<[string, number], { path: TreePath; before: string; after: string }>(
      'SELECT path, before, after FROM changes WHERE owner = ? AND snapshot >= ? ORDER BY position',
    );
    return query.all(owner, snapshot).map(({ path, before, after }) => ({
      path,
      before: JSON.parse(before) as Entry | null,
      after: JSON.parse(after) as Entry | null,
    }));
  }
}

function entryJson(entry: Entry | null): string {
  return JSON.stringify(entry, ['kind', 'mode', 'hash']);
}
