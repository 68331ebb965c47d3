import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import '../base/sqlite-uris.ts';
import { causeOf, Refusal } from '../api/language.ts';
import { refreshLauncherIfAny } from './hook-launcher.ts';
import { isHostedElsewhere } from './host-lock.ts';
import { MIGRATIONS } from './migrations.ts';
import { OtherVersionRunning } from './other-version.ts';

const LOCK_WAIT_MS = 5000;
const RETRY_MS = 10;
/** For a host of this version that has its lock, and is about to migrate the store itself. */
const STARTING_HOST_MS = 400;

export type Database = Sqlite.Database;

export function storeFile(dataFolder: string): string {
  return join(dataFolder, 'store.db');
}

/** Opens the store that holds what only we know. It is migrated, and never rebuilt or replaced. */
export function openDatabase(dataFolder: string, lockWaitMs: number = LOCK_WAIT_MS): Database {
  const file = storeFile(dataFolder);
  let db: Database | undefined;
  try {
    // SQLite gives its side files the mode of this one. Closing a file that it has open would drop its locks.
    if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
    db = new Sqlite(file, { timeout: lockWaitMs });
    // On macOS a plain fsync leaves writes in the drive's cache. This covers checkpoints too.
    db.pragma('fullfsync = ON');
    migrate(db, dataFolder);
    switchToWal(db, Date.now() + lockWaitMs);
    db.pragma('synchronous = NORMAL');
    db.pragma('foreign_keys = ON');
    return db;
  } catch (error) {
    db?.close();
    if (error instanceof Refusal) throw error;
    throw new Refusal('{{file}} cannot be opened ({{cause}}). It was left as it is.', {
      file,
      cause: causeOf(error),
    });
  }
}

/** SQLite does not wait for a lock here, and hooks and servers often meet at a new store. */
function switchToWal(db: Database, deadline: number): void {
  for (;;) {
    try {
      db.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if ((error as { code?: string }).code !== 'SQLITE_BUSY' || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}

function migrate(db: Database, dataFolder: string): void {
  const file = storeFile(dataFolder);
  const format = (): number => db.pragma('user_version', { simple: true }) as number;
  if (format() > MIGRATIONS.length) {
    throw new Refusal('{{file}} was written by a newer Pickle HUD. Update the app to open it.', { file });
  }
  if (format() === MIGRATIONS.length) return;
  // An earlier host, and the agents that it drives, would go on writing to tables that have changed.
  if (format() > 0 && isHostedElsewhere(dataFolder, STARTING_HOST_MS) && format() < MIGRATIONS.length)
    throw new OtherVersionRunning();
  db.transaction(() => {
    for (const step of MIGRATIONS.slice(format())) db.exec(step);
    db.pragma(`user_version = ${MIGRATIONS.length}`);
  }).immediate();
  try {
    // The copy that hooks have been calling can no longer open the store.
    refreshLauncherIfAny(dataFolder);
  } catch {
    // The store is sound, and `doctor` reports the launcher.
  }
}
