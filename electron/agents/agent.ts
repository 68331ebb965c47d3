import type { AgentId, Transcript } from '../api/model/session.ts';

/** Where to look. Passed in, so that every platform's locations can be tested on any one. */
export interface Places {
  home: string;
  platform: NodeJS.Platform;
  env: Readonly<Record<string, string | undefined>>;
  /** Known project folders, for agents that keep their history inside the project. */
  projects: readonly string[];
}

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

export interface SessionReader {
  /**
   * The session as it stands now, or null when the source holds none. A log costs only its new bytes.
   * Damaged records are counted, never thrown; a source that cannot be read at all rejects with the cause.
   * Calls must not overlap.
   */
  read(): Promise<Transcript | null>;
}

export interface SessionAddress {
  nativeId: string;
  file: string;
  cwd: string | null;
}

/** A process that the agent's own files name as running a session. */
export interface Presence {
  pid: number;
  waiting: boolean;
}

export interface Agent {
  id: AgentId;
  name: string;
  /** Names of its programs, on the PATH and in the process table. */
  programs: readonly string[];
  /** Folders under which its sessions appear. They need not exist. */
  roots(places: Places): string[];
  /** Cheap: directory listings, `stat` and short queries. One bad entry never hides another. */
  discover(places: Places): SessionSource[];
  open(source: SessionSource, places: Places): SessionReader;
  /** The arguments that resume a session from its folder, or null where there are none. */
  resume(session: SessionAddress): string[] | null;
  presence?(session: SessionAddress, places: Places): Presence | null;
}
