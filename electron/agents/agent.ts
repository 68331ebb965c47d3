import type { AgentId, AgentLabel, TargetId } from '../api/model/agents.ts';
import type { Transcript } from '../api/model/session.ts';
import type { AgentHooks } from './kit/hooks/hooks.ts';
import type { LaunchMethod } from './kit/launch.ts';
import type { Places } from './places.ts';

export type { Places };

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

/** The descriptor of an agent that we hand off to and hook, but whose sessions we do not read. */
export interface Target extends AgentLabel {
  id: TargetId;
  /** The first that is installed is taken. */
  launch: [LaunchMethod, ...LaunchMethod[]];
  /** What its folder's hooks.ts exports under this name, which is how a hook call finds them. */
  hooks: AgentHooks;
}

export interface Agent extends Target {
  id: AgentId;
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
