// Command checkpoints, and the links to agents that record them.
import type { Phrase } from '../language.ts';
import { TARGET_IDS, type TargetId } from './agents.ts';

export const LINK_TARGETS = TARGET_IDS;
export type LinkTarget = TargetId;

export const COMMAND_MODES = ['smart', 'all', 'off'] as const;
export type CommandMode = (typeof COMMAND_MODES)[number];

/**
 * `ended`: it is over, but neither the hook nor the transcript has said how.
 * `unknown`: its exit status was masked, as by `| tail`, and its output gives no verdict.
 */
export type CommandStatus = 'running' | 'ended' | 'succeeded' | 'failed' | 'interrupted' | 'unknown';

export interface CommandCheckpoint {
  id: number;
  workspace: string;
  cwd: string;
  /** Null for `pickle run`. */
  agent: LinkTarget | null;
  nativeId: string | null;
  /** Redacted. */
  command: string;
  status: CommandStatus;
  /** Null too where the line's code was that of a filter. */
  exitCode: number | null;
  /** The end of its output, redacted. */
  evidence: string;
  /** The length of its whole output. */
  outputChars: number;
  /** Epoch milliseconds. */
  startedAt: number;
  endedAt: number | null;
}

export interface FileChange {
  path: string;
  action: 'create' | 'update' | 'delete';
  /** Lines that start with `+` or `-`. */
  diff: string;
  /** Where the file's earlier contents were saved. */
  backup: string | null;
}

export interface InstalledLink {
  agent: LinkTarget;
  /** Null for every project. */
  project: string | null;
  mode: CommandMode;
}

export interface LinkResult extends InstalledLink {
  changes: FileChange[];
  /** What is left for the person to do, or to know. */
  notes: Phrase[];
}

export type LinkPart = 'hooks' | 'mcp' | 'instructions';

export interface AgentLink extends InstalledLink {
  name: string;
  /** `untrusted`: installed, but the agent waits for the person to allow the hooks. */
  state: 'absent' | 'linked' | 'untrusted' | 'broken';
  parts: LinkPart[];
  problems: Phrase[];
  /** Newest first; `at` is ISO. */
  fired: { event: string; at: string }[];
}

export interface LinksState {
  paused: boolean;
  links: AgentLink[];
}
