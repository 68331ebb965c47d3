import type { AgentId } from '../../../api/model/session.ts';
import { fileSource } from './discovery.ts';
import type { SessionReader, SessionSource } from '../../agent.ts';
import {
  databaseFiles,
  queryDatabase,
  queryOnce,
  queryPatiently,
  type Snapshot,
} from './foreign-database.ts';
import { isSettled, stampOfAll, statOf } from './stamps.ts';

export interface ListedSession {
  id: string;
  stamp: string;
  modifiedAt: number;
}

/** Lists what databases hold. One that has not changed costs a `stat`. */
export class DatabaseListing<Item> {
  private readonly known = new Map<string, { stamp: string | null; items: Item[] | null }>();

  constructor(private readonly query: (snapshot: Snapshot, earlier: Item[]) => Item[]) {}

  /** A database that is busy or broken keeps its last listing; null if it never had one. */
  list(file: string): Item[] | null {
    if (!statOf(file)?.isFile()) return [];
    const earlier = this.known.get(file);
    try {
      const files = databaseFiles(file);
      const stamp = isSettled(files) ? stampOfAll(files) : null;
      if (stamp !== null && earlier?.stamp === stamp) return earlier.items;
      // The first listing has none to fall back on.
      const items = (earlier ? queryOnce : queryPatiently)(file, (snapshot) =>
        this.query(snapshot, earlier?.items ?? []),
      );
      this.known.set(file, { stamp, items });
      return items;
    } catch {
      if (!earlier) this.known.set(file, { stamp: null, items: null });
      return earlier?.items ?? null;
    }
  }

  /** For a reader, which need not see the newest listing. */
  lastListed(file: string): Item[] {
    return this.known.get(file)?.items ?? this.list(file) ?? [];
  }

  /** Stands in for the sessions of a database that could not be listed. Its `key` is its `file`. */
  unlisted(agent: AgentId, file: string): SessionSource[] {
    const source = fileSource(agent, file, [`${file}-wal`]);
    return source ? [{ ...source }] : [];
  }

  /** Reads an `unlisted` source: it waits until the database can be listed, or rejects with the cause. */
  explain(file: string): SessionReader {
    return {
      read: async () => {
        const items = await queryDatabase(file, (snapshot) => this.query(snapshot, []));
        this.known.set(file, { stamp: null, items });
        return null;
      },
    };
  }
}
