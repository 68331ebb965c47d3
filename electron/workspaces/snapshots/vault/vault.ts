import { createHash } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import { promisify } from 'node:util';
import { constants, deflate, deflateSync, inflate } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import '../../../base/sqlite-uris.ts';
import { ChangeLog } from './change-log.ts';
import type { Difference } from '../entry.ts';
import type { Saved, Stamped, TreePath } from '../entry.ts';
import { Journal } from './journal.ts';
import { VAULT_MIGRATIONS } from './vault-schema.ts';

/** Up to this size, handing a file to another thread costs more than the work. */
export const SMALL_BYTES = 64 * 1024;

/** The queue item that begins a turn, and its Pickle. */
export interface Turn {
  key: string;
  owner: string;
}

export interface SnapshotRow {
  id: number;
  at: number;
  owner: string | null;
}

export function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('base64');
}

/** The owner under which a Pickle's reverts are kept, apart from its turns and its restores. */
export function reverterFor(owner: string): string {
  return `${owner} revert`;
}

/** One work tree's snapshots, the objects that they name, its changes and its restores, in one SQLite file. */
export class Vault {
  readonly changes: ChangeLog;
  readonly journal: Journal;
  private readonly db: Sqlite.Database;
  private readonly findObject: Sqlite.Statement<[string]>;
  private readonly addObject: Sqlite.Statement<[string, Buffer]>;

  constructor(file: string) {
    closeSync(openSync(file, 'a', 0o600));
    this.db = new Sqlite(file);
    try {
      this.db.exec('PRAGMA fullfsync = ON; PRAGMA secure_delete = ON');
      this.migrate();
    } catch (error) {
      this.db.close();
      throw error;
    }
    this.changes = new ChangeLog(this.db);
    this.journal = new Journal(this.db);
    this.findObject = this.db.prepare('SELECT 1 FROM objects WHERE hash = ?');
    this.addObject = this.db.prepare('INSERT OR IGNORE INTO objects VALUES (?, ?)');
  }

  /** Unknown in a vault that only format 1 has written to. */
  get root(): string | undefined {
    return this.roots[0];
  }

  /** Each place where the work tree has been, latest first. */
  get roots(): string[] {
    return this.db.prepare<[], string>('SELECT root FROM work_tree ORDER BY rowid DESC').pluck().all();
  }

  get bytes(): number {
    const size = 'SELECT page_count * page_size FROM pragma_page_count, pragma_page_size';
    return this.db.prepare<[], number>(size).pluck().get() ?? 0;
  }

  setRoot(root: string): void {
    this.db.prepare('REPLACE INTO work_tree VALUES (?)').run(root);
  }

  /** All of it is on the disk when this resolves, or none of it. */
  async atomically<Result>(work: () => Promise<Result>): Promise<Result> {
    this.db.exec('BEGIN IMMEDIATE');
    try {
      const result = await work();
      this.db.exec('COMMIT');
      return result;
    } finally {
      if (this.db.inTransaction) this.db.exec('ROLLBACK');
    }
  }

  async save(bytes: Buffer): Promise<string> {
    const hash = hashOf(bytes);
    if (this.has(hash)) return hash;
    const options = { level: constants.Z_BEST_SPEED };
    const packed =
      bytes.length > SMALL_BYTES ? await promisify(deflate)(bytes, options) : deflateSync(bytes, options);
    this.addObject.run(hash, packed);
    return hash;
  }

  has(hash: string): boolean {
    return this.findObject.get(hash) !== undefined;
  }

  load({ hash }: Saved): Promise<Buffer> {
    const packed = this.db.prepare('SELECT bytes FROM objects WHERE hash = ?').pluck().get(hash);
    return promisify(inflate)(packed as Buffer);
  }

  /** Our index, as two lists of one length. One row of JSON loads several times faster than a row a path. */
  stamps(): { paths: TreePath[]; stamps: number[] } {
    const [paths, stamps] = this.db
      .prepare('SELECT json_group_array(path), json_group_array(stamp) FROM versions WHERE until IS NULL')
      .raw()
      .get() as [string, string];
    return { paths: JSON.parse(paths) as TreePath[], stamps: JSON.parse(stamps) as number[] };
  }

  /** From all over the tree, since a stamp ends in a hash. */
  someStamps(count: number): { path: TreePath; stamp: number }[] {
    return this.db
      .prepare<[number], { path: TreePath; stamp: number }>(
        'SELECT path, stamp FROM versions WHERE until IS NULL AND stamp > 0 ORDER BY stamp % 65536 LIMIT ?',
      )
      .all(count);
  }

  /** Adds the snapshot that differs from the one before by `changes`. An earlier one gives up its key. */
  addSnapshot(changes: Map<TreePath, Stamped | null>, turn?: Turn): { id: number; difference: Difference } {
    const id = Number(
      this.db
        .prepare('REPLACE INTO snapshots (key, owner, at) VALUES (?, ?, ?)')
        .run(turn?.key ?? null, turn?.owner ?? null, Date.now()).lastInsertRowid,
    );
    const end = this.db.prepare<[number, TreePath], Stamped>(
      'UPDATE versions SET until = ? WHERE path = ? AND until IS NULL RETURNING kind, mode, hash, stamp',
    );
    const begin = this.db.prepare('INSERT INTO versions VALUES (?, ?, NULL, ?, ?, ?, ?)');
    const difference: Difference = { before: new Map(), after: new Map() };
    for (const [path, entry] of changes) {
      const earlier = end.get(id, path);
      if (earlier) difference.before.set(path, earlier);
      if (!entry) continue;
      begin.run(path, id, entry.kind, entry.mode, entry.hash, entry.stamp);
      difference.after.set(path, entry);
    }
    return { id, difference };
  }

  findSnapshot(key: string): SnapshotRow | undefined {
    return this.db
      .prepare<[string], SnapshotRow>('SELECT id, at, owner FROM snapshots WHERE key = ?')
      .get(key);
  }

  /** The snapshots before a Pickle's turns, oldest first. */
  turnsOf(owner: string): { id: number; key: string }[] {
    return this.db
      .prepare<[string], { id: number; key: string }>(
        'SELECT id, key FROM snapshots WHERE owner = ? AND key IS NOT NULL ORDER BY id',
      )
      .all(owner);
  }

  firstSnapshotSince(at: number): SnapshotRow | undefined {
    return this.db
      .prepare<[number], SnapshotRow>('SELECT id, at, owner FROM snapshots WHERE at >= ? ORDER BY id')
      .get(at);
  }

  oldestTurnAt(): number | null {
    return (
      this.db.prepare<[], number>('SELECT min(at) FROM snapshots WHERE key IS NOT NULL').pluck().get() ?? null
    );
  }

  /** Of the latest snapshot, unless another is named. */
  entries(id: number = Number.MAX_SAFE_INTEGER): Map<TreePath, Stamped> {
    const query = this.db.prepare<[{ id: number }], Stamped & { path: TreePath }>(
      'SELECT path, kind, mode, hash, stamp FROM versions WHERE since <= :id AND (until IS NULL OR until > :id)',
    );
    return new Map(query.all({ id }).map(({ path, ...entry }) => [path, entry]));
  }

  /** Keeps what is from `since` on, and of that each Pickle's latest `keep` snapshots. Returns how many went. */
  dropOld(since: number, keep: number): number {
    return this.dropping(() => {
      this.db.prepare('DELETE FROM journal WHERE at < ?').run(since);
      return this.db
        .prepare(
          `DELETE FROM snapshots WHERE id IN (
             SELECT id FROM (SELECT id, at, row_number() OVER (PARTITION BY owner ORDER BY id DESC) AS place
                             FROM snapshots WHERE key IS NOT NULL)
             WHERE at < ? OR place > ?)`,
        )
        .run(since, keep).changes;
    });
  }

  dropOldestTurn(): void {
    this.dropping(() =>
      this.db.exec('DELETE FROM snapshots WHERE id = (SELECT min(id) FROM snapshots WHERE key IS NOT NULL)'),
    );
  }

  /** `keys` name its snapshots of format 1. */
  dropOwner(owner: string, keys: readonly string[]): void {
    this.dropping(() => {
      for (const table of ['snapshots', 'changes', 'journal'])
        this.db.prepare(`DELETE FROM ${table} WHERE owner IN (?, ?)`).run(owner, reverterFor(owner));
      this.db
        .prepare('DELETE FROM snapshots WHERE owner IS NULL AND key IN (SELECT value FROM json_each(?))')
        .run(JSON.stringify(keys));
    });
  }

  /** Whether nothing is left to restore or undo. */
  isSpent(): boolean {
    return !this.db
      .prepare('SELECT 1 FROM snapshots WHERE key IS NOT NULL UNION ALL SELECT 1 FROM journal')
      .get();
  }

  close(): void {
    this.db.close();
  }

  private migrate(): void {
    const version = (): number => this.db.pragma('user_version', { simple: true }) as number;
    if (version() >= VAULT_MIGRATIONS.length) return;
    this.db.pragma('auto_vacuum = FULL');
    this.db
      .transaction(() => {
        for (const step of VAULT_MIGRATIONS.slice(version())) this.db.exec(step);
        this.db.pragma(`user_version = ${VAULT_MIGRATIONS.length}`);
      })
      .immediate();
  }

  /** Then frees all that nothing names any more. */
  private dropping<Result>(drop: () => Result): Result {
    return this.db
      .transaction(() => {
        const result = drop();
        this.db.exec(`
          DELETE FROM snapshots WHERE key IS NULL;
          DELETE FROM changes WHERE NOT EXISTS (SELECT 1 FROM snapshots WHERE id <= snapshot);
          DELETE FROM versions WHERE until IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM snapshots WHERE id >= since AND id < until);
          DELETE FROM objects WHERE hash IN (
            SELECT hash FROM objects
            EXCEPT SELECT hash FROM versions
            EXCEPT SELECT before ->> 'hash' FROM changes
            EXCEPT SELECT after ->> 'hash' FROM changes
            EXCEPT SELECT atom FROM journal, json_tree(steps) AS node WHERE node.key = 'hash');
        `);
        return result;
      })
      .immediate();
  }
}
