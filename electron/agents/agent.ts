import type { AgentId, AgentLabel, TargetId } from '../api/model/agents.ts';
import type { Transcript } from '../api/model/session.ts';
import type { AgentHooks } from './kit/hooks/hooks.ts';
import type { LaunchMethod } from './kit/launch.ts';
import type { Places } from './places.ts';
import type { Runner } from './runner.ts';
import type { SessionAddress, SessionSource } from './source.ts';

export type { Places, SessionAddress, SessionSource };

export interface SessionReader {
  /**
   * The session as it stands now, or null when the source holds none. A log costs only its new bytes.
   * Damaged records are counted, never thrown; a source that cannot be read at all rejects with the cause.
   * Calls must not overlap.
   */
  read(): Promise<Transcript | null>;
}

/** A process that the agent's own files name as running a session. */
export interface Presence {
  pid: number;
  waiting: boolean;
  /** When it last began or ceased to wait, where the agent says. */
  since?: number;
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
  /** Marks a process of these programs that stays in the background, and so vouches for no session in its folder. */
  daemonArgument?: string;
  /** Folders under which its sessions appear. They need not exist. */
  roots(places: Places): string[];
  /** Cheap: directory listings, `stat` and short queries. One bad entry never hides another. */
  discover(places: Places): SessionSource[];
  /** A part of what `discover` finds, sooner: at least this session's files and its subagents'. */
  discoverAround?(nativeId: string, places: Places): SessionSource[];
  /** Its files are JSON Lines, and no record is much later than the last `timestamp` in one. */
  endsInTimestamp?: true;
  open(source: SessionSource, places: Places): SessionReader;
  /** The arguments that resume a session from its folder, or null where there are none. */
  resume(session: SessionAddress): string[] | null;
  presence?(session: SessionAddress, places: Places): Presence | null;
  /** Absent for an agent that we only watch. */
  runner?: Runner;
}
