// The index's entries in memory. A list or a handoff needs few of them, so each is loaded when it is first wanted.
import type { Entry } from './entry.ts';
import type { IndexStore } from './index-store.ts';

type Read = <Result>(query: (store: IndexStore) => Result) => Result | undefined;

let clock = 0;

export class EntryCache {
  /** Rises whenever an entry is loaded, set or deleted, and from one cache to the next. */
  version = ++clock;

  private readonly loaded = new Map<string, Entry>();
  private readonly deleted = new Set<string>();
  /** The sessions whose copies, parent and subagents are loaded. */
  private readonly joined = new Set<string>();
  private allStamps: Map<string, string | null> | undefined;

  constructor(private readonly read: Read) {}

  get isComplete(): boolean {
    return this.loaded.size === this.allStamps?.size;
  }

  /** Of every source that the index has. Reading one session does without them. */
  stamps(): ReadonlyMap<string, string | null> {
    if (this.allStamps) return this.allStamps;
    const stamps = this.read((store) => store.stamps()) ?? new Map<string, string | null>();
    for (const key of this.deleted) stamps.delete(key);
    for (const [key, { stamp }] of this.loaded) stamps.set(key, stamp);
    return (this.allStamps = stamps);
  }

  stampOf(key: string): string | null | undefined {
    return this.allStamps ? this.allStamps.get(key) : this.get(key)?.stamp;
  }

  get(key: string): Entry | undefined {
    if (this.isUnloaded(key)) this.load((store) => store.entryAt(key));
    return this.loaded.get(key);
  }

  set(key: string, entry: Entry): void {
    this.allStamps?.set(key, entry.stamp);
    this.loaded.set(key, entry);
    this.version = ++clock;
  }

  delete(key: string): void {
    if (this.allStamps) this.allStamps.delete(key);
    else this.deleted.add(key);
    this.loaded.delete(key);
    this.version = ++clock;
  }

  all(): ReadonlyMap<string, Entry> {
    this.stamps();
    this.load((store) => store.entriesSince(-Infinity));
    return this.loaded;
  }

  /** Loads about `count` sessions besides subagents. Every one that was updated at the returned time or later is among them. */
  loadNewest(count: number): number {
    const since = this.isComplete ? undefined : this.read((store) => store.updatedAtRank(count));
    this.load((store) => store.entriesSince(since ?? -Infinity));
    return since ?? -Infinity;
  }

  /** Loads the sessions with these ids, and the sources with these keys. */
  loadAny(ids: readonly string[], keys: readonly string[]): void {
    this.load((store) => store.entriesAmong(ids, keys));
  }

  /** By our id or the agent's own. */
  named(id: string): Entry[] {
    this.load((store) => store.entriesNamed(id));
    return [...this.loaded.values()].filter(({ session }) => session?.id === id || session?.nativeId === id);
  }

  /** Those loaded so far, with all that decides their place in the tree of sessions. */
  families(): ReadonlyMap<string, Entry> {
    while (!this.isComplete) {
      const ids = [...this.loaded.values()]
        .flatMap(({ session }) => (session ? [session.id, session.subagent?.parentId ?? session.id] : []))
        .filter((id) => !this.joined.has(id));
      if (ids.length === 0) break;
      for (const id of ids) this.joined.add(id);
      this.load((store) => store.entriesOfFamilies(ids));
    }
    return this.loaded;
  }

  /** What is in memory is newer than what is stored. */
  private load(query: (store: IndexStore) => [key: string, entry: Entry][]): void {
    if (this.isComplete) return;
    for (const [key, entry] of this.read(query) ?? []) if (this.isUnloaded(key)) this.set(key, entry);
  }

  private isUnloaded(key: string): boolean {
    return !this.loaded.has(key) && (this.allStamps?.has(key) ?? !this.deleted.has(key));
  }
}
