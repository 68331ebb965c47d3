// Tokens and their cost across every session, and what is left of a plan's quota.
import type { AgentId, Usage } from './session.ts';

export const USAGE_GROUPINGS = ['day', 'agent', 'project', 'model'] as const;
export type UsageGrouping = (typeof USAGE_GROUPINGS)[number];

/** The key of what names no project or model. */
export const UNKNOWN = 'unknown';

export interface UsageRow extends Usage {
  key: string;
  /** An estimate in US dollars. Null when none of its tokens has a price. */
  cost: number | null;
  /** The tokens that `cost` leaves out. */
  unpriced: number;
}

export interface UsageFilter {
  /** The first day, as YYYY-MM-DD. */
  since?: string;
  /** Where days begin and end. The process's own, when absent. */
  timeZone?: string;
  /** Only the sessions with these ids, and their subagents. */
  sessions?: string[];
}

export interface QuotaWindow {
  agent: AgentId;
  windowMinutes: number | null;
  leftPercent: number;
  nearLimit: boolean;
  /** ISO. */
  resetsAt: string | null;
  /** ISO. When the agent last heard. */
  seenAt: string;
}

/** Days are oldest first, and the other groups largest first. */
export interface UsageReport extends Record<UsageGrouping, UsageRow[]> {
  total: UsageRow;
  quotas: QuotaWindow[];
}

export function tokensOf({ input, output, cacheRead, cacheWrite }: Usage): number {
  return input + output + cacheRead + cacheWrite;
}

/** Gives a time's day as YYYY-MM-DD. */
export function calendarOf(timeZone?: string): (at: number) => string {
  const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short' });
  // Formatting is slow, and every zone's days begin on a quarter hour.
  const days = new Map<number, string>();
  return (at) => {
    const quarter = Math.floor(at / (15 * 60_000));
    let day = days.get(quarter);
    if (day === undefined) days.set(quarter, (day = format.format(at)));
    return day;
  };
}
