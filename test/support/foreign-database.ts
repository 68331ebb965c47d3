// Databases as other programs keep them, for the readers that open one.
import '../../electron/base/sqlite-uris.ts';
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { onTestFinished } from 'vitest';

/** Open, in WAL mode and never checkpointed, as a running agent holds it. */
export function liveDatabase(file: string, schema: string) {
  mkdirSync(dirname(file), { recursive: true });
  const db = new Sqlite(file);
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = 0; ${schema}`);
  onTestFinished(() => void db.close());
  return db;
}

/** Objects are stored as JSON. */
export function put(db: Sqlite.Database, table: string, row: Record<string, unknown>) {
  const values = Object.values(row).map((value) =>
    typeof value === 'object' && value !== null && !Buffer.isBuffer(value) ? JSON.stringify(value) : value,
  );
  db.prepare(`REPLACE INTO ${table} (${Object.keys(row)}) VALUES (${values.map(() => '?')})`).run(values);
}
