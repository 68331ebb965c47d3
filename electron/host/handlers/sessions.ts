import type { SessionMethods } from '../../api/methods/sessions.ts';
import type { Handlers } from '../../api/methods/table.ts';
import type { Library } from '../library.ts';
import { OpenSessions } from '../sessions/open-sessions.ts';
import { SessionChanges } from '../sessions/session-changes.ts';
import { overviewOf, pageOf, timelineOf } from '../sessions/session-views.ts';

export function sessionHandlers({ catalog }: Library): Handlers<SessionMethods, unknown> {
  const changes = new SessionChanges(catalog);
  const open = new OpenSessions(catalog, changes);
  return {
    sessions: (filter) => catalog.list(filter),
    browseSessions: async ({ query, limit, ...rest }) => {
      const filter = { ...rest, limit: limit + 1 };
      const found = await (query.trim() ? catalog.searchIndexed(query, filter) : catalog.listIndexed(filter));
      return { sessions: found.slice(0, limit), more: found.length > limit, projects: changes.projects() };
    },
    sessionNews: ({ after }) => changes.news(after),
    // Some agents leave empty files in normal use.
    unreadableSessions: async () => (await catalog.unreadable()).filter(({ reason }) => reason === 'error'),
    sessionOverview: async ({ id }) => overviewOf(await open.get(id)),
    sessionTimeline: async ({ id }) => timelineOf((await open.get(id)).transcript.rows),
    sessionRows: async ({ id, ...page }) => pageOf((await open.get(id)).transcript.rows, page),
  };
}
