// `pickle explore`: a library of its own, so that it needs no host and has no way to reach a Pickle.
import { dataFolder, makePrivateFolder } from '../../native/os/data-folder.ts';
import { phrase } from '../api/language.ts';
import { methods, type Methods, type Snapshot } from '../api/methods/host.ts';
import type { PickleSummary } from '../api/model/pickle.ts';
import { DEFAULT_SETTINGS } from '../api/settings/defaults.ts';
import { dispatch, type Handlers } from '../api/methods/table.ts';
import { checkpointHandlers } from '../host/handlers/checkpoints.ts';
import { handoffHandlers } from '../host/handlers/handoff.ts';
import type { Library } from '../host/library.ts';
import { placesOfThisProcess } from '../agents/places.ts';
import { sessionHandlers } from '../host/handlers/sessions.ts';
import { taskHandlers } from '../host/handlers/tasks.ts';
import { LiveCatalog } from '../sessions/worker/live-catalog.ts';
import { Store } from '../store/store.ts';
import { ALLOWED_METHODS } from './allowed.ts';
import { type PageServer, type ServerOptions, startPageServer } from './server.ts';

export interface ExplorerOptions extends Omit<ServerOptions, 'call'> {
  /** For their titles. */
  pickles: () => Promise<PickleSummary[]>;
}

type Allowed = Pick<Methods, (typeof ALLOWED_METHODS)[number]>;

function snapshotOf({ store, places, dataFolder }: Library, pickles: PickleSummary[]): Snapshot {
  // The rest is of no use to these pages, and redaction patterns may spell out secrets.
  const { theme, language } = store.settings.all();
  const { platform, home } = places;
  const settings = { ...DEFAULT_SETTINGS, theme, language };
  return {
    seq: 0,
    pickles,
    shared: { settings, language: 'en', login: 'unknown', platform, home, dataFolder },
  };
}

function callerOf(library: Library, pickles: ExplorerOptions['pickles']): ServerOptions['call'] {
  const handlers: Handlers<Allowed, unknown> = {
    ...sessionHandlers(library),
    ...handoffHandlers(library),
    ...checkpointHandlers(library),
    ...taskHandlers(library),
    snapshot: async () => snapshotOf(library, await pickles()),
  };
  return async (name, input) =>
    ALLOWED_METHODS.some((allowed) => allowed === name)
      ? dispatch<Allowed, unknown>(methods, handlers, { name, input }, undefined)
      : { refused: phrase('This works only in the app, not in a browser.') };
}

export async function startExplorer({ pickles, ...where }: ExplorerOptions): Promise<PageServer> {
  const home = { dataFolder: dataFolder(), places: placesOfThisProcess() };
  makePrivateFolder(home.dataFolder);
  const library = { ...home, store: new Store(home.dataFolder), catalog: new LiveCatalog(home) };
  const closeLibrary = async (): Promise<void> => {
    await library.catalog.close();
    library.store.close();
  };
  try {
    const server = await startPageServer({ ...where, call: callerOf(library, pickles) });
    return { ...server, close: () => server.close().then(closeLibrary) };
  } catch (error) {
    await closeLibrary();
    throw error;
  }
}
