// The index's SQL. Several processes share the file, so writing goes in steps of one short transaction.
import type Database from 'better-sqlite3';
import { type Block, type EncodedBlock, SLOTS, TEXT_SLOTS, wordsToIndex } from '../blocks/blocks.ts';
import type { Entry } from './entry.ts';

/** What a row costs to write or delete, and a page of words to merge, in characters of text. */
const ROW_COST = 200;
const PAGE_COST = 2_000;

type KeyedEntry = [key: string, entry: Entry];

type StoredBlock = [id: number, text: string, rowIds: string];

interface Size {
  sessions: number;
  passages: number;
}

export interface IndexWrite {
  key: string;
  /** Null removes the source. */
  entry: Entry | null;
  /** Absent when they stay as they are. */
  blocks?: readonly (Block | EncodedBlock)[];
}

function inList(parameter: string): string {
  return `IN (SELECT value FROM json_each(@${parameter}))`;
}

export class IndexStore {
  private readonly statements = new Map<string, Database.Statement>();
  private budget = 0;
  /** Each key of a search as you type asks again. */
  private counted: { revision: unknown; size: Size | undefined } | undefined;

  constructor(private readonly database: Database.Database) {}

  /** Changes when another process has written. */
  revision(): unknown {
    return this.sql('PRAGMA data_version').pluck().get();
  }

  stamps(): Map<string, string | null> {
    return new Map(this.sql<[string, string | null]>('SELECT key, stamp FROM sources').raw().all());
  }

  /** The working folders of all sessions. */
  folders(): string[] {
    return this.sql<string>('SELECT DISTINCT cwd FROM sources WHERE cwd IS NOT NULL').pluck().all();
  }

  /** When the session with `rank` newer ones was updated, if there are that many. Subagents do not count. */
  updatedAtRank(rank: number): number | undefined {
    const times = this.sql<number>(
      'SELECT updatedAt FROM sources WHERE parentId IS NULL AND updatedAt NOT NULL ORDER BY updatedAt DESC LIMIT 1 OFFSET ?',
    );
    return times.pluck().get(rank);
  }

  entryAt(key: string): KeyedEntry[] {
    return this.entriesWhere('key = @key', { key });
  }

  /** From the beginning of time, also the sources that hold no session. */
  entriesSince(time: number): KeyedEntry[] {
    return time === -Infinity
      ? this.entriesWhere('true', {})
      : this.entriesWhere('updatedAt >= @time', { time });
  }

  entriesNamed(id: string): KeyedEntry[] {
    return this.entriesWhere('sessionId = @id OR nativeId = @id', { id });
  }

  entriesAmong(ids: readonly string[], keys: readonly string[]): KeyedEntry[] {
    const lists = { ids: JSON.stringify(ids), keys: JSON.stringify(keys) };
    return this.entriesWhere(`sessionId ${inList('ids')} OR key ${inList('keys')}`, lists);
  }

  /** Those of these sessions and of their subagents. */
  entriesOfFamilies(ids: readonly string[]): KeyedEntry[] {
    return this.entriesWhere(`sessionId ${inList('ids')} OR parentId ${inList('ids')}`, {
      ids: JSON.stringify(ids),
    });
  }

  /** Subagents' passages count, but they are no sessions. */
  size(): Size | undefined {
    const revision = this.revision();
    if (this.counted?.revision !== revision) {
      const size = this.sql<Size>(
        'SELECT count(updatedAt) FILTER (WHERE parentId IS NULL) AS sessions, total(passages) AS passages FROM sources',
      );
      this.counted = { revision, size: size.get() };
    }
    return this.counted?.size;
  }

  /** Takes from the start of `writes` those that it finishes within about `chars` of text. */
  step(writes: IndexWrite[], chars: number): void {
    this.budget = chars;
    this.counted = undefined;
    this.database
      .transaction(() => {
        while (writes[0] && this.budget > 0 && this.write(writes[0])) writes.shift();
      })
      .immediate();
  }

  /**
   * FTS5 only notes that a passage was deleted. Its words leave the file when the segments that hold them are
   * merged, and leave the log when that is emptied. Each step is about as long as writing `chars`.
   */
  *purge(chars: () => number): Generator<void> {
    const changes = (): number => this.sql<number>('SELECT total_changes()').pluck().get() ?? 0;
    const merges = (sign: number): boolean => {
      const before = changes();
      this.sql(`INSERT INTO words (words, rank) VALUES ('merge', CAST(? AS INTEGER))`).run(
        sign * Math.ceil(chars() / PAGE_COST),
      );
      return changes() - before > 1;
    };
    // A source that is removed meanwhile needs a purge of its own.
    const last = this.sql<number>('SELECT max(id) FROM removals').pluck().get();
    // The first round may only finish a merge that had already copied them.
    for (let round = 0; round < 2; round++) for (let sign = -1; merges(sign); sign = 1) yield;
    this.sql('DELETE FROM removals WHERE id <= ?').run(last);
    this.database.pragma('wal_checkpoint(TRUNCATE)');
  }

  /** Stored, since the process that removed a source may end before its purge. */
  needsPurge(): boolean {
    return this.sql('SELECT 1 FROM removals').get() !== undefined;
  }

  wordsBeginning(beginning: string): string[] {
    const words = this.sql<string>('SELECT term FROM vocabulary WHERE term >= ? AND term < ?');
    return words.pluck().all(beginning, `${beginning}{`);
  }

  /** The ids of the passages that match an FTS5 expression. */
  matching(expression: string): number[] {
    return this.sql<number>('SELECT rowid FROM words WHERE words MATCH ?').pluck().all(expression);
  }

  /** The ids of the passages that hold `text` anywhere, in `count` sources from the `first`. It reads them all. */
  containing(text: string, first: number, count: number): number[] {
    const found = this.sql<number>(
      `SELECT id FROM texts WHERE id >= ? AND id < ? AND id % ${SLOTS} < ${TEXT_SLOTS} AND text LIKE ? ESCAPE '\\'`,
    );
    return found.pluck().all(first * SLOTS, (first + count) * SLOTS, `%${text.replace(/[\\%_]/g, '\\$&')}%`);
  }

  lastSource(): number {
    return this.sql<number | null>('SELECT max(id) FROM sources').pluck().get() ?? 0;
  }

  keysOf(sources: readonly number[]): [source: number, key: string][] {
    const keys = this.sql<[number, string]>(
      'SELECT id, key FROM sources WHERE id IN (SELECT value FROM json_each(?))',
    );
    return keys.raw().all(JSON.stringify(sources));
  }

  blocks(ids: readonly number[]): Iterable<StoredBlock> {
    const rows = this.sql<StoredBlock>(`SELECT id, text, rowIds FROM texts WHERE id ${inList('ids')}`);
    return rows.raw().iterate({ ids: JSON.stringify(ids) });
  }

  /** A source's blocks that are not searchable, in order. */
  usageBlocks(key: string): string[] {
    const texts = this.sql<string>(
      `SELECT text FROM sources CROSS JOIN texts ON texts.id >= sources.id * ${SLOTS} + ${TEXT_SLOTS}
       AND texts.id < (sources.id + 1) * ${SLOTS} WHERE key = ? ORDER BY texts.id`,
    );
    return texts.pluck().all(key);
  }

  /** True unless a warning about `subject` still stands. This one then stands `until` that time. */
  claimWarning(subject: string, until: number): boolean {
    const claim = this.sql(
      'INSERT INTO warnings VALUES (?, ?) ON CONFLICT DO UPDATE SET until = excluded.until WHERE until <= ?',
    );
    return claim.run(subject, until, Date.now()).changes > 0;
  }

  private entriesWhere(condition: string, values: object): KeyedEntry[] {
    const rows = this.sql<[string, string | null, string]>(
      `SELECT key, stamp, entry FROM sources WHERE ${condition}`,
    );
    return rows
      .raw()
      .all(values)
      .map(([key, stamp, json]) => {
        const entry = JSON.parse(json) as Entry;
        entry.stamp = stamp;
        return [key, entry];
      });
  }

  /** False when the budget ran out first. The source then counts as unread, should this process end. */
  private write({ key, entry, blocks }: IndexWrite): boolean {
    this.budget -= ROW_COST;
    let source = this.sql<number>('SELECT id FROM sources WHERE key = ?').pluck().get(key);
    if (source === undefined) {
      if (!entry || !blocks) return true;
      source = Number(this.sql(`INSERT INTO sources (key, entry) VALUES (?, '{}')`).run(key).lastInsertRowid);
    }
    const done = entry && !blocks ? true : this.writeBlocks(source * SLOTS, blocks ?? []);
    if (entry) {
      const { session, stamp } = entry;
      this.sql(
        'UPDATE sources SET stamp = ?, sessionId = ?, nativeId = ?, parentId = ?, cwd = ?, updatedAt = ?, passages = ?, entry = ? WHERE id = ?',
      ).run(
        done ? stamp : null,
        ...[session?.id, session?.nativeId, session?.subagent?.parentId, session?.cwd, session?.updatedAt],
        session?.passageCount,
        JSON.stringify({ ...entry, stamp: undefined }),
        source,
      );
    } else if (done) {
      this.sql('DELETE FROM sources WHERE id = ?').run(source);
      this.sql('INSERT INTO removals DEFAULT VALUES').run();
    } else this.sql('UPDATE sources SET stamp = NULL WHERE id = ?').run(source);
    return done;
  }

  /** Compares afresh in each step, since another process may have written in between. */
  private writeBlocks(base: number, blocks: NonNullable<IndexWrite['blocks']>): boolean {
    const digests = this.sql<[number, number]>('SELECT id, digest FROM blocks WHERE id >= ? AND id < ?');
    const stored = new Map(digests.raw().all(base, base + SLOTS));
    const changed = blocks.filter(
      ({ slot, digest }) => stored.get(base + slot) !== digest || !stored.delete(base + slot),
    );
    // What is left in `stored` is gone or changed.
    for (const id of stored.keys()) {
      for (const table of ['blocks', 'texts']) this.sql(`DELETE FROM ${table} WHERE id = ?`).run(id);
      if (id % SLOTS < TEXT_SLOTS) this.sql('DELETE FROM words WHERE rowid = ?').run(BigInt(id));
      if ((this.budget -= ROW_COST * 5) <= 0) return false;
    }
    for (const block of changed) {
      const { slot, digest, text, rowIds } = block;
      const words = 'words' in block ? block.words : wordsToIndex(block);
      const id = BigInt(base + slot);
      this.sql('INSERT INTO blocks (id, digest) VALUES (?, ?)').run(id, digest);
      this.sql('INSERT INTO texts (id, rowIds, text) VALUES (?, ?, CAST(? AS TEXT))').run(id, rowIds, text);
      if (words !== null)
        this.sql('INSERT INTO words (rowid, text) VALUES (?, CAST(? AS TEXT))').run(id, words);
      if ((this.budget -= ROW_COST + text.length) <= 0) return block === changed.at(-1);
    }
    return true;
  }

  private sql<Result>(text: string): Database.Statement<unknown[], Result> {
    const statement = this.statements.get(text) ?? this.database.prepare(text);
    this.statements.set(text, statement);
    return statement as Database.Statement<unknown[], Result>;
  }
}
