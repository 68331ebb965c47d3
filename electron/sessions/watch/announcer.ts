// Compares the catalog with what listeners were last told, and tells them the difference.
import type { SessionEvent } from '../../api/model/catalog.ts';
import type { Status } from '../../api/model/session.ts';
import type { Catalog } from '../catalog.ts';
import { familyOf, isListed, type SessionNode } from '../index/session-tree.ts';
import { isActive } from '../status/status.ts';

/** What listeners know of one session. Plain data, so that it can outlive a worker. */
export interface Announced {
  key: string;
  stamps: string;
  status: Status;
}

export type Announce = (event: SessionEvent, announced?: Announced) => void;

export class Announcer {
  /** The sessions that are running or waiting. */
  readonly active = new Map<string, SessionNode>();
  /** Sessions last written before this time are history. */
  historyUntil = -Infinity;
  private compared: { tree: unknown; historyUntil: number } | undefined;
  private turn: Promise<void> = Promise.resolve();

  constructor(
    private readonly catalog: Catalog,
    private readonly announce: Announce,
    private readonly known: Map<string, Announced>,
  ) {}

  /** After files were read. */
  everything(): Promise<void> {
    return this.inTurn(() => {
      const { indexer } = this.catalog;
      const tree = this.catalog.tree();
      if (this.compared?.tree === tree && this.compared.historyUntil === this.historyUntil)
        return Promise.resolve();
      this.compared = { tree, historyUntil: this.historyUntil };
      for (const [id, { key }] of this.known) {
        const source = indexer.sources.get(key);
        const node = tree.get(id);
        // One that only awaits reading, as after the index was deleted, is still there.
        if ((node && isListed(node)) || (source && indexer.isStale(source))) continue;
        this.known.delete(id);
        this.active.delete(id);
        this.announce({ kind: 'vanished', id });
      }
      return this.compare([...tree.values()].filter(isListed));
    });
  }

  /** Processes exit and writes grow old without any file changing. */
  statuses(): Promise<void> {
    return this.inTurn(() => this.compare([...this.active.values()]));
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    return (this.turn = this.turn.then(work, work));
  }

  private async compare(nodes: readonly SessionNode[]): Promise<void> {
    const { indexer, statuses } = this.catalog;
    const summarize = statuses.round();
    for (const node of nodes) {
      const { key, facts, source } = node;
      const before = this.known.get(facts.id);
      const family = familyOf(node);
      const stamps = family.map(({ stamp }) => stamp).join();
      if (before?.stamps === stamps && !isActive(before.status)) continue;
      const untouched = family.every((member) => member.source.modifiedAt < this.historyUntil);
      // What an earlier run indexed is out of date, and correcting it would look like news.
      if (!before && source.modifiedAt < this.historyUntil && indexer.isStale(source)) continue;

      const session = await summarize(node);
      if (isActive(session.status)) this.active.set(facts.id, node);
      else this.active.delete(facts.id);
      if (before?.stamps === stamps && before.status === session.status) continue;
      const announced = { key, stamps, status: session.status };
      this.known.set(facts.id, announced);
      const editedFiles = [...new Set(family.flatMap((member) => member.facts.editedFiles))];
      const history = untouched && (before?.status ?? session.status) === session.status;
      this.announce({ kind: before ? 'changed' : 'appeared', session, editedFiles, history }, announced);
    }
  }
}
