import { dataFolder } from '../../../native/os/data-folder.ts';
import type { SessionSummary } from '../../api/model/catalog.ts';
import { causeOf, Refusal } from '../../api/language.ts';
import type { PickleSummary, SessionDetail } from '../../api/model/pickle.ts';
import { tokensOf, type UsageRow } from '../../api/model/usage.ts';
import { PICKY } from '../../api/settings/routing.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import { fromStore } from '../../pickles/stored.ts';
import { detailOf } from '../../pickles/transcript/detail.ts';
import { resolveId } from '../../api/model/ids.ts';
import type { Catalog } from '../../sessions/catalog.ts';
import { sessionId } from '../../agents/kit/describe.ts';
import { CurationTable } from '../../store/curation.ts';
import { sourcesOfCopies } from '../../store/pickles.ts';
import { Store } from '../../store/store.ts';
import { withHostIfAnswering } from '../kit/host-access.ts';
import { withProgress } from '../kit/progress.ts';
import { allPickles, hasStore, keyOf, listed, type ListedSession, withCatalog } from './sessions.ts';

export type ShownSession = ListedSession & SessionDetail & { subagents: SessionSummary[] };
export type PricedSession = ShownSession & { estimate: Pick<UsageRow, 'cost' | 'unpriced'> | null };
type Named = Pick<SessionSummary, 'id' | 'agent' | 'nativeId'>;

/** A prefix must be unique among Pickles and files together: a Pickle may have no file yet, or none any more. */
async function identify(wanted: string, pickles: PickleSummary[], catalog: Catalog): Promise<Named> {
  const begins = ({ id, nativeId }: Omit<Named, 'agent'>): boolean =>
    id.startsWith(wanted) || nativeId.startsWith(wanted);
  if (!wanted || !pickles.some(begins)) return catalog.find(wanted);
  const whole = pickles.filter(({ id, nativeId }) => id === wanted || nativeId === wanted);
  if (whole.length === 1 && whole[0]) return whole[0];

  await withProgress((onProgress) => catalog.catchUp({}, { onProgress }));
  const files = [...catalog.tree().values()]
    // A subagent's id may begin with its parent's.
    .filter(({ parent }) => !parent || !begins(parent.facts))
    .map(({ facts: { id, nativeId }, source: { agent } }) => ({ id, nativeId, agent }));
  const candidates = new Map([...files, ...pickles].filter(begins).map((one) => [keyOf(one), one]));
  return (
    resolveId<Named>(wanted, [...candidates.values()], ({ id, nativeId }) => [id, nativeId]) ??
    catalog.find(wanted)
  );
}

function showPickle(id: string): Promise<PickleSummary & SessionDetail> {
  return withHostIfAnswering(async (host) => {
    if (host) return host.call('show', { id });
    const { storedDetail } = await import('../../pickles/stored-detail.ts');
    const detail = await storedDetail(dataFolder(), placesOfThisProcess(), id);
    if (detail) return detail;
    throw id === PICKY
      ? new Refusal('Nothing has been said to Picky yet.')
      : new Refusal('No session has the id {{id}}.', { id });
  });
}

function segmentOf({
  agent,
  nativeId,
  file,
}: SessionSummary | PickleSummary): SessionDetail['segments'][number] {
  return { agent, nativeId, file };
}

async function showFile(id: string, catalog: Catalog, pickle?: PickleSummary): Promise<ShownSession> {
  const { summary, transcript, subagents, filesChanged } = await catalog.read(id);
  const { status, updatedAt, actionCount } = summary;
  return {
    ...(pickle ? { ...summary, ...pickle, status, updatedAt, actionCount } : listed(summary)),
    ...detailOf(transcript.rows, transcript),
    filesChanged,
    segments: [segmentOf(summary)],
    subagents: subagents.map(listed),
  };
}

function withCuration(session: ShownSession): ShownSession {
  if (!hasStore()) return session;
  const store = new Store(dataFolder());
  try {
    const curation = new CurationTable(store.db);
    const marks = new Map(Object.entries(curation.marks(sessionId(session.agent, session.nativeId))));
    const actions = session.actions.map((action) => ({
      ...action,
      curation: marks.get(action.rowId) ?? null,
    }));
    return { ...session, actions };
  } finally {
    store.close();
  }
}

export async function showSession(wanted: string): Promise<ShownSession> {
  if (wanted === PICKY) return withCuration({ ...(await showPickle(PICKY)), subagents: [] });
  const { pickles } = await allPickles();
  const session = await withCatalog(async (catalog) => {
    const named = await identify(wanted, pickles, catalog);
    const pickle =
      pickles.find((one) => keyOf(one) === keyOf(named)) ??
      pickles.find(({ earlier }) => earlier.map(keyOf).includes(keyOf(named)));
    if (pickle?.driven) return { ...(await showPickle(pickle.id)), subagents: [] };
    return showFile(sessionId(named.agent, named.nativeId), catalog, pickle).catch((error: unknown) => {
      if (!pickle) throw error;
      // The agent may have deleted the file of a Pickle that is still in the dock.
      const messages = [{ id: 'problem', role: 'error' as const, text: causeOf(error) }];
      return { ...pickle, ...detailOf([], null), messages, segments: [segmentOf(pickle)], subagents: [] };
    });
  });
  return withCuration(session);
}

/** At list prices, as on its card. Of several agents, some may record no cost. */
export async function withEstimate(session: ShownSession): Promise<PricedSession> {
  const { cost: recorded, usage, segments } = session;
  const records = fromStore(dataFolder(), ({ pickles }) => pickles.all());
  const sources = records.flatMap((record) => (record.id === session.id ? sourcesOfCopies(record) : []));
  if (sources.length === 0 && (tokensOf(usage) === 0 || (recorded !== null && segments.length === 1)))
    return { ...session, estimate: null };
  const sessions = segments.flatMap(({ agent, nativeId, file }) => (file ? sessionId(agent, nativeId) : []));
  const { cost, unpriced } = await withCatalog((catalog) => catalog.totalOf([...sessions, ...sources]));
  return { ...session, estimate: cost ? { cost, unpriced } : null };
}
