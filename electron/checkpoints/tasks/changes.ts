// Writes tasks. Each exported change is one transaction, on the disk when it returns.
import { randomBytes } from 'node:crypto';
import { Refusal } from '../../api/language.ts';
import type { Database } from '../../store/database.ts';
import { followMovedFolder } from '../moved-folder.ts';
import { CLAIMABLE, type Scope, selectTasks, type StoredTask } from './queries.ts';

export interface Actor {
  workspace: string;
  agent: string | null;
  session: string | null;
}

export interface NewTask extends Pick<StoredTask, 'workflow' | 'title' | 'detail' | 'files' | 'baseCommit'> {
  key: string;
  fingerprint: string;
  /** For a refusal, which may hold no secret. */
  shownTitle: string;
}

/** A task, with the lease under which the caller holds it, if it does. */
export interface Held {
  id: number;
  lease?: string;
}

type Action = 'queued' | 'claimed' | 'renewed' | 'released' | 'done' | 'failed' | 'dismissed' | 'recovered';

/** Takes the write lock before it reads, so that no two processes act on the same state. */
export function writeDurably<Result>(db: Database, write: () => Result): Result {
  const usual = db.pragma('synchronous', { simple: true }) as number;
  db.pragma('synchronous = FULL');
  try {
    return db.transaction(write).immediate();
  } finally {
    db.pragma(`synchronous = ${usual}`);
  }
}

export function logEvent(
  db: Database,
  { agent, session }: Actor,
  task: number,
  action: Action,
  note = '',
): number {
  const insert = db.prepare(
    'INSERT INTO task_events (task, action, note, agent, session, at) VALUES (?, ?, ?, ?, ?, ?)',
  );
  return Number(insert.run(task, action, note, agent, session, Date.now()).lastInsertRowid);
}

function change(
  db: Database,
  actor: Actor,
  task: StoredTask,
  action: Action,
  patch: Partial<StoredTask>,
): StoredTask {
  const revision = logEvent(db, actor, task.id, action, patch.note);
  const changed = { ...task, agent: actor.agent ?? task.agent, ...patch, revision, updatedAt: Date.now() };
  db.prepare(
    `UPDATE tasks SET status = @status, note = @note, files = @files, agent = @agent, lease = @lease,
                      leaseEndsAt = @leaseEndsAt, revision = @revision, updatedAt = @updatedAt WHERE id = @id`,
  ).run({ ...changed, files: JSON.stringify(changed.files) });
  return changed;
}

export function findTask(db: Database, workspace: string, id: number): StoredTask {
  const [task] = selectTasks(db, { workspace }, 'id = @id', { id });
  if (!task) throw new Refusal('This project has no task {{id}}. Nothing was changed.', { id });
  return task;
}

/** A lease that ran out still works until someone else claims the task. */
function heldTask(db: Database, { workspace }: Actor, { id, lease }: Held): StoredTask {
  const task = findTask(db, workspace, id);
  if (lease !== undefined && lease !== task.lease)
    throw new Refusal('That lease no longer holds task {{id}}. Nothing was changed.', { id });
  if (lease === undefined && task.status === 'claimed')
    throw new Refusal('Task {{id}} is claimed, so changing it takes its lease. Nothing was changed.', { id });
  return task;
}

function refuseIfOver({ id, status }: StoredTask, over: string[]): void {
  if (over.includes(status)) throw new Refusal('Task {{id}} is already {{status}}.', { id, status });
}

export function enqueue(
  db: Database,
  actor: Actor,
  tasks: NewTask[],
): { task: StoredTask; isNew: boolean }[] {
  const { workspace } = actor;
  const find = db.prepare<object, { id: number; fingerprint: string }>(
    'SELECT id, fingerprint FROM tasks WHERE workspace = @workspace AND workflow = @workflow AND key = @key',
  );
  const insert = db.prepare(
    `INSERT INTO tasks (workspace, workflow, key, fingerprint, title, detail, files, baseCommit)
     VALUES (@workspace, @workflow, @key, @fingerprint, @title, @detail, @files, @baseCommit)`,
  );
  // An earlier release stored these redacted, and the fingerprint shows that they are the same words.
  const reword = db.prepare('UPDATE tasks SET title = @title, detail = @detail WHERE id = @id');
  return writeDurably(db, () =>
    tasks.map((task) => {
      const values = { ...task, workspace, files: JSON.stringify(task.files) };
      const known = find.get(values);
      if (known && known.fingerprint !== task.fingerprint)
        throw new Refusal('The key of “{{title}}” already names a different task. Nothing was changed.', {
          title: task.shownTitle,
        });
      if (known) reword.run({ ...values, id: known.id });
      const stored = findTask(db, workspace, known?.id ?? Number(insert.run(values).lastInsertRowid));
      return { task: known ? stored : change(db, actor, stored, 'queued', {}), isNew: !known };
    }),
  );
}

export function complete(
  db: Database,
  actor: Actor,
  results: (Held & { evidence: string; files?: string[] })[],
): { task: StoredTask; isNew: boolean }[] {
  return writeDurably(db, () =>
    results.map((result) => {
      const task = heldTask(db, actor, result);
      if (task.status === 'done') return { task, isNew: false };
      const patch = { status: 'done', note: result.evidence, files: result.files ?? task.files } as const;
      return { task: change(db, actor, task, 'done', patch), isNew: true };
    }),
  );
}

export function fail(db: Database, actor: Actor, held: Held, note: string): StoredTask {
  return writeDurably(db, () => {
    const task = heldTask(db, actor, held);
    refuseIfOver(task, ['done', 'dismissed']);
    const isRepeat = task.status === 'failed' && task.note === note;
    return isRepeat ? task : change(db, actor, task, 'failed', { status: 'failed', note });
  });
}

/** The oldest free task, or the one named, which may be a failed one. Null when none is free. */
export function claim(
  db: Database,
  actor: Actor,
  wanted: Pick<Scope, 'workflow'> & { id?: number; except?: number[]; leaseMark?: string },
  leaseMs: number,
): StoredTask | null {
  const { workspace } = actor;
  const { id, workflow, except = [], leaseMark = '' } = wanted;
  const oldest = `${CLAIMABLE} AND id NOT IN (SELECT value FROM json_each(@except)) ORDER BY id LIMIT 1`;
  followMovedFolder(db, workspace);
  return writeDurably(db, () => {
    const [task] =
      id === undefined
        ? selectTasks(db, { workspace, workflow }, oldest, { except: JSON.stringify(except) })
        : [findTask(db, workspace, id)];
    if (!task) return null;
    refuseIfOver(task, ['claimed', 'done', 'dismissed']);
    const lease = leaseMark + randomBytes(6).toString('hex');
    return change(db, actor, task, 'claimed', {
      status: 'claimed',
      lease,
      leaseEndsAt: Date.now() + leaseMs,
    });
  });
}

export function renew(db: Database, actor: Actor, held: Required<Held>, leaseMs: number): StoredTask {
  return writeDurably(db, () => {
    const task = heldTask(db, actor, held);
    refuseIfOver(task, ['done', 'failed']);
    const patch = { status: 'claimed', leaseEndsAt: Date.now() + leaseMs } as const;
    return change(db, { ...actor, agent: task.agent }, task, 'renewed', patch);
  });
}

export function release(db: Database, actor: Actor, held: Required<Held>, note: string): StoredTask {
  return writeDurably(db, () => {
    const task = heldTask(db, actor, held);
    refuseIfOver(task, ['done', 'failed']);
    const patch = { status: 'pending', note, lease: null, leaseEndsAt: null } as const;
    return change(db, { ...actor, agent: task.agent }, task, 'released', patch);
  });
}

/** Frees every task whose lease was claimed with that mark. */
export function releaseAllLeased(db: Database, leaseMark: string, note: string): void {
  const leased = db.prepare<[string], Required<Held> & { workspace: string }>(
    `SELECT id, lease, workspace FROM tasks WHERE status = 'claimed' AND lease LIKE ? || '%'`,
  );
  for (const { workspace, ...held } of leased.all(leaseMark))
    release(db, { workspace, agent: null, session: null }, held, note);
}

/** The person no longer wants it done. Its record stays. */
export function dismiss(db: Database, workspace: string, id: number): StoredTask {
  return writeDurably(db, () => {
    const task = findTask(db, workspace, id);
    refuseIfOver(task, ['done']);
    return change(db, { workspace, agent: null, session: null }, task, 'dismissed', {
      status: 'dismissed',
      lease: null,
    });
  });
}
