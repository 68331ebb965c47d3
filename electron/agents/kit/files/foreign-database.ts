// Reads another program's SQLite database in place, and leaves its folder as it was.
import '../../../base/sqlite-uris.ts';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import type Sqlite from 'better-sqlite3';
import { asObject, asString, type JsonObject, parseObject } from '../../../base/json.ts';
import { MAX_RECORD_BYTES } from '../../../base/line-splitter.ts';
import { stampOfAll } from './stamps.ts';
import { holdsCommit } from './wal.ts';

const BUSY_TIMEOUT_MS = 50;
const BLOCKING_ATTEMPTS = 20;
const RETRY_DELAYS_MS = [20, 50, 100, 200, 400, 800, 1600];
const PASSING_FAILURE = /^SQLITE_(BUSY|LOCKED|PROTOCOL|READONLY|CANTOPEN)/;

/** A plain read-only connection would create `-wal` and `-shm`, and write to `-shm`. */
const ACCESS = {
  /** Its owner may be running: share its locks and its index of the log. */
  shared: 'readonly_shm=1',
  /** Nobody has it open, and everything is in the main file. */
  resting: 'immutable=1',
  /** Nobody has it open, but a log was left: index that in memory. */
  orphanedLog: `vfs=${process.platform === 'win32' ? 'win32' : 'unix'}-none`,
};
type Access = keyof typeof ACCESS;

let driver: { Database: typeof Sqlite; takesUris: boolean } | undefined;

function loadDriver(): NonNullable<typeof driver> {
  const Database = createRequire(import.meta.url)('better-sqlite3') as typeof Sqlite;
  try {
    new Database('file::memory:', { readonly: true }).close();
    return { Database, takesUris: true };
  } catch {
    return { Database, takesUris: false };
  }
}

function accessTo(file: string): Access {
  const has = (suffix: string): boolean => existsSync(file + suffix);
  if (!has('-wal'))
    return statSync(`${file}-journal`, { throwIfNoEntry: false })?.size ? 'shared' : 'resting';
  if (has('-shm')) return 'shared';
  // Without locks, closing would delete a log that holds no commit. One that does is safe, because
  // folding it into a read-only file fails first.
  const committed = holdsCommit(`${file}-wal`);
  if (has('-shm')) return 'shared';
  return committed ? 'orphanedLog' : 'resting';
}

export class Snapshot {
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(private readonly db: Sqlite.Database) {}

  all(sql: string, ...values: unknown[]): JsonObject[] {
    const statement = this.statements.get(sql) ?? this.db.prepare(sql);
    this.statements.set(sql, statement);
    return statement.all(...values) as JsonObject[];
  }

  hasTable(name: string): boolean {
    return this.all(`SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?`, name).length > 0;
  }
}

/** SQL for a column's value, or for the number 0 where it is too large to load. */
export function bounded(column: string): string {
  return `iif(octet_length(${column}) > ${MAX_RECORD_BYTES}, 0, ${column})`;
}

export type Lost = 'damaged' | 'oversized';

/** The JSON object in a `bounded` value, which may be stored as text or as a blob. */
export function recordIn(value: unknown): JsonObject | Lost {
  if (value === 0) return 'oversized';
  return parseObject(Buffer.isBuffer(value) ? value.toString() : (asString(value) ?? '')) ?? 'damaged';
}

/** Everything that is written when a database changes. */
export function databaseFiles(file: string): string[] {
  // SQLite keeps the log beside a link's target.
  return [file, `${existsSync(file) ? realpathSync(file) : file}-wal`];
}

/** One short transaction. `query` may run again, so it must change nothing. */
export function queryOnce<Result>(file: string, query: (snapshot: Snapshot) => Result): Result {
  const path = realpathSync(file);
  const { Database, takesUris } = (driver ??= loadDriver());
  const files = databaseFiles(path);
  const before = stampOfAll(files);
  const access = takesUris ? accessTo(path) : 'shared';
  const address = takesUris ? `${pathToFileURL(path).href}?${ACCESS[access]}` : path;
  const db = new Database(address, { readonly: true, timeout: BUSY_TIMEOUT_MS });
  const refuseIfTorn = (): void => {
    if (access !== 'shared' && stampOfAll(files) !== before)
      throw new Database.SqliteError('database changed while it was read', 'SQLITE_BUSY_SNAPSHOT');
  };
  try {
    if (access === 'orphanedLog') db.pragma('locking_mode = EXCLUSIVE');
    db.exec('BEGIN');
    return query(new Snapshot(db));
  } finally {
    db.close();
    // With no lock held, a writer that arrived meanwhile spoils the result or explains the error.
    refuseIfTorn();
  }
}

export function isBusy(error: unknown): boolean {
  return PASSING_FAILURE.test(asString(asObject(error).code) ?? '');
}

/** As `queryOnce`, for a caller that cannot await: it blocks for up to a second on the owner's locks. */
export function queryPatiently<Result>(file: string, query: (snapshot: Snapshot) => Result): Result {
  for (let attempt = 1; ; attempt++) {
    try {
      return queryOnce(file, query);
    } catch (error) {
      if (!isBusy(error) || attempt === BLOCKING_ATTEMPTS) throw error;
    }
  }
}

/** As `queryOnce`, and waits out the owner's locks for about three seconds. */
export async function queryDatabase<Result>(
  file: string,
  query: (snapshot: Snapshot) => Result,
): Promise<Result> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return queryOnce(file, query);
    } catch (error) {
      if (!isBusy(error)) throw error;
      await sleep(delay);
    }
  }
  return queryOnce(file, query);
}
