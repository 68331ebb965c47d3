import type { Entry } from './entry.ts';
import { codeOf, type IndexFile, isDamage, openIndex, rebuildIndex, temporaryIndex } from './index-file.ts';
import { IndexStore, type IndexWrite } from './index-store.ts';
import { type Excerpt, excerptOf, type Passage, patternOf } from '../search/passages.ts';

/** Large enough to make commits cheap, small enough that other processes barely wait. */
const BATCH_CHARS = 1_000_000;

export interface TextMatch extends Excerpt {
  rowId: string | null;
}

/** The index as one process sees it: entries in memory, writes in batches, and a fresh start on any fault. */
export class SessionIndex {
  entries = new Map<string, Entry>();
  /** Counts fresh starts. Work that spans one has to be done again. */
  generation = 0;

  private file: IndexFile;
  private store: IndexStore;
  private revision: unknown;
  private unwritten: IndexWrite[] = [];
  private unwrittenChars = 0;
  private rebuilt = false;

  constructor(private readonly path: string) {
    this.file = openIndex(path);
    this.store = new IndexStore(this.file.database);
  }

  /** Takes in what other processes have done, deleting the file included. */
  sync(): void {
    if (this.file.isDetached()) this.restart(() => openIndex(this.path));
    this.flush();
    this.guarded(() => {
      const revision = this.store.revision();
      if (revision !== this.revision) this.entries = this.store.entries();
      this.revision = revision;
    });
  }

  put(key: string, entry: Entry, passages?: readonly Passage[]): void {
    this.entries.set(key, entry);
    this.unwritten.push({ key, entry, passages });
    for (const { text } of passages ?? []) this.unwrittenChars += text.length;
    if (this.unwrittenChars > BATCH_CHARS) this.flush();
  }

  remove(key: string): void {
    this.entries.delete(key);
    this.unwritten.push({ key, entry: null });
  }

  flush(): void {
    const writes = this.unwritten.splice(0);
    this.unwrittenChars = 0;
    if (writes.length) this.guarded(() => this.store.write(writes));
  }

  /** Hands `collect` a function that finds the first match in one source. Undefined after a fault. */
  search<Result>(
    needle: string,
    collect: (matchIn: (key: string) => TextMatch | null) => Result,
  ): Result | undefined {
    this.flush();
    return this.guarded(() =>
      this.store.snapshot(() => {
        const pattern = patternOf(needle);
        const candidates = this.store.candidates(needle);
        return collect((key) => this.firstMatch(candidates.get(key) ?? [], pattern));
      }),
    );
  }

  close(): void {
    this.flush();
    this.file.database.close();
  }

  private firstMatch(passages: readonly number[], pattern: RegExp): TextMatch | null {
    for (const passage of passages) {
      const [text, rowIds] = this.store.passage(passage);
      const found = excerptOf(text, pattern);
      if (!found) continue;
      const { snippet, matches, line } = found;
      return { snippet, matches, rowId: (JSON.parse(rowIds) as string[])[line] ?? null };
    }
    return null;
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
    this.entries = new Map();
    this.revision = undefined;
    this.unwritten = [];
    this.generation++;
  }
}
