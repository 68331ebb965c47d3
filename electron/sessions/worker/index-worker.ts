// The host's index worker: a catalog and its watcher, off the main thread. LiveCatalog starts it.
import { parentPort, workerData } from 'node:worker_threads';
import { connectThread } from '../../../native/workers/calls.ts';
import { postponeTidying, tidyHeapWhenQuiet } from '../../../native/workers/tidy-heap.ts';
import type { Places } from '../../agents/agent.ts';
import type {
  IndexProgress,
  SearchHit,
  SearchOptions,
  SessionEvent,
  SessionSummary,
} from '../../api/model/catalog.ts';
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

/** A command's question, and where it would look itself. Without a query it is a list. */
export interface Inquiry extends SearchOptions {
  query?: string;
  places: Pick<Places, 'home' | 'env' | 'projects'>;
}

type Public<Class> = Pick<Class, keyof Class>;
export type WorkerMethods = Public<Catalog> & Public<Followers> & typeof own;

const { dataFolder, places, known } = workerData as WorkerStart;

const catalog = new Catalog({ dataFolder, places });
const followers = new Followers(places, catalog, tidyHeapWhenQuiet);
catalog.indexer.borrowFollower = (source) => followers.followerOf(source);
const own = {
  exit: (): void => process.exit(),
  /** Null when the command has to look for itself. */
  async answer({ query, places, ...options }: Inquiry): Promise<SessionSummary[] | SearchHit[] | null> {
    if (!(await watcher.speaksFor(places))) return null;
    for (const project of places.projects) catalog.indexer.lookIn(project);
    return query === undefined ? catalog.list(options) : catalog.search(query, options);
  },
};
const host = connectThread<WorkerEvents>(parentPort, catalog, followers, own);
const watcher: SessionWatcher = new SessionWatcher(catalog, {
  known,
  onEvent(event, announced) {
    postponeTidying();
    void host.session.asEvent(event, announced);
  },
  onProgress: (progress) => void host.progress.asEvent(progress),
  // Ends the worker, and the host starts a sound one.
  onError(error) {
    throw error;
  },
});
export const warmedUp: Promise<unknown> = watcher.ready.then(() => {
  tidyHeapWhenQuiet();
  return host.ready.asEvent();
});
