// A host holds SQLite's lock on a file of its own, because the system frees that however its holder dies.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import '../base/sqlite-uris.ts';

const heldHere = new Set<string>();

function lockFile(dataFolder: string): string {
  return join(dataFolder, 'host.lock');
}

/** The way to free it, or null if another host still has it after `waitMs`. */
export function takeHostLock(dataFolder: string, waitMs: number): (() => void) | null {
  const lock = new Sqlite(lockFile(dataFolder), { timeout: waitMs });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    return null;
  }
  heldHere.add(dataFolder);
  return () => {
    heldHere.delete(dataFolder);
    lock.close();
  };
}

export function isHostedElsewhere(dataFolder: string, waitMs: number): boolean {
  if (heldHere.has(dataFolder) || !existsSync(lockFile(dataFolder))) return false;
  const free = takeHostLock(dataFolder, waitMs);
  free?.();
  return !free;
}
