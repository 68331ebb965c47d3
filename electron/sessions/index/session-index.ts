import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Entry } from './entry.ts';
import { EntryCache } from './entry-cache.ts';
import { codeOf, type IndexFile, isDamage, openIndex, rebuildIndex, temporaryIndex } from './index-file.ts';
import { IndexStore, type IndexWrite } from './index-store.ts';

/** The text in one transaction. Larger steps cost less in all, but hold up the thread and other processes. */
const STEP_CHARS = { short: 120_000, long: 5_000_000 };

function charsOf({ blocks = [] }: IndexWrite): number {
  return blocks.reduce((chars, { text }) => chars + text.length, 0);
}

function noEntries(): EntryCache {
  return new EntryCache(() => undefined);
}

/** The index as one process sees it: entries in memory, writes in batches, and a fresh start on any fault. */
export class SessionIndex {
  /** Replaced by `sync` and by a fresh start. */
  entries = noEntries();
  /** Counts fresh starts. Work that spans one has to be done again. */
  generation = 0;
  /** `short` for a thread that has others to answer. */
  steps: keyof typeof STEP_CHARS = 'long';

  private file: IndexFile;
  private store: IndexStore;
  private revision: unknown;
  private unwritten: IndexWrite[] = [];
  private unwrittenChars = 0;
  private purging: Promise<void> | undefined;
  private resting: Promise<void> | undefined;
  private purge: Generator<void> | undefined;
  private rebuilt = false;

  constructor(private readonly path: string) {
    this.file = openIndex(path);
    this.store = new IndexStore(this.file.database);
  }

  /** Takes in what other processes have done, deleting the file included. */
  sync(): void {
    if (this.file.isDetached()) this.restart(() => openIndex(this.path));
    const revision = this.read((store) => store.revision());
    if (revision === this.revision) return;
    this.revision = revision;
    this.entries = new EntryCache((query) => this.read(query));
    for (const { key, entry } of this.unwritten) {
      if (entry) this.entries.set(key, entry);
      else this.entries.delete(key);
    }
  }

  /** The working folders of all sessions. */
  folders(): string[] {
    const stored = this.read((store) => store.folders()) ?? [];
    return stored.concat(this.unwritten.flatMap(({ entry }) => entry?.session?.cwd ?? []));
  }

  put(key: string, entry: Entry, blocks?: IndexWrite['blocks']): void {
    this.entries.set(key, entry);
    this.unwritten.push({ key, entry, blocks });
    this.unwrittenChars += charsOf({ key, entry, blocks });
  }

  remove(key: string): void {
    this.entries.delete(key);
    this.unwritten.push({ key, entry: null });
  }

  /** For whoever puts much: writes while there is enough for a step. */
  async keepUp(): Promise<void> {
    await this.writeWhile(() => this.unwrittenChars >= STEP_CHARS[this.steps]);
  }

  /** Writes what has been put so far. */
  flush(): Promise<void> {
    const last = this.unwritten.at(-1);
    return this.writeWhile(() => last !== undefined && this.unwritten.includes(last));
  }

  /** Takes the words of removed sources out of the files. Nothing but the end of the process waits for it. */
  purgeSoon(): void {
    this.purging ??= (async () => {
      do await nextTurn();
      while (this.purgeStep());
      this.purging = undefined;
    })();
  }

  /** Undefined after a fault. */
  read<Result>(query: (store: IndexStore) => Result): Result | undefined {
    return this.file.database.open ? this.guarded(() => query(this.store)) : undefined;
  }

  close(): void {
    this.steps = 'long';
    while (this.step() || this.purgeStep());
    this.file.database.close();
  }

  /** However many callers wait, other work gets a turn between two steps. */
  private async writeWhile(needed: () => boolean): Promise<void> {
    while (needed() && this.file.database.open) {
      if (this.resting) await this.resting;
      else if (this.step()) this.resting = nextTurn().then(() => (this.resting = undefined));
    }
  }

  /** False when there was nothing to do. */
  private step(): boolean {
    if (this.unwritten.length === 0 || !this.file.database.open) return false;
    this.guarded(() => this.store.step(this.unwritten, STEP_CHARS[this.steps]));
    this.unwrittenChars = this.unwritten.reduce((chars, write) => chars + charsOf(write), 0);
    return true;
  }

  private purgeStep(): boolean {
    const worked = this.read((store) => {
      if (!this.purge && !store.needsPurge()) return false;
      this.purge ??= store.purge(() => STEP_CHARS[this.steps]);
      if (this.purge.next().done) this.purge = undefined;
      return true;
    });
    return worked ?? false;
  }

  private guarded<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      const ours = isDamage(error) || codeOf(error).startsWith('SQLITE_');
      if (!ours || this.file.database.memory) throw error;
      // A disk that damages the index twice is not trusted again.
      const rebuild = isDamage(error) && !this.rebuilt;
      this.rebuilt ||= rebuild;
      if (this.file.isDetached()) this.restart(() => openIndex(this.path));
      else this.restart(rebuild ? () => rebuildIndex(this.path) : temporaryIndex);
      return undefined;
    }
  }

  private restart(open: () => IndexFile): void {
    this.file.database.close();
    this.file = open();
    this.store = new IndexStore(this.file.database);
    this.entries = noEntries();
    this.revision = undefined;
    this.unwritten = [];
    this.unwrittenChars = 0;
    this.purge = undefined;
    this.generation++;
  }
}
