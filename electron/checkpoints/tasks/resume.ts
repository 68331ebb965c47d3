import { statSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '../../api/language.ts';
import type { Task } from '../../api/model/tasks.ts';
import { openCommands } from '../commands/queries.ts';
import { isPaused } from '../pause.ts';
import { MAX_REREAD_CHARS, recordRecovery } from '../recoveries.ts';
import { writeDurably, logEvent } from './changes.ts';
import { revisionOf, selectTasks, UNFINISHED, workflowsOf } from './queries.ts';
import { type Call, shortCommand, shortTask } from './tool.ts';

const MAX_WORKFLOWS = 10;
const MAX_COMMANDS = 5;

function rereadChars(file: string): number {
  try {
    const stats = statSync(file);
    return stats.isFile() ? Math.min(stats.size, MAX_REREAD_CHARS) : 0;
  } catch {
    return 0;
  }
}

/** A recovery is unfinished work reaching a session that had no part in its workflow. It counts once. */
function countRecovery(call: Call, given: Task[], deliveredChars: number): void {
  const { db, workspace, session, agent } = call;
  const hadPart = db.prepare(
    'SELECT 1 FROM task_events JOIN tasks ON tasks.id = task WHERE session = ? AND workspace = ? AND workflow = ?',
  );
  writeDurably(db, () => {
    const recovered = given.filter(
      ({ status, workflow }) =>
        ['pending', 'failed'].includes(status) && !hadPart.get(session, workspace, workflow),
    );
    if (recovered.length === 0) return;
    for (const { id } of recovered) logEvent(db, call, id, 'recovered');

    const workflows = new Set(recovered.map(({ workflow }) => workflow));
    const done = [...workflows].flatMap((workflow) =>
      selectTasks(db, { workspace, workflow }, `status = 'done'`),
    );
    let replayChars = 0;
    for (const { title, detail, note } of [...recovered, ...done])
      replayChars += title.length + detail.length + note.length;
    for (const path of new Set(done.flatMap(({ files }) => files)))
      replayChars += rereadChars(join(workspace, path));
    recordRecovery(db, {
      workspace,
      source: 'workflow',
      agent,
      items: recovered.length,
      replayChars,
      deliveredChars,
    });
  });
}

export function resume(call: Call, input: { since?: number; workflow?: string; limit?: number }): object {
  const { db, workspace } = call;
  if (isPaused(db)) return { paused: t('Recovery is paused. “pickle unpause” switches it back on.') };
  const { workflow, limit = 50 } = input;
  const scope = { workspace, workflow };

  // One read transaction, so that no change falls between the tasks and the revision.
  const { reply, given } = db.transaction(() => {
    const latest = revisionOf(db, workspace);
    // A revision from the future belongs to another store.
    const since = input.since !== undefined && input.since <= latest ? input.since : 0;
    const workflows = call.fit(workflowsOf(db, scope, MAX_WORKFLOWS), 1500);
    const commands = (since || workflow ? [] : openCommands(db, workspace, MAX_COMMANDS)).map((command) =>
      shortCommand(call, command),
    );
    const shownCommands = call.fit(commands, 1500);
    const changed = selectTasks(
      db,
      scope,
      `${since ? 'revision > @since' : UNFINISHED} ORDER BY revision LIMIT @limit`,
      {
        since,
        limit: limit + 1,
      },
    );
    const tasks = call.fit(changed.slice(0, limit).map((task) => shortTask(call, task)));
    const more = tasks.length < changed.length;
    const revision = more ? (changed[tasks.length - 1]?.revision ?? since) : latest;
    return {
      reply: { revision, more, workflows, tasks, commands: shownCommands.length ? shownCommands : undefined },
      given: changed.slice(0, tasks.length),
    };
  })();
  if (given.length) countRecovery(call, given, call.encode(reply).length);
  return reply;
}
