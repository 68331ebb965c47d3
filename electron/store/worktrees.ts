import type { Worktree } from '../api/model/worktrees.ts';
import type { Database } from './database.ts';

/** Stored as JSON. A field added later must be optional, or come with a migration. */
export interface WorktreeRecord extends Omit<Worktree, 'state' | 'pickles'> {
  /** We made the branch, so it can go with the worktree. */
  ownsBranch: boolean;
  /** The commit that it began at. */
  start: string;
  /** A digest of each tool's ignored folder that we copied or the set-up command made, as it was then. */
  prepared: Record<string, string>;
  /** Of the last merge, which was of the commit `tip`. */
  conflicts: { tip: string; paths: string[] } | null;
  /** The record stays while a Pickle is in it, whose card offers to make it again. */
  removed: boolean;
}

export class WorktreeTable {
  constructor(private readonly db: Database) {}

  /** Newest first. */
  all(): WorktreeRecord[] {
    const rows = this.db
      .prepare<[], string>('SELECT record FROM worktrees ORDER BY rowid DESC')
      .pluck()
      .all();
    return rows.map((json) => JSON.parse(json) as WorktreeRecord);
  }

  get(path: string): WorktreeRecord | undefined {
    const json = this.db
      .prepare<[string], string>('SELECT record FROM worktrees WHERE path = ?')
      .pluck()
      .get(path);
    return json === undefined ? undefined : (JSON.parse(json) as WorktreeRecord);
  }

  add(record: WorktreeRecord): void {
    this.db.prepare('INSERT INTO worktrees VALUES (?, ?)').run(record.path, JSON.stringify(record));
  }

  change(path: string, patch: Partial<WorktreeRecord>): void {
    const record = JSON.stringify({ ...this.get(path), ...patch });
    this.db.prepare('UPDATE worktrees SET record = ? WHERE path = ?').run(record, path);
  }

  delete(path: string): void {
    this.db.prepare('DELETE FROM worktrees WHERE path = ?').run(path);
  }

  /** By project. */
  setUpCommands(): Map<string, string> {
    const query = this.db.prepare<[], [string, string]>('SELECT project, command FROM set_up_commands');
    return new Map(query.raw().all());
  }

  saveSetUpCommand(project: string, command: string): void {
    if (command) this.db.prepare('REPLACE INTO set_up_commands VALUES (?, ?)').run(project, command);
    else this.db.prepare('DELETE FROM set_up_commands WHERE project = ?').run(project);
  }
}
