// The host's index worker: a catalog and its watcher, off the main thread. LiveCatalog starts it.
import { parentPort, workerData } from 'node:worker_threads';
import { causeOf, Refusal } from '../../api/language.ts';
import { Catalog } from '../catalog.ts';
import { Followers } from './followers.ts';
import { SessionWatcher } from '../watch/watcher.ts';
import type { WorkerCall, WorkerMessage, WorkerMethods, WorkerStart } from './worker-protocol.ts';

const { dataFolder, places, known } = workerData as WorkerStart;

function post(message: WorkerMessage): void {
  parentPort?.postMessage(message);
}

const catalog = new Catalog({ dataFolder, places });
const followers = new Followers(catalog);
const methods: WorkerMethods = Object.assign(catalog, {
  follow: (id: string) => followers.follow(id),
  unfollow: (id: string) => followers.unfollow(id),
});
const watcher = new SessionWatcher(catalog, {
  known,
  onEvent: (event, announced) => post({ type: 'session', event, announced }),
  onProgress: (progress) => post({ type: 'progress', progress }),
  // Ends the worker, and the host starts a sound one.
  onError(error) {
    throw error;
  },
});
void watcher.ready.then(() => post({ type: 'ready' }));

parentPort?.on('message', (message: WorkerCall | 'exit') => {
  if (message === 'exit') process.exit();
  const { id, method, args } = message;
  (methods[method] as (...args: unknown[]) => Promise<unknown>)(...args).then(
    (value) => post({ type: 'result', id, value }),
    (error: unknown) =>
      post(
        error instanceof Refusal
          ? { type: 'refusal', id, phrase: error.phrase }
          : { type: 'failure', id, cause: causeOf(error) },
      ),
  );
});
