// The git worktrees that we make for Pickles.
import type { TaskStatus } from './tasks.ts';

export const MAX_COMMAND_CHARS = 4000;
export const MAX_WORKERS = 16;

/** Matches `…/worktrees/<project>-<hash>/<name>`. The groups are the folder that holds it, and those two names. */
export const WORKTREE_PATH = /^(.*[\\/]worktrees[\\/]([^\\/]+)-[0-9a-f]{8})[\\/]([^\\/]+)/;

/** A command of the person's that we run in a worktree. */
export interface Chore {
  kind: 'setUp' | 'check';
  command: string;
  outcome: 'running' | 'ok' | 'failed' | 'interrupted';
  exitCode: number | null;
  /** The end of it. Redacted once it is over. */
  output: string;
}

/** Where a worktree is, and where it belongs. */
export interface WorktreePlace {
  path: string;
  /** The checkout that it was made from. */
  project: string;
  branch: string;
  /** The branch that it started from, and merges into. Null for a detached `HEAD`. */
  base: string | null;
}

export interface Worktree extends WorktreePlace {
  /** `missing`: it was removed by hand. */
  state: 'present' | 'missing' | 'removed';
  /** Epoch milliseconds. */
  createdAt: number;
  /** The task that a worker was given in it. */
  task: number | null;
  /** The last one. */
  chore: Chore | null;
  /** The ids of the Pickles that work in it, oldest first. */
  pickles: string[];
}

export interface MergeState {
  /** Its commits that `base` lacks. */
  ahead: number;
  /** The files that kept these commits from being merged. */
  conflicts: string[];
}

/** What a worktree holds that is nowhere else. Paths are relative to it, and a folder's ends in a slash. */
export interface Holdings {
  /** Subjects, newest first. */
  commits: string[];
  uncommitted: string[];
  ignored: string[];
}

export interface WorktreeContents extends MergeState {
  holds: Holdings;
  bytes: number;
}

export interface Merged {
  commit: string;
  into: string;
  commits: number;
  /** The worktree's files that were not committed, and so not merged. */
  uncommitted: string[];
}

export function holdsNothing({ commits, uncommitted, ignored }: Holdings): boolean {
  return commits.length + uncommitted.length + ignored.length === 0;
}

export interface CrewTask {
  id: number;
  title: string;
  status: TaskStatus;
  /** Null until it has one. */
  pickle: string | null;
  branch: string | null;
  /** Its evidence, or why it is not done. */
  note: string;
}

/** The workers of one `pickle work`, or of one press of the Hub's button. */
export interface CrewState {
  id: string;
  workspace: string;
  /** `finishing`: it takes no further task. */
  phase: 'working' | 'finishing' | 'over';
  /** Those that it has taken. */
  tasks: CrewTask[];
  /** Why it stopped before the queue was empty, unless the person asked it to. */
  gaveUp: string | null;
}
