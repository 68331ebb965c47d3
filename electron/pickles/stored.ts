// Pickles as the store has them, for commands that run with no host.
import { existsSync } from 'node:fs';
import type { PickleSummary } from '../api/model/pickle.ts';
import { storeFile } from '../store/database.ts';
import { Store } from '../store/store.ts';
import { paused } from './queue/queue.ts';
import { initialState } from './state/state.ts';
import { summaryOf } from './state/views.ts';

/** Where there is no store yet, none is made. */
export function fromStore<Item>(dataFolder: string, read: (store: Store) => Item[]): Item[] {
  if (!existsSync(storeFile(dataFolder))) return [];
  const store = new Store(dataFolder);
  try {
    return read(store);
  } finally {
    store.close();
  }
}

export function storedSummaries(dataFolder: string): PickleSummary[] {
  return fromStore(dataFolder, ({ pickles, queue }) =>
    pickles
      .all()
      .map((record) => summaryOf(initialState(record, paused(queue.of(record.id), 'interrupted')))),
  );
}
