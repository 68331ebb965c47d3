// One Pickle in full, for a command that runs with no host.
import { existsSync } from 'node:fs';
import type { Places } from '../agents/agent.ts';
import type { PickleSummary, SessionDetail } from '../api/model/pickle.ts';
import { Followers } from '../sessions/worker/followers.ts';
import { storeFile } from '../store/database.ts';
import { findRecord } from '../store/pickles.ts';
import { Store } from '../store/store.ts';
import { FileSnapshots } from '../workspaces/snapshots/file-snapshots.ts';
import { Pickle } from './pickle.ts';

/** Only a host keeps the books. */
class UnattendedStore extends Store {
  override writeIfPossible(): void {
    // Nothing is written.
  }
}

export async function storedDetail(
  dataFolder: string,
  places: Places,
  id: string,
): Promise<(PickleSummary & SessionDetail) | undefined> {
  if (!existsSync(storeFile(dataFolder))) return undefined;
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
        archiveCopy: () => Promise.resolve(),
        onChange: nothing,
        onSessionsLeft: nothing,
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
