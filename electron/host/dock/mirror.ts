import type { Change, HostEvent, Shared, Snapshot } from '../../api/methods/host.ts';
import type { PickleSummary } from '../../api/model/pickle.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import type { CardFeed } from './card-feed.ts';

/** Streamed text reaches a card at most this often. */
const BATCH_MS = 25;
/** After a lull this many batches do not wait, since one write brings a summary and then its rows. */
const BURST = 3;

/** One window, or one connection from the CLI. */
export interface Client {
  send(event: HostEvent): void;
  subscribed?: boolean;
  feed?: CardFeed;
  /** Aborted when it goes away. */
  gone: AbortSignal;
}

/** What clients know of the host: a snapshot, then numbered changes. */
export class Mirror {
  readonly clients = new Set<Client>();
  private readonly summaries = new Map<string, PickleSummary>();
  private readonly dirty = new Set<string>();
  private seq = 0;
  /** When the batches so far would have been over at their steady pace. */
  private pacedUntil = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly pickleWith: (id: string) => Pickle | undefined,
    private readonly shared: () => Shared,
  ) {}

  snapshot(): Snapshot {
    this.flush();
    return { seq: this.seq, pickles: [...this.summaries.values()], shared: this.shared() };
  }

  isFollowed(id: string): boolean {
    return [...this.clients].some(({ feed }) => feed?.id === id);
  }

  pickleChanged(id: string): void {
    this.dirty.add(id);
    const wait = this.pacedUntil - (BURST - 1) * BATCH_MS - performance.now();
    this.timer ??= setTimeout(() => this.sendBatch(), Math.max(0, wait));
  }

  sharedChanged(): void {
    this.publish({ type: 'shared', shared: this.shared() });
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const ids = [...this.dirty];
    this.dirty.clear();
    for (const id of ids) {
      const pickle = this.pickleWith(id);
      if (!pickle) {
        if (this.summaries.delete(id)) this.publish({ type: 'removed', id });
        continue;
      }
      for (const { feed } of this.clients) if (feed?.id === id) feed.update(pickle);
      const summary = pickle.summary();
      if (JSON.stringify(summary) === JSON.stringify(this.summaries.get(id))) continue;
      this.summaries.set(id, summary);
      this.publish({ type: 'pickle', pickle: summary });
    }
  }

  private sendBatch(): void {
    this.pacedUntil = Math.max(this.pacedUntil, performance.now()) + BATCH_MS;
    this.flush();
  }

  private publish(change: Change): void {
    const event = { ...change, seq: ++this.seq };
    for (const client of this.clients) if (client.subscribed) client.send(event);
  }
}
