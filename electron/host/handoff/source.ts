// Finds what an id stands for: a Pickle, any agent's session, or the snapshot of one whose transcript is gone.
import { makePrivateFolder } from '../../../native/os/data-folder.ts';
import type { Places } from '../../agents/agent.ts';
import { parseComposer } from '../../api/model/draft.ts';
import type { BriefOptions, LostFolder, SessionBrief } from '../../api/model/handoff.ts';
import { Refusal } from '../../api/language.ts';
import { gatherState } from '../../handoff/state/gather.ts';
import { likelyFolders } from '../../handoff/state/moved-project.ts';
import { isLost } from '../../handoff/state/stand-ins.ts';
import { readProject } from '../../handoff/state/project.ts';
import { loadRedactor, type Redact } from '../../handoff/redaction/redact.ts';
import { withCuration, type WorkingState } from '../../handoff/state/working-state.ts';
import { Catalog } from '../../sessions/catalog.ts';
import { CurationTable } from '../../store/curation.ts';
import { currentSegment, findRecord, type PickleRecord, sessionIdOf } from '../../store/pickles.ts';
import { Store } from '../../store/store.ts';
import { type Reading, readPickle, readWithSubagents } from './pickle-reading.ts';

export interface Sources {
  dataFolder: string;
  places: Places;
  store: Store;
  catalog: Catalog;
}

/** What it takes to tell which session an id names. */
export interface SessionNames {
  store: Store;
  catalog: { find(id: string): Promise<{ id: string }> };
}

export interface FoundState {
  state: WorkingState;
  origin: SessionBrief['origin'];
  /** Others than the session's, whose values are as private: where it ran before, and where its project is now. */
  folders?: (string | null)[];
  lost?: LostFolder;
}

export async function withSources<Result>(
  dataFolder: string,
  places: Places,
  use: (sources: Sources) => Result | Promise<Result>,
): Promise<Result> {
  makePrivateFolder(dataFolder);
  const store = new Store(dataFolder);
  let catalog: Catalog | undefined;
  try {
    catalog = new Catalog({ dataFolder, places });
    return await use({ dataFolder, places, store, catalog });
  } finally {
    catalog?.close();
    store.close();
  }
}

export function pickleNamed(store: Store, id: string): PickleRecord | undefined {
  return findRecord(store.pickles.all(), id);
}

function currentSessionId(pickle: PickleRecord): string {
  return sessionIdOf(currentSegment(pickle));
}

/** `onlyMissed` leaves out what a Pickle's current agent has seen already. */
export async function readSession(
  { store, catalog, places }: Sources,
  id: string,
  onlyMissed = false,
): Promise<Reading> {
  const pickle = pickleNamed(store, id);
  return pickle ? readPickle(pickle, catalog, places, onlyMissed) : readWithSubagents(catalog, id);
}

/** The store has the queue whether or not a host runs. A `!!` command is kept from every model. */
function waitingIn(store: Store, session: string): string[] | undefined {
  const pickle = store.pickles.all().find((record) => currentSessionId(record) === session);
  return (
    pickle &&
    store.queue.of(pickle.id).flatMap(({ text, automatic }) => {
      const typed = parseComposer(text.trim());
      return automatic || (typed.kind === 'shell' && typed.hidden) ? [] : text.trim() || '[image]';
    })
  );
}

/** Stands in for a session that could not be read, or else throws why it could not. */
async function snapshotInstead(store: Store, id: string, error: unknown): Promise<WorkingState> {
  // A prefix that fits several sessions must not be settled by which of them has a snapshot.
  if (error instanceof Refusal && error.phrase.values?.ids !== undefined) throw error;
  const { latestSnapshot } = await import('../../checkpoints/snapshots.ts');
  const pickle = pickleNamed(store, id);
  const snapshot = latestSnapshot(store.db, pickle ? currentSessionId(pickle) : id);
  if (!snapshot) throw error;
  return snapshot;
}

/** The catalog's id, under which curation is kept. It needs no transcript: a new Pickle has none yet. */
export async function sessionIdNamed({ store, catalog }: SessionNames, id: string): Promise<string> {
  const pickle = pickleNamed(store, id);
  if (pickle) return currentSessionId(pickle);
  return catalog.find(id).then(
    (session) => session.id,
    async (error: unknown) => (await snapshotInstead(store, id, error)).session.id,
  );
}

export async function findState(
  sources: Sources,
  id: string,
  { onlyMissed = false, projectNow }: { onlyMissed?: boolean; projectNow?: string } = {},
): Promise<FoundState> {
  const { store, places, catalog } = sources;
  let reading: Reading;
  try {
    reading = await readSession(sources, id, onlyMissed);
  } catch (error) {
    const snapshot = await snapshotInstead(store, id, error);
    const project = (await readProject(snapshot.session.cwd, places.env)) ?? snapshot.project;
    const waiting = waitingIn(store, snapshot.session.id);
    const curation = new CurationTable(store.db).of(snapshot.session.id);
    return { state: withCuration({ ...snapshot, project, waiting }, curation), origin: 'snapshot' };
  }
  const pickle = pickleNamed(store, id);
  const session = pickle ? currentSessionId(pickle) : reading.summary.id;
  const curation = new CurationTable(store.db).of(session);
  const { cwd } = reading.summary;
  const gone = projectNow === undefined && cwd && isLost(cwd) ? cwd : undefined;
  const likely = gone ? likelyFolders(gone, reading.transcript.rows, catalog.indexer.places) : undefined;
  return {
    state: await gatherState({
      ...reading,
      curation,
      // Its own agent is about to be sent those.
      waiting: onlyMissed ? undefined : waitingIn(store, session),
      projectNow: projectNow ?? likely?.folders[0],
      env: places.env,
    }),
    origin: 'transcript',
    folders: [...(reading.folders ?? []), ...(likely?.folders ?? [])],
    lost: gone ? { folder: gone, standIn: likely?.standIn } : undefined,
  };
}

export function redactorOf({ store }: Sources, { state, folders = [] }: FoundState): Promise<Redact> {
  return loadRedactor(store.settings.all().redactPatterns, state.session.cwd, ...folders);
}

export async function briefOf(
  sources: Sources,
  found: FoundState,
  options: BriefOptions,
): Promise<SessionBrief> {
  const [redact, { buildBrief }] = await Promise.all([
    redactorOf(sources, found),
    import('../../handoff/brief/brief.ts'),
  ]);
  const { state, origin, lost } = found;
  const { id, agent, title, cwd } = state.session;
  return {
    ...buildBrief(state, options, redact),
    session: { id: pickleNamed(sources.store, id)?.id ?? id, agent, title: title && redact(title), cwd },
    origin,
    lost,
  };
}
