// Where a session is.
import type { AgentId } from '../api/model/agents.ts';

/** A session that was found but not yet read. Plain data: it crosses threads and is stored in the index. */
export interface SessionSource {
  agent: AgentId;
  /** Unique for this agent and stable while the session exists: the file, plus an id where it holds several. */
  key: string;
  file: string;
  /** Everything that is written when the session changes, `file` and any `-wal` included. */
  watch: string[];
  /** Differs whenever the session may have changed. */
  stamp: string;
  /** Epoch milliseconds. */
  modifiedAt: number;
}

export interface SessionAddress {
  nativeId: string;
  file: string;
  cwd: string | null;
}
