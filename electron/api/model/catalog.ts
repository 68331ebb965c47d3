// What the catalog of all agents' sessions answers.
import type { Phrase } from '../language.ts';
import type { AgentId, Status } from './session.ts';

export const MAX_QUERY_CHARS = 1_000;

export interface SessionSummary {
  id: string;
  agent: AgentId;
  nativeId: string;
  title: string | null;
  cwd: string | null;
  file: string;
  /** ISO. The time of the last record, or of the file where the agent records none. */
  updatedAt: string;
  actionCount: number;
  status: Status;
  model: string | null;
  /** ISO. */
  limitResetsAt: string | null;
  /** Our id of the parent, for a subagent. */
  parentId: string | null;
}

/** UTF-16 offsets, as `slice` takes them. */
export interface MatchRange {
  start: number;
  end: number;
}

export interface SearchHit extends SessionSummary {
  /** One line of plain text from the passage that matches best. */
  snippet: string;
  /** Where the query is in `snippet`. */
  matches: MatchRange[];
  /** Null when the snippet is a title. */
  rowId: string | null;
  /** The subagent that holds the row, if one does. */
  subagentId: string | null;
}

export interface SessionFilter {
  agent?: AgentId;
  /** An absolute folder. Sessions in the folders below it count too. */
  project?: string;
  status?: Status;
  /** By session id, for `status`: what a tile knows and the file cannot say, such as a waiting question. */
  statuses?: Record<string, Status>;
  /** Everything, when absent. */
  limit?: number;
}

export interface SearchOptions extends SessionFilter {
  /** Names that the person gave sessions, by session id. They are in the store, not in the agents' files. */
  titles?: Record<string, string>;
}

export interface IndexProgress {
  /** Counts sources that need reading. Indexing is over when `done` equals `total`. */
  done: number;
  total: number;
}

export interface UnreadableSource {
  agent: AgentId;
  file: string;
  /** `empty`: it was read, but holds no session. Some agents leave such files in normal use. */
  reason: 'error' | 'empty';
  cause: Phrase;
}

/** For each agent that has any, how many records of each kind no reader understood. */
export type UnknownKinds = Partial<Record<AgentId, Record<string, number>>>;

export interface SessionUpdate {
  /** `changed` also covers a change of status alone, and a subagent's progress. */
  kind: 'appeared' | 'changed';
  session: SessionSummary;
  /** Absolute paths that it or its subagents edited in the current turn or lately. */
  editedFiles: string[];
  /** The session was there before watching began, so this is no news. */
  history: boolean;
}

export type SessionEvent = SessionUpdate | { kind: 'vanished'; id: string };
