// Pickles as the store has them, for commands that run with no host.
import { existsSync } from 'node:fs';
import type { PickleSummary } from '../api/model/pickle.ts';
import { storeFile } from '../store/database.ts';
import { Store } from '../store/store.ts';
import { paused } from './queue/queue.ts';
import { initialState } from './state/state.ts';
import { summaryOf } from './state/views.ts';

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
