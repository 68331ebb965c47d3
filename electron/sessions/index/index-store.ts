// The index's SQL. Several processes share the file, so every write is one short transaction.
import type Database from 'better-sqlite3';
import type { Entry } from './entry.ts';
import { fold, type Passage } from '../search/passages.ts';
import { signatureOf, signatureTest } from '../search/signature.ts';

export interface IndexWrite {
  key: string;
  /** Null removes the source. */
  entry: Entry | null;
  /** Absent when they stay as they are. */
  passages?: readonly Passage[];
}

export class IndexStore {
  private readonly statements = new Map<string, Database.Statement>();

  constructor(private readonly database: Database.Database) {}

  /** Changes when another process has written. */
  revision(): unknown {
    return this.sql('PRAGMA data_version').pluck().get();
  }

  entries(): Map<string, Entry> {
    const rows = this.sql<[string, string]>('SELECT key, entry FROM sources').raw().all();
    return new Map(rows.map(([key, entry]) => [key, JSON.parse(entry) as Entry]));
  }

  write(writes: readonly IndexWrite[]): void {
    this.database.transaction(() => writes.forEach((write) => this.writeOne(write))).immediate();
    // The log would keep a deleted session's text.
    if (writes.some(({ entry }) => !entry)) this.database.pragma('wal_checkpoint(TRUNCATE)');
  }

  /** The passages that may hold `needle`, by source key and in order. The caller checks their text. */
  candidates(needle: string): Map<string, number[]> {
    const { sql, values } = signatureTest(needle);
    const passages = this.sql<[string, number]>(
      `SELECT key, passages.id FROM passages NOT INDEXED CROSS JOIN sources ON sources.id = source
       WHERE ${sql} ORDER BY position`,
    );
    const found = new Map<string, number[]>();
    for (const [key, id] of passages.raw().all(values)) {
      const ids = found.get(key) ?? [];
      ids.push(id);
      found.set(key, ids);
    }
    return found;
  }

  /** `rowIds` is JSON, which only a match makes worth parsing. */
  passage(id: number): [text: string, rowIds: string] {
    return (
      this.sql<[string, string]>('SELECT text, rowIds FROM texts WHERE id = ?').raw().get(id) ?? ['', '[]']
    );
  }

  /** Runs `read` against one state of the index. */
  snapshot<Result>(read: () => Result): Result {
    return this.database.transaction(read).deferred();
  }

  private writeOne({ key, entry, passages }: IndexWrite): void {
    const json = JSON.stringify(entry);
    const source = this.sql<number>('SELECT id FROM sources WHERE key = ?').pluck().get(key);
    if (source === undefined) {
      if (!entry || !passages) return;
      const added = this.sql('INSERT INTO sources (key, entry) VALUES (?, ?)').run(key, json);
      this.writePassages(Number(added.lastInsertRowid), passages);
    } else if (!entry) {
      this.writePassages(source, []);
      this.sql('DELETE FROM sources WHERE id = ?').run(source);
    } else {
      this.sql('UPDATE sources SET entry = ? WHERE id = ?').run(json, source);
      if (passages) this.writePassages(source, passages);
    }
  }

  private writePassages(source: number, passages: readonly Passage[]): void {
    const stored = this.sql<{ id: number; position: number; digest: string }>(
      'SELECT id, position, digest FROM passages WHERE source = ?',
    ).all(source);
    const unchanged = new Set<number>();
    for (const { id, position, digest } of stored) {
      if (passages[position]?.digest === digest) {
        unchanged.add(position);
        continue;
      }
      this.sql('DELETE FROM passages WHERE id = ?').run(id);
      this.sql('DELETE FROM texts WHERE id = ?').run(id);
    }
    passages.forEach(({ digest, text, rowIds }, position) => {
      if (unchanged.has(position)) return;
      const add = this.sql('INSERT INTO passages (source, position, digest, signature) VALUES (?, ?, ?, ?)');
      const id = add.run(source, position, digest, signatureOf(fold(text))).lastInsertRowid;
      this.sql('INSERT INTO texts (id, rowIds, text) VALUES (?, ?, ?)').run(id, JSON.stringify(rowIds), text);
    });
  }

  private sql<Result>(text: string): Database.Statement<unknown[], Result> {
    const statement = this.statements.get(text) ?? this.database.prepare(text);
    this.statements.set(text, statement);
    return statement as Database.Statement<unknown[], Result>;
  }
}
