import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import '../../base/sqlite-uris.ts';
import { Refusal } from '../../api/language.ts';

export class HostRunning extends Refusal {}

/** One host per data folder. SQLite's file lock, because the system frees it however its holder dies. */
export function lockDataFolder(dataFolder: string): () => void {
  const lock = new Sqlite(join(dataFolder, 'host.lock'), { timeout: 1000 });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    throw new HostRunning('Pickle HUD is already running for {{folder}}.', { folder: dataFolder });
  }
  return () => lock.close();
}
