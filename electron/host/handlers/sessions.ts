import type { SessionMethods } from '../../api/methods/sessions.ts';
import type { Handlers } from '../../api/methods/table.ts';
import type { SessionSummary } from '../../api/model/catalog.ts';
import type { TileStatuses } from '../dock/tile-statuses.ts';
import type { Library } from '../library.ts';
import { SessionChanges } from '../sessions/session-changes.ts';
import { givenTitles } from '../../sessions/search/titles.ts';

export function sessionHandlers(
  { catalog, store }: Library,
  tiles?: TileStatuses,
): Handlers<SessionMethods, unknown> {
  const changes = new SessionChanges(catalog);
  tiles?.onChange((id) => changes.note(id));
  const asOnTile = <Session extends SessionSummary>(session: Session): Session => ({
    ...session,
    status: tiles?.bySession[session.id] ?? session.status,
  });
  const titles = (): Record<string, string> =>
    givenTitles(
      store.pickles
        .all()
        .flatMap(({ segments, title }) => segments.slice(-1).map((last) => ({ ...last, title }))),
    );
  return {
    sessions: (filter) => catalog.list(filter),
    sessionsFor: (inquiry) => catalog.answer(inquiry),
    browseSessions: async ({ query, limit, ...rest }) => {
      const filter = { ...rest, limit: limit + 1, statuses: tiles?.bySession };
      const found = await (query.trim()
        ? catalog.searchIndexed(query, { ...filter, titles: titles() })
        : catalog.listIndexed(filter));
      return {
        sessions: found.slice(0, limit).map(asOnTile),
        more: found.length > limit,
        projects: changes.projects(),
      };
    },
    sessionNews: ({ after }) => changes.news(after),
    // Some agents leave empty files in normal use.
    unreadableSessions: async () => (await catalog.unreadable()).filter(({ reason }) => reason === 'error'),
    sessionOverview: async ({ id }) => {
      const overview = await catalog.view(id, 'overview');
      return { ...overview, summary: asOnTile(overview.summary) };
    },
    sessionTimeline: ({ id }) => catalog.view(id, 'timeline'),
    sessionRows: ({ id, ...page }) => catalog.view(id, 'rows', page),
    sessionWork: ({ id, rowId }) => catalog.view(id, 'work', rowId),
    sessionSubagents: async ({ id }) => catalog.view(id, 'subagents', await catalog.subagentsOf(id)),
    sessionMatches: async ({ id, query }) => catalog.view(id, 'matches', await catalog.marks(query)),
    usage: (filter) => catalog.usage(filter),
  };
}
