// Pickles as the store has them, for commands that run with no host.
import { existsSync } from 'node:fs';
import type { Places } from '../agents/agent.ts';
import { FileSnapshots } from '../workspaces/snapshots/file-snapshots.ts';
import { storeFile } from '../store/database.ts';
import { Store } from '../store/store.ts';
import { Follower } from './follower.ts';
import { PickleState } from './state.ts';

/** Only a host keeps the books. */
class UnattendedStore extends Store {
  override remember(): void {
    // Nothing is written.
  }
}

export async function withStoredPickles<Result>(
  dataFolder: string,
  places: Places,
  use: (pickles: PickleState[]) => Result | Promise<Result>,
): Promise<Result> {
  if (!existsSync(storeFile(dataFolder))) return use([]);
  const store = new UnattendedStore(dataFolder);
  const nothing = (): void => undefined;
  const around = {
    store,
    places,
    files: new FileSnapshots({ dataFolder, ...places }),
    piIdleMs: 0,
    changed: nothing,
    alert: nothing,
    loginMissing: nothing,
    rested: nothing,
  };
  try {
    const pickles = store.pickles.all().map((record) => new PickleState(record, around));
    for (const state of pickles) state.pauseQueue('interrupted');
    return await use(pickles);
  } finally {
    store.close();
  }
}

export async function readOnce(state: PickleState): Promise<void> {
  await new Follower(state, { current: null, stale: false }, null).absorb();
  state.concludeUnfinishedWork();
}
