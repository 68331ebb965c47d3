// Tasks that agents keep in the store, and the reports on them.
import type { CommandCheckpoint } from './checkpoints.ts';

export const MAX_NOTE_CHARS = 2000;

/** A claim whose lease has run out reads as `pending`. */
export type TaskStatus = 'pending' | 'claimed' | 'done' | 'failed' | 'dismissed';

export interface Task {
  id: number;
  workflow: string;
  title: string;
  detail: string;
  /** Relative to the workspace. */
  files: string[];
  status: TaskStatus;
  /** The evidence that it is done, or why it failed or was released. */
  note: string;
  /** Who changed it last. */
  agent: string | null;
  revision: number;
  /** Epoch milliseconds. */
  updatedAt: number;
}

export interface Progress {
  total: number;
  done: number;
  failed: number;
}

export interface WorkflowProgress extends Progress {
  workflow: string;
}

/**
 * `unmerged`: a worker changed it, in a worktree that is still there.
 * `unchecked`: git cannot say, because the file is ignored or outside a work tree.
 */
export type FileVerdict = 'changed' | 'committed' | 'unmerged' | 'unchanged' | 'missing' | 'unchecked';

export interface CheckedTask extends Omit<Task, 'files'> {
  files: { path: string; verdict: FileVerdict }[];
  verdict: 'confirmed' | 'unconfirmed' | 'unchecked';
}

export interface ActiveWorkspace {
  workspace: string;
  /** When anything in it last changed, in epoch milliseconds. */
  at: number;
}

export interface OpenWork {
  progress: Progress;
  /** Oldest first. `progress` says how many there are in all. */
  unfinished: Task[];
  openCommands: CommandCheckpoint[];
}

export interface Receipt extends OpenWork {
  workspace: string;
  /** Null outside a git work tree. */
  git: { head: string | null; changedFiles: number; unclaimedFiles: string[] } | null;
  /** Done tasks, the unconfirmed first, then the newest. */
  done: CheckedTask[];
  /** Successes and runs with an unknown outcome, newest first. */
  commands: CommandCheckpoint[];
}

export type RecoverySource = 'hook' | 'workflow';

export interface Saving {
  recoveries: number;
  tokens: number;
}

export type Savings = Record<RecoverySource | 'total', Saving>;

/** `day` is YYYY-MM-DD in local time. */
export type DaySavings = Savings & { day: string };

export interface Gain {
  /** Null for every workspace. */
  workspace: string | null;
  estimate: true;
  periods: Record<'last24Hours' | 'last30Days' | 'allTime', Savings>;
  /** Each of the last 30 days, oldest first. */
  graph: DaySavings[];
  /** Every day with a recovery, oldest first. */
  daily: DaySavings[];
  /** The latest recoveries; `at` is ISO. */
  history: {
    at: string;
    workspace: string;
    source: RecoverySource;
    agent: string | null;
    items: number;
    tokens: number;
  }[];
  assumptions: string[];
}
