import * as z from 'zod';
import type { SearchHit, SessionSummary, UnreadableSource } from '../model/catalog.ts';
import { AGENT_IDS, STATUSES } from '../model/session.ts';
import {
  MAX_PAGE_ROWS,
  type SessionListing,
  type SessionMatches,
  type SessionNews,
  type SessionOverview,
  type SessionRows,
  type TimelineEntry,
} from '../model/session-views.ts';
import type { SubagentsByCall, Work } from '../model/steps.ts';
import type { UsageReport } from '../model/usage.ts';
import { returning } from './table.ts';

const session = z.object({ id: z.string().min(1) });
const limit = z.int().positive();
const filter = z.object({
  agent: z.enum(AGENT_IDS).optional(),
  project: z.string().min(1).optional(),
  status: z.enum(STATUSES).optional(),
});

export const sessionMethods = {
  /** Complete: it waits for the files that could be among the newest. */
  sessions: returning<SessionSummary[]>()(filter.extend({ limit: limit.optional() })),
  /** `pickle list`, or with a query `pickle search`. Null while indexing, and for a caller that looks in other places. */
  sessionsFor: returning<SessionSummary[] | SearchHit[] | null>()(
    filter.extend({
      limit: limit.optional(),
      query: z.string().optional(),
      titles: z.record(z.string(), z.string()).optional(),
      places: z.object({
        home: z.string(),
        env: z.record(z.string(), z.string().optional()),
        projects: z.array(z.string()).readonly(),
      }),
    }),
  ),
  /** At once, from what is indexed so far. */
  browseSessions: returning<SessionListing>()(filter.extend({ query: z.string(), limit })),
  /** Answers when there is a revision other than `after`, or else after a while. */
  sessionNews: returning<SessionNews>()(z.object({ after: z.int().optional() })),
  unreadableSessions: returning<UnreadableSource[]>()(z.object({})),
  sessionOverview: returning<SessionOverview>()(session),
  sessionTimeline: returning<TimelineEntry[]>()(session),
  /** The rows that start at `from`, else those around a row, else the last ones. */
  sessionRows: returning<SessionRows>()(
    session.extend({
      count: limit.max(MAX_PAGE_ROWS),
      from: z.int().min(0).optional(),
      around: z.string().optional(),
    }),
  ),
  /** Of the stretch of steps that holds the row, if one does. */
  sessionWork: returning<Work | null>()(session.extend({ rowId: z.string() })),
  sessionSubagents: returning<SubagentsByCall>()(session),
  sessionMatches: returning<SessionMatches>()(session.extend({ query: z.string() })),
  /** From what is indexed so far. */
  usage: returning<UsageReport>()(
    z.object({
      since: z.iso.date().optional(),
      timeZone: z.string().optional(),
      sessions: z.array(z.string()).optional(),
    }),
  ),
};
export type SessionMethods = typeof sessionMethods;
