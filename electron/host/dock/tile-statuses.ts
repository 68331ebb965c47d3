import type { Change } from '../../api/methods/host.ts';
import type { Status } from '../../api/model/session.ts';
import { sessionIdOf } from '../../store/pickles.ts';
import type { Mirror } from './mirror.ts';

/** The status of each session that has a tile. A tile knows what no file says, such as a waiting question. */
export class TileStatuses {
  private readonly tiles = new Map<string, [sessionId: string, status: Status]>();
  private changed: ((sessionId: string) => void) | undefined;

  constructor(mirror: Mirror) {
    mirror.clients.add({
      subscribed: true,
      gone: new AbortController().signal,
      send: (event) => 'seq' in event && this.follow(event),
    });
  }

  get bySession(): Record<string, Status> {
    return Object.fromEntries(this.tiles.values());
  }

  onChange(changed: (sessionId: string) => void): void {
    this.changed = changed;
  }

  private follow(change: Change): void {
    if (change.type === 'shared') return;
    const id = change.type === 'pickle' ? change.pickle.id : change.id;
    const before = this.tiles.get(id);
    if (change.type === 'removed' || change.pickle.archived) this.tiles.delete(id);
    else this.tiles.set(id, [sessionIdOf(change.pickle), change.pickle.status]);
    const after = this.tiles.get(id);
    if (before?.join() !== after?.join())
      for (const tile of [before, after]) if (tile) this.changed?.(tile[0]);
  }
}
