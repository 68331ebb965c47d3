import type { SessionSource } from '../../agents/agent.ts';
import type { Transcript } from '../../api/model/session.ts';
import { SerialQueue } from '../../base/timing.ts';
import { Follower } from '../follower.ts';
import { entryKey } from '../index/entry.ts';
import type { Indexer } from '../index/indexer.ts';

const MAX_KEPT = 2;
const KEPT_MS = 10 * 60_000;

interface Open {
  follower: Follower;
  queue: SerialQueue;
  last?: { stamp: string; transcript: Transcript | null };
  expiry?: NodeJS.Timeout;
}

/** Follows the sessions on view, so that paging through one costs no reading and its growth only the new bytes. */
export class OpenSessions {
  /** The most recently used is last. */
  private readonly open = new Map<string, Open>();

  constructor(private readonly indexer: Indexer) {}

  transcript(source: SessionSource): Promise<Transcript | null> {
    const key = entryKey(source);
    const open = this.open.get(key) ?? {
      follower: new Follower(this.indexer.agent(source.agent), source, this.indexer.givenPlaces),
      queue: new SerialQueue(),
    };
    this.drop(key);
    this.open.set(key, open);
    open.expiry = setTimeout(() => this.drop(key), KEPT_MS).unref();
    for (const oldest of [...this.open.keys()].slice(0, -MAX_KEPT)) this.drop(oldest);
    return open.queue.run(async () => {
      if (open.last?.stamp !== source.stamp)
        open.last = { stamp: source.stamp, transcript: (await open.follower.read())?.transcript ?? null };
      return open.last.transcript;
    });
  }

  private drop(key: string): void {
    clearTimeout(this.open.get(key)?.expiry);
    this.open.delete(key);
  }
}
