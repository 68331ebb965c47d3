// Opens index.db. It is only a cache, so whatever is wrong with it is mended by starting afresh.
import { closeSync, mkdirSync, openSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import app from '../../../package.json' with { type: 'json' };

/** Raise it when the same file comes to give other facts or passages, so that it is read again. */
const READING = 12;
const SCHEMA = `
  CREATE TABLE sources (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, stamp TEXT,
    sessionId TEXT, nativeId TEXT, parentId TEXT, cwd TEXT, updatedAt REAL, passages INTEGER, entry TEXT NOT NULL
  );
  CREATE INDEX stamps ON sources (key, stamp);
  CREATE INDEX session_ids ON sources (sessionId);
  CREATE INDEX native_ids ON sources (nativeId);
  CREATE INDEX parent_ids ON sources (parentId, updatedAt, passages);
  CREATE INDEX folders ON sources (cwd);
  CREATE INDEX times ON sources (updatedAt);
  CREATE TABLE blocks (id INTEGER PRIMARY KEY, digest INTEGER NOT NULL);
  CREATE TABLE texts (id INTEGER PRIMARY KEY, rowIds TEXT NOT NULL, text TEXT NOT NULL);
  CREATE TABLE removals (id INTEGER PRIMARY KEY AUTOINCREMENT);
  CREATE TABLE warnings (subject TEXT PRIMARY KEY, until INTEGER NOT NULL);
  CREATE VIRTUAL TABLE words USING fts5(text, content='', contentless_delete=1, tokenize='ascii');
  CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row);
  INSERT INTO words (words, rank) VALUES ('automerge', 16), ('crisismerge', 64), ('hashsize', 4000000);
`;
/** Each release rebuilds, since its readers may find more in the same files. Loading zlib's checksum would slow a list. */
const VERSION = Buffer.from(`${app.version} ${READING} ${SCHEMA}`).reduce(
  (sum, byte) => (sum * 257 + byte) % 0x7fffffff,
);
/** Every write is short, so a lock held longer belongs to a suspended process. */
const BUSY_TIMEOUT_MS = 4_000;

export interface IndexFile {
  database: Database.Database;
  /** Whether the file was deleted or replaced since it was opened. */
  isDetached(): boolean;
}

class OtherVersion extends Error {}

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** As opposed to a sound index that cannot be written: a full disk, a read-only folder, a stuck lock. */
export function isDamage(error: unknown): boolean {
  return (
    error instanceof OtherVersion ||
    error instanceof SyntaxError ||
    /^SQLITE_(CORRUPT|NOTADB|ERROR|CONSTRAINT)/.test(codeOf(error))
  );
}

function connect(path: string): Database.Database {
  const database = new Database(path, { timeout: BUSY_TIMEOUT_MS });
  const version = (): unknown => database.pragma('user_version', { simple: true });
  try {
    if (version() === 0) {
      database.pragma('page_size = 16384');
      database.pragma('journal_mode = WAL');
      database
        .transaction(() => {
          // Another process may have been quicker.
          if (version() === 0) database.exec(`${SCHEMA} PRAGMA user_version = ${VERSION}`);
        })
        .immediate();
    }
    if (version() !== VERSION) throw new OtherVersion();
    database.pragma('cache_size = -4000');
    database.pragma('synchronous = NORMAL');
    // The text of a session that the person deleted must not linger in free pages.
    database.pragma('secure_delete = ON');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

function openOnDisk(path: string): IndexFile {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // SQLite gives its side files the same mode. Closing a file that it has open would drop its locks.
  if (inodeOf(path) === undefined) closeSync(openSync(path, 'a', 0o600));
  const inode = inodeOf(path);
  return { database: connect(path), isDetached: () => inodeOf(path) !== inode };
}

/** A private database that SQLite spills to the temporary folder and deletes. */
export function temporaryIndex(): IndexFile {
  return { database: connect(''), isDetached: () => false };
}

export function rebuildIndex(path: string): IndexFile {
  try {
    for (const suffix of ['-wal', '-shm', '']) rmSync(path + suffix, { force: true });
    return openOnDisk(path);
  } catch {
    return temporaryIndex();
  }
}

export function openIndex(path: string, attempts: number = 5): IndexFile {
  try {
    // Side files that outlived a deleted index may still be in use, by a process that has yet to notice.
    if (inodeOf(path) === undefined && inodeOf(`${path}-shm`) !== undefined) return rebuildIndex(path);
    return openOnDisk(path);
  } catch (error) {
    // Two processes that switch a new file to WAL at once are not made to wait.
    if (codeOf(error) === 'SQLITE_BUSY' && attempts > 1) return openIndex(path, attempts - 1);
    return isDamage(error) ? rebuildIndex(path) : temporaryIndex();
  }
}
