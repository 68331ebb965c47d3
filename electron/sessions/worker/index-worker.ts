// The host's index worker: a catalog and its watcher, off the main thread. LiveCatalog starts it.
import { parentPort, workerData } from 'node:worker_threads';
import { connectThread } from '../../../native/workers/calls.ts';
import type { Places } from '../../agents/agent.ts';
import type { IndexProgress, SessionEvent } from '../../api/model/catalog.ts';
import { Catalog } from '../catalog.ts';
import type { Announced } from '../watch/announcer.ts';
import { SessionWatcher } from '../watch/watcher.ts';
import { Followers } from './followers.ts';

export interface WorkerStart {
  dataFolder: string;
  places: Places;
  known: Map<string, Announced>;
}

/** What the worker tells the host. */
export interface WorkerEvents {
  session(event: SessionEvent, announced?: Announced): void;
  progress(progress: IndexProgress): void;
  ready(): void;
}

type Public<Class> = Pick<Class, keyof Class>;
export type WorkerMethods = Public<Catalog> & Public<Followers> & { exit(): void };

const { dataFolder, places, known } = workerData as WorkerStart;

const catalog = new Catalog({ dataFolder, places });
const host = connectThread<WorkerEvents>(parentPort, catalog, new Followers(places, catalog), {
  exit: () => process.exit(),
});
const watcher = new SessionWatcher(catalog, {
  known,
  onEvent: (event, announced) => void host.session.asEvent(event, announced),
  onProgress: (progress) => void host.progress.asEvent(progress),
  // Ends the worker, and the host starts a sound one.
  onError(error) {
    throw error;
  },
});
void watcher.ready.then(() => host.ready.asEvent());
