import { Refusal } from '../../api/language.ts';
import type { Handlers } from '../../api/methods/table.ts';
import type { TaskMethods } from '../../api/methods/tasks.ts';
import { gainOf } from '../../checkpoints/reports/gain.ts';
import { openWorkOf, receiptOf } from '../../checkpoints/reports/receipt.ts';
import { activeWorkspaces } from '../../checkpoints/reports/workspaces.ts';
import { settleWorkspace } from '../../checkpoints/commands/settle.ts';
import { dismiss } from '../../checkpoints/tasks/changes.ts';
import { publicTask, sessionProgress } from '../../checkpoints/tasks/queries.ts';
import { type Veil, veilOf } from '../../checkpoints/veil.ts';
import { workspaceOf } from '../../workspaces/roots.ts';
import type { Library } from '../library.ts';

/** Settling reads transcripts and the process table, and redaction the project's private files, which is too much for each of the page's polls. */
const SETTLE_EVERY_MS = 10_000;

export function taskHandlers({ store, places }: Library): Handlers<TaskMethods, unknown> {
  const { db } = store;
  let last: { workspace: string; at: number; veil: Promise<Veil> } | undefined;

  async function settle(workspace: string): Promise<Veil> {
    const veil = await veilOf(db, workspace);
    // A store that cannot be written can still be shown, and a later poll tries again.
    await settleWorkspace({ db, places, redact: veil.redact }, workspace).catch(() => undefined);
    return veil;
  }

  function settled(workspace: string): Promise<Veil> {
    if (last?.workspace !== workspace || Date.now() - last.at > SETTLE_EVERY_MS)
      last = { workspace, at: Date.now(), veil: settle(workspace) };
    return last.veil;
  }

  return {
    checkpointWorkspaces: () => activeWorkspaces(db),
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
