// The store as a hook opens it: with a short patience, and without loading what only a first run needs.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { makePrivateFolder } from '../../../native/os/data-folder.ts';
import '../../base/sqlite-uris.ts';
import type { Database } from '../../store/database.ts';
import { MIGRATIONS } from '../../store/migrations.ts';

const LOCK_WAIT_MS = 400;

export function isLocked(error: unknown): boolean {
  return error instanceof Error && error.message.includes('database is locked');
}

/** If `error` says that an earlier host still has the store, opens it unmigrated, to read the person's settings. */
export function openIfEarlier(dataFolder: string, error: unknown): Database | undefined {
  if (!(error instanceof Error) || error.name !== 'OtherVersionRunning') return undefined;
  return new Sqlite(join(dataFolder, 'store.db'), { readonly: true, timeout: LOCK_WAIT_MS });
}

function openIfCurrent(dataFolder: string): Database | null {
  const file = join(dataFolder, 'store.db');
  if (!existsSync(file)) return null;
  const db = new Sqlite(file, { timeout: LOCK_WAIT_MS });
  let isCurrent = false;
  try {
    isCurrent = db.pragma('user_version', { simple: true }) === MIGRATIONS.length;
    db.pragma('synchronous = NORMAL');
    db.pragma('fullfsync = ON');
    db.pragma('secure_delete = ON');
    db.pragma('foreign_keys = ON');
  } finally {
    if (!isCurrent) db.close();
  }
  return isCurrent ? db : null;
}

export async function openHookStore(dataFolder: string): Promise<Database> {
  const current = openIfCurrent(dataFolder);
  if (current) return current;
  makePrivateFolder(dataFolder);
  return (await import('../../store/database.ts')).openDatabase(dataFolder);
}
