import * as z from 'zod';
import type { ChangeCount, Changes, ReviewDraft, ToolOutcome } from '../model/changes.ts';
import { MAX_MESSAGE_CHARS } from '../model/limits.ts';
import { command, returning } from './table.ts';

/** A Pickle, or any session. */
const session = z.object({ id: z.string().min(1) });
const scope = z.union([z.enum(['all', 'uncommitted']), z.int().min(1)]).default('all');
const text = z.string().max(MAX_MESSAGE_CHARS);
const comment = z.object({
  id: z.string(),
  path: z.string(),
  line: z.int().nullable(),
  isRemoved: z.boolean(),
  code: z.string(),
  text: z.string(),
});

export const changeMethods = {
  /** Null while the revision is still the one `seen`. */
  changes: returning<Changes | null>()(session.extend({ scope, seen: z.string().optional() })),
  changeCount: returning<ChangeCount & Pick<Changes, 'revision'>>()(session),
  /** Answers once a file that this revision was read from has changed, or the caller asks again. */
  changesMoved: command(session.extend({ revision: z.string() })),
  /** Takes back what that scope shows of one file, and keeps what others did to it. */
  revertFile: command(session.extend({ scope, path: z.string() })),
  undoRevert: command(session),

  reviewDraft: returning<ReviewDraft>()(session),
  saveReviewDraft: command(
    session.extend({ comments: z.array(comment).optional(), message: z.string().optional() }),
  ),
  /** Sends the stored comments as one message, and drops them in the same transaction. */
  sendComments: command(session),

  /** `paths` are relative to the workspace, or else to `cwd`. `commit` is null when git or a hook refused. */
  commit: returning<ToolOutcome & { commit: string | null }>()(
    session.extend({
      message: text,
      paths: z.array(z.string().min(1)).optional(),
      cwd: z.string().optional(),
    }),
  ),
  push: returning<ToolOutcome & { url: string | null }>()(
    session.extend({ pullRequest: z.boolean().default(false) }),
  ),
  /** Ends the commit or push that is under way. */
  stopGit: command(session),
};
export type ChangeMethods = typeof changeMethods;
