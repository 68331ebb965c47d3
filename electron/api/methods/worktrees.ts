import * as z from 'zod';
import { AGENT_IDS } from '../model/agents.ts';
import { MAX_MESSAGE_CHARS } from '../model/limits.ts';
import type { PickleSummary } from '../model/pickle.ts';
import {
  type CrewState,
  type Holdings,
  MAX_COMMAND_CHARS,
  MAX_WORKERS,
  type Merged,
  type MergeState,
  type Worktree,
  type WorktreeContents,
} from '../model/worktrees.ts';
import { command, returning } from './table.ts';

/** A Pickle's id or, but for `worktreeOf`, the worktree's own folder: a worktree can outlive its Pickle. */
const named = z.object({ id: z.string().min(1) });
const branch = z.string().max(200).optional();
const agent = z.enum(AGENT_IDS).optional();
const model = z.string().min(1).max(200).optional();
const names = z.array(z.string());
const holdings = z.object({ commits: names, uncommitted: names, ignored: names });
const shellCommand = z.string().trim().max(MAX_COMMAND_CHARS);

export const worktreeMethods = {
  /** Not an option of `create`, which a host from before an upgrade would pass over in silence. */
  createInWorktree: returning<PickleSummary>()(
    z.object({ cwd: z.string(), text: z.string().max(MAX_MESSAGE_CHARS).optional(), branch, agent, model }),
  ),
  duplicateIntoWorktree: returning<PickleSummary>()(named.extend({ branch, agent })),
  /** For a Pickle that has had no message yet. */
  moveToWorktree: returning<PickleSummary>()(named),
  /** The title of another Pickle that works in the same git checkout. */
  checkoutMate: returning<string | null>()(named),

  worktreeOf: returning<(Worktree & MergeState) | null>()(named),
  /** Those that we have not removed, newest first. */
  worktrees: returning<Worktree[]>()(z.object({})),
  /** Reads every file's size, so it takes a while. */
  worktreeContents: returning<Worktree & WorktreeContents>()(named),
  worktreeHoldings: returning<Holdings>()(named),
  mergeWorktree: returning<Merged>()(named),
  /** Asks the Pickle to resolve the conflicts of the last merge. */
  sendConflicts: returning<PickleSummary>()(named),
  /** With `seen`, it discards no more than that. */
  removeWorktree: returning<Worktree>()(
    named.extend({ discard: z.boolean().default(false), seen: holdings.optional() }),
  ),
  remakeWorktree: returning<Worktree>()(named),
  /** Returns once the last set-up command or check has begun again. */
  repeatChore: command(named),

  /** By project, for every project that has one, has a worktree, or was used lately. */
  setUpCommands: returning<Record<string, string>>()(z.object({})),
  /** An empty one removes it. */
  saveSetUpCommand: returning<{ project: string; command: string }>()(
    z.object({ cwd: z.string(), command: shellCommand }),
  ),

  /** With `attached`, they take no further task once the caller has gone. */
  startWorkers: returning<CrewState>()(
    z.object({
      cwd: z.string(),
      workflow: z.string().trim().min(1).max(80).optional(),
      agent,
      model,
      parallel: z.int().min(1).max(MAX_WORKERS).default(1),
      check: shellCommand.min(1).optional(),
      trust: z.boolean().default(false),
      attached: z.boolean().default(false),
    }),
  ),
  crew: returning<CrewState>()(z.object({ crew: z.string() })),
  /** Those at work in the workspace, and the last one to have ended. */
  crews: returning<CrewState[]>()(z.object({ workspace: z.string() })),
  /** The tasks that are under way go on. */
  stopWorkers: command(z.object({ crew: z.string() })),
};
export type WorktreeMethods = typeof worktreeMethods;
