// What the Hub's Sessions page is told.
import type { IndexProgress, SearchHit, SessionSummary } from './catalog.ts';
import type { Mark } from './marks.ts';
import type { RowPage } from './pickle.ts';
import type { ActionKind, Outcome, PlanStep, Usage } from './session.ts';

export const MAX_PAGE_ROWS = 500;

export interface SessionNews {
  /** Pass it back as `after` to wait for the next change. */
  revision: number;
  /** Sessions that appeared, changed or vanished since `after`. */
  changed: string[];
  /** Null while the index is up to date. */
  indexing: IndexProgress | null;
}

export interface SessionListing {
  sessions: (SessionSummary | SearchHit)[];
  /** The limit left some out. */
  more: boolean;
  /** Every session's folder, whatever the filter. */
  projects: string[];
}

/** A run of model responses. */
export interface UsagePoint {
  /** The number of its last response, from 1. */
  response: number;
  /** Its largest context. */
  context: number;
  /** Running totals. Input counts what was written to the cache, but not what was read from it. */
  input: number;
  output: number;
}

export interface SessionOverview {
  summary: SessionSummary;
  subagents: SessionSummary[];
  filesChanged: string[];
  plan: readonly PlanStep[];
  usage: Usage;
  cost: number | null;
  chart: UsagePoint[];
  prompts: number;
  compactions: number;
  skippedRecords: number;
}

export interface TimelineEntry {
  /** From 1, as `pickle actions` counts. */
  index: number;
  rowId: string;
  at: number | null;
  kind: ActionKind;
  tool: string;
  /** One line: the command, the path or the arguments. */
  subject: string;
  /** Every file of an edit that touches several. */
  paths?: string[];
  outcome: Outcome;
}

export interface RowMatches {
  rowId: string;
  count: number;
  /** The one to open at, from 0. */
  best: number;
}

export interface SessionMatches {
  /** For each term of the query. */
  marks: Mark[][];
  rows: RowMatches[];
}

export interface SessionRows extends RowPage {
  total: number;
}
