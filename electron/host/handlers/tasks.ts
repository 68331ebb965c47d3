import { existsSync } from 'node:fs';
import { Refusal } from '../../api/language.ts';
import type { Handlers } from '../../api/methods/table.ts';
import type { TaskMethods } from '../../api/methods/tasks.ts';
import { gainOf } from '../../checkpoints/reports/gain.ts';
import { openWorkOf, receiptOf } from '../../checkpoints/tasks/receipt.ts';
import { activeWorkspaces } from '../../checkpoints/reports/workspaces.ts';
import { updateWorkspaceOutcomes } from '../../checkpoints/commands/outcomes.ts';
import { dismiss } from '../../checkpoints/tasks/changes.ts';
import { publicTask, sessionProgress } from '../../checkpoints/tasks/queries.ts';
import { type WorkspaceRedactor, redactorFor } from '../../checkpoints/workspace-redactor.ts';
import { workspaceOf } from '../../workspaces/roots.ts';
import { worktreeAt } from '../../workspaces/worktree-paths.ts';
import type { Library } from '../library.ts';

/** Settling reads transcripts and the process table, and redaction the project's private files, which is too much for each of the page's polls. */
const SETTLE_EVERY_MS = 10_000;

export function taskHandlers({ store, places }: Library): Handlers<TaskMethods, unknown> {
  const { db } = store;
  let last: { workspace: string; at: number; redactor: Promise<WorkspaceRedactor> } | undefined;

  async function settle(workspace: string): Promise<WorkspaceRedactor> {
    const redactor = await redactorFor(db, workspace);
    // A store that cannot be written can still be shown, and a later poll tries again.
    await updateWorkspaceOutcomes({ db, places, redact: redactor.redact }, workspace).catch(() => undefined);
    return redactor;
  }

  function settled(workspace: string): Promise<WorkspaceRedactor> {
    if (last?.workspace !== workspace || Date.now() - last.at > SETTLE_EVERY_MS)
      last = { workspace, at: Date.now(), redactor: settle(workspace) };
    return last.redactor;
  }

  return {
    checkpointWorkspaces() {
      // Workers are busier than their project, whose queue is what the person comes for.
      const { projects = [], worktrees = [] } = Object.groupBy(activeWorkspaces(db), ({ workspace }) =>
        worktreeAt(workspace) ? 'worktrees' : 'projects',
      );
      return [...projects, ...worktrees.filter(({ workspace }) => existsSync(workspace))];
    },
    openWork: async (scope) => openWorkOf(db, scope, await settled(scope.workspace)),
    async workReceipt({ workspace }) {
      // A browser may ask, and must not have git run in a folder of its own choosing.
      if (!activeWorkspaces(db).some((known) => known.workspace === workspace))
        throw new Refusal('{{folder}} has no checkpoints.', { folder: workspace });
      return receiptOf(db, { workspace }, places.env, await settled(workspace));
    },
    gain: ({ workspace }) => gainOf(db, workspace),
    taskProgress: ({ cwd, nativeId, workflows }) =>
      sessionProgress(db, workspaceOf(cwd), nativeId, workflows),
    dismissTask: ({ workspace, taskId }) => publicTask(dismiss(db, workspace, taskId)),
  };
}
