// Agents' sessions with what we know of them as Pickles, whether or not a host is running.
import { existsSync } from 'node:fs';
import { dataFolder } from '../../../native/os/data-folder.ts';
import type {
  IndexProgress,
  SearchHit,
  SearchOptions,
  SessionFilter,
  SessionSummary,
} from '../../api/model/catalog.ts';
import { causeOf } from '../../api/language.ts';
import type { PickleSummary } from '../../api/model/pickle.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import type { Catalog } from '../../sessions/catalog.ts';
import type { HostClient } from '../../host/transport/socket-client.ts';
import { projectTest } from '../../sessions/project-filter.ts';
import { givenTitles } from '../../sessions/search/titles.ts';
import { storeFile } from '../../store/database.ts';
import { withHostIfAnswering } from '../kit/host-access.ts';
import { warn } from '../kit/output.ts';
import { withProgress } from '../kit/progress.ts';

export type Listed<Session> = Session & { title: string; archived: boolean };
export type ListedSession = Listed<SessionSummary> | PickleSummary;

/** Scripts get a title that is always text. */
export function listed<Session extends SessionSummary>(session: Session): Listed<Session> {
  return { ...session, title: session.title ?? 'Untitled session', archived: false };
}

/** The same for a Pickle and for its file, whose ids may differ. */
export function keyOf({ agent, nativeId }: Pick<SessionSummary, 'agent' | 'nativeId'>): string {
  return `${agent} ${nativeId}`;
}

/** A Pickle that has moved on keeps the id of the session that it began as, which then goes by its agent's id. */
function withOwnId<Session extends SessionSummary>(
  session: Session,
  pickles: readonly PickleSummary[],
): Session {
  const isTaken = pickles.some((pickle) => pickle.id === session.id && keyOf(pickle) !== keyOf(session));
  return isTaken ? { ...session, id: session.nativeId } : session;
}

export function hasStore(): boolean {
  return existsSync(storeFile(dataFolder()));
}

export async function withCatalog<Result>(use: (catalog: Catalog) => Promise<Result>): Promise<Result> {
  const { Catalog } = await import('../../sessions/catalog.ts');
  const catalog = new Catalog({ dataFolder: dataFolder(), places: placesOfThisProcess() });
  try {
    return await use(catalog);
  } finally {
    catalog.close();
  }
}

export async function allPickles(): Promise<{ pickles: PickleSummary[]; live: boolean }> {
  if (!hasStore()) return { pickles: [], live: false };
  return withHostIfAnswering(async (host) => {
    if (host) return { pickles: (await host.call('snapshot', {})).pickles, live: true };
    const { storedSummaries } = await import('../../pickles/stored.ts');
    try {
      return { pickles: storedSummaries(dataFolder()), live: false };
    } catch (error) {
      // The agents' own files can still be read.
      warn(causeOf(error));
      return { pickles: [], live: false };
    }
  });
}

/** From the host if one is `live` and would find the same, since it has everything in memory. */
async function lookUp<Found extends SessionSummary>(
  live: boolean,
  question: SearchOptions & { query?: string },
  look: (catalog: Catalog, report: (progress: IndexProgress) => void) => Promise<Found[]>,
): Promise<Found[]> {
  const ask = async (host: HostClient | null): Promise<unknown> =>
    host?.call('sessionsFor', { ...question, places: placesOfThisProcess() });
  // One that is quitting refuses.
  const answer = live ? ((await withHostIfAnswering(ask).catch(() => null)) as Found[] | null) : null;
  return answer ?? withCatalog((catalog) => withProgress((report) => look(catalog, report)));
}

function merged(file: SessionSummary | undefined, pickle: PickleSummary, live: boolean): PickleSummary {
  if (!file || live) return { ...file, ...pickle };
  // With no host, the file may have moved on since the Pickle last saw it.
  const newer = file.updatedAt > pickle.updatedAt && pickle.status !== 'interrupted';
  const status = newer || !pickle.driven ? file.status : pickle.status;
  return { ...file, ...pickle, updatedAt: file.updatedAt, actionCount: file.actionCount, status };
}

export async function listSessions(
  filter: Omit<SessionFilter, 'status'> & { archived?: boolean },
): Promise<ListedSession[]> {
  const { agent, project, limit, archived = false } = filter;
  const { pickles, live } = await allPickles();
  const hidden = pickles.reduce((sum, pickle) => sum + Number(pickle.archived) + pickle.earlier.length, 0);
  const wanted = { agent, project, limit: limit && limit + hidden };
  const found = archived ? [] : await lookUp(live, wanted, (catalog, report) => catalog.list(wanted, report));

  const files = new Map(found.map((session) => [keyOf(session), session]));
  const sessions = new Map<string, ListedSession>(
    found.map((session) => [keyOf(session), listed(withOwnId(session, pickles))]),
  );
  const inProject = projectTest(project);
  for (const earlier of pickles.flatMap((pickle) => pickle.earlier)) sessions.delete(keyOf(earlier));
  for (const pickle of pickles) {
    // Picky is always there, but is no session until someone has spoken to it.
    if (pickle.role === 'main' && pickle.file === null && pickle.queued === 0) continue;
    if (inProject(pickle.agent, pickle.cwd) && (agent ?? pickle.agent) === pickle.agent)
      sessions.set(keyOf(pickle), merged(files.get(keyOf(pickle)), pickle, live));
    else if (pickle.archived) sessions.delete(keyOf(pickle));
  }
  return [...sessions.values()]
    .filter((session) => session.archived === archived)
    .sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt))
    .slice(0, limit);
}

export type FoundSession = ListedSession & Pick<SearchHit, 'snippet' | 'matches' | 'rowId' | 'subagentId'>;

/** Archived Pickles are found too. */
export async function searchSessions(query: string, filter: SessionFilter): Promise<FoundSession[]> {
  const { pickles, live } = await allPickles();
  const options = { ...filter, titles: givenTitles(pickles) };
  const hits = await lookUp(live, { ...options, query }, (catalog, report) =>
    catalog.search(query, options, report),
  );
  const byKey = new Map([
    ...pickles.flatMap((pickle) => pickle.earlier.map((earlier) => [keyOf(earlier), pickle] as const)),
    ...pickles.map((pickle) => [keyOf(pickle), pickle] as const),
  ]);
  const found = hits.map((hit) => {
    const pickle = byKey.get(keyOf(hit));
    if (!pickle) return listed(withOwnId(hit, pickles));
    return { ...hit, ...merged(keyOf(hit) === keyOf(pickle) ? hit : undefined, pickle, live) };
  });
  // A Pickle counts once, by the best of its sessions.
  const seen = new Set<string>();
  return found.filter(({ id }) => !seen.has(id) && seen.add(id));
}
