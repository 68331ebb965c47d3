// Reads tasks. Hooks import this, so it loads nothing else.
import type { Progress, Task, WorkflowProgress } from '../../api/model/tasks.ts';
import type { Database } from '../../store/database.ts';

/** A workspace's tasks, or one workflow of them. */
export interface Scope {
  workspace: string;
  workflow?: string;
}

export interface StoredTask extends Task {
  baseCommit: string | null;
  lease: string | null;
  leaseEndsAt: number | null;
}

export const IN_SCOPE = 'workspace = @workspace AND (@workflow IS NULL OR workflow = @workflow)';
export const UNFINISHED = `status IN ('pending', 'claimed', 'failed')`;
export const CLAIMABLE = `(status = 'pending' OR status = 'claimed' AND leaseEndsAt <= @now)`;
const COUNTS = `count(*) AS total, count(*) FILTER (WHERE status = 'done') AS done, count(*) FILTER (WHERE status = 'failed') AS failed`;

/** `clauses` is what follows AND: a condition, then any order and limit. */
export function selectTasks(db: Database, scope: Scope, clauses: string, values: object = {}): StoredTask[] {
  return db
    .prepare<object, Omit<StoredTask, 'files'> & { files: string }>(
      `SELECT id, workflow, title, detail, files, iif(${CLAIMABLE}, 'pending', status) AS status, note, agent,
              revision, updatedAt, baseCommit, lease, leaseEndsAt
       FROM tasks WHERE ${IN_SCOPE} AND ${clauses}`,
    )
    .all({ ...valuesOf(scope), now: Date.now(), ...values })
    .map((row) => ({ ...row, files: JSON.parse(row.files) as string[] }));
}

export function valuesOf({ workspace, workflow }: Scope): object {
  return { workspace, workflow: workflow ?? null };
}

/** Without its lease, which only the claimer may know. */
export function publicTask({ baseCommit, lease, leaseEndsAt, ...task }: StoredTask): Task {
  return task;
}

/** Pending, claimed and failed tasks, oldest first. */
export function unfinishedTasks(db: Database, workspace: string, limit = 100, workflow?: string): Task[] {
  return selectTasks(db, { workspace, workflow }, `${UNFINISHED} ORDER BY id LIMIT @limit`, { limit }).map(
    publicTask,
  );
}

export function progressOf(db: Database, scope: Scope): Progress {
  return db
    .prepare(`SELECT ${COUNTS} FROM tasks WHERE ${IN_SCOPE} AND status != 'dismissed'`)
    .get(valuesOf(scope)) as Progress;
}

/** Those with work left first, then the latest to change. */
export function workflowsOf(db: Database, scope: Scope, limit: number): WorkflowProgress[] {
  return db
    .prepare<object, WorkflowProgress>(
      `SELECT workflow, ${COUNTS} FROM tasks WHERE ${IN_SCOPE} AND status != 'dismissed'
       GROUP BY workflow ORDER BY done = total, max(revision) DESC LIMIT @limit`,
    )
    .all({ ...valuesOf(scope), limit });
}

export function revisionOf(db: Database, workspace: string): number {
  return db
    .prepare('SELECT coalesce(max(revision), 0) FROM tasks WHERE workspace = ?')
    .pluck()
    .get(workspace) as number;
}

/** Over the workflows that a session changed, and those that its conversation names. Null when there are none. */
export function sessionProgress(
  db: Database,
  workspace: string,
  session: string,
  named: string[],
): (Progress & { next: string | null }) | null {
  const progress = db
    .prepare(
      `WITH own AS (
         SELECT * FROM tasks WHERE workspace = @workspace AND status != 'dismissed' AND workflow IN (
           SELECT value FROM json_each(@named)
           UNION SELECT workflow FROM task_events JOIN tasks ON tasks.id = task
           WHERE session = @session AND workspace = @workspace AND action != 'recovered'))
       SELECT ${COUNTS}, (SELECT title FROM own WHERE status IN ('pending', 'claimed') ORDER BY id LIMIT 1) AS next
       FROM own`,
    )
    .get({ workspace, session, named: JSON.stringify(named) }) as Progress & { next: string | null };
  return progress.total ? progress : null;
}
