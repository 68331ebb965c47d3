// Pickles as the store has them, for commands that run with no host.
import { existsSync } from 'node:fs';
import type { Places } from '../agents/agent.ts';
import type { PickleSummary, SessionDetail } from '../api/model/pickle.ts';
import { storeFile } from '../store/database.ts';
import { findRecord } from '../store/pickles.ts';
import { Store } from '../store/store.ts';
import { paused } from './queue/queue.ts';
import { initialState } from './state/state.ts';
import { summaryOf } from './state/views.ts';

/** Only a host keeps the books. */
class UnattendedStore extends Store {
  override writeIfPossible(): void {
    // Nothing is written.
  }
}

export function storedSummaries(dataFolder: string): PickleSummary[] {
  if (!existsSync(storeFile(dataFolder))) return [];
  const store = new Store(dataFolder);
  try {
    return store.pickles
      .all()
      .map((record) => summaryOf(initialState(record, paused(store.queue.of(record.id), 'interrupted'))));
  } finally {
    store.close();
  }
}

export async function storedDetail(
  dataFolder: string,
  places: Places,
  id: string,
): Promise<(PickleSummary & SessionDetail) | undefined> {
  if (!existsSync(storeFile(dataFolder))) return undefined;
  const [{ Pickle }, { Followers }, { FileSnapshots }] = await Promise.all([
    import('./pickle.ts'),
    import('../sessions/worker/followers.ts'),
    import('../workspaces/snapshots/file-snapshots.ts'),
  ]);
  const store = new UnattendedStore(dataFolder);
  const nothing = (): void => undefined;
  try {
    const record = findRecord(store.pickles.all(), id);
    if (!record) return undefined;
    const pickle = new Pickle(record, {
      ...{
        store,
        places,
        sessions: new Followers(places),
        files: new FileSnapshots({ dataFolder, ...places }),
      },
      ...{
        idleMs: 0,
        briefOf: () => Promise.resolve(''),
        onChange: nothing,
        onAlert: nothing,
        onLoginMissing: nothing,
        onRest: nothing,
      },
    });
    await pickle.readOnce();
    return pickle.detail();
  } finally {
    store.close();
  }
}
