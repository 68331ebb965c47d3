import { expect, onTestFinished, test, vi } from 'vitest';
import { setPaused } from '../../../electron/checkpoints/pause.ts';
import { recoveriesOf } from '../../../electron/checkpoints/recoveries.ts';
import { dismiss } from '../../../electron/checkpoints/tasks/changes.ts';
import { sessionProgress, unfinishedTasks } from '../../../electron/checkpoints/tasks/queries.ts';
import { project } from './project.ts';

const done = (...ids: number[]) => ({ tasks: ids.map((id) => ({ id, evidence: `Checked ${id}` })) });

test('repeating a batch changes nothing, and finished work stays finished', async () => {
  const { use, enqueue } = project();
  expect(await enqueue('Cart', 'Docs')).toMatchObject({ ids: [1, 2], added: 2 });
  expect(await use('complete_batch', done(1))).toMatchObject({ completed: 1, alreadyDone: 0 });
  const { revision } = await use('resume_delta');

  expect(await enqueue('Docs', 'Cart')).toMatchObject({ ids: [2, 1], added: 0, already: { 1: 'done' } });
  const again = await use('complete_batch', { tasks: [{ id: 1, evidence: 'Other words' }] });
  expect(again).toMatchObject({ completed: 0, alreadyDone: 1 });
  await expect(use('fail_task', { id: 1, reason: 'Late' })).rejects.toThrow('already done');
  expect(await use('resume_delta', { since: revision })).toMatchObject({ revision, tasks: [] });
  expect(await use('check_task', { id: 1 })).toMatchObject({ status: 'done', note: 'Checked 1' });
});

test('a batch with one bad item changes nothing', async () => {
  const { use, enqueue, db, root } = project();
  await enqueue('Cart');
  await expect(use('complete_batch', done(1, 99))).rejects.toThrow('no task 99');
  const clash = [
    { title: 'One', key: 'k' },
    { title: 'Two', key: 'k' },
  ];
  await expect(use('enqueue_batch', { workflow: 'tax', tasks: clash })).rejects.toThrow('different task');
  await expect(enqueue('Fine', ' ')).rejects.toThrow('tasks[1].title');
  await expect(enqueue(...Array(201).fill('Many'))).rejects.toThrow('200');
  await expect(
    use('enqueue_batch', { workflow: 'tax', tasks: [{ title: 'A', file: 'a.ts' }] }),
  ).rejects.toThrow('"file"');
  expect(unfinishedTasks(db, root)).toMatchObject([{ title: 'Cart', status: 'pending' }]);
});

test('a failed task is offered until it is completed or dismissed', async () => {
  const { use, enqueue, db, root } = project();
  await enqueue('Cart', 'Docs');
  for (const id of [1, 2]) await use('fail_task', { id, reason: 'No network' });
  expect((await use('resume_delta')).tasks).toMatchObject(
    Array(2).fill({ status: 'failed', note: 'No network' }),
  );
  await use('complete_batch', done(1));
  dismiss(db, root, 2);
  expect(await use('resume_delta')).toMatchObject({
    tasks: [],
    workflows: [{ total: 1, done: 1, failed: 0 }],
  });
});

test('a project sees only its own tasks, from any of its folders', async () => {
  const { enqueue, session, home, at } = project({ 'src/a.ts': '' });
  await enqueue('Cart');
  expect((await session('inside', at('src'))('resume_delta')).tasks).toHaveLength(1);
  expect((await session('outside', home)('resume_delta')).tasks).toEqual([]);
  await expect(session('outside', home)('complete_batch', done(1))).rejects.toThrow('no task 1');
});

test('replies are bounded, and paging misses nothing', async () => {
  const { use } = project();
  const files = Array.from({ length: 100 }, (_, n) => `${n}/${'long/'.repeat(95)}`);
  const tasks = Array.from({ length: 60 }, (_, n) => ({
    title: `${n} ${'word '.repeat(39)}`,
    files: files.slice(0, n ? 4 : 100),
  }));
  const { ids } = await use('enqueue_batch', { workflow: 'big', tasks });
  const replies = [await use('resume_delta', { limit: 200 })];
  while (replies.at(-1).more) replies.push(await use('resume_delta', { since: replies.at(-1).revision }));
  expect(replies.flatMap((reply) => reply.tasks.map(({ id }) => id))).toEqual(ids);

  await use('complete_batch', { tasks: ids.slice(30).map((id) => ({ id, evidence: 'word '.repeat(400) })) });
  const receipt = await use('work_receipt');
  expect(receipt.tasksLeftOut).toBe(60 - receipt.done.length - receipt.unfinished.length);
  for (const reply of [...replies, receipt, await use('audit_log'), await use('check_task', { id: 1 })])
    expect(JSON.stringify(reply).length).toBeLessThan(8500);
});

test('secrets in evidence are not stored, and a pattern added later still hides its matches', async () => {
  const { use, enqueue, store, db } = project();
  await enqueue('Reach the database', 'Read from it', 'Ship Bluebird');
  await use('fail_task', { id: 1, reason: 'postgres://shop:hunter2@db/a is down' });
  await use('complete_batch', { tasks: [{ id: 2, evidence: 'Used postgres://shop:hunter3@db/a' }] });
  expect(db.serialize().includes('hunter')).toBe(false);
  store.settings.update({ redactPatterns: ['Bluebird'] });
  expect((await use('check_task', { id: 3 })).title).toBe('Ship [redacted]');
});

test('a recovery counts once, and only for a session that had no part in the work', async () => {
  const { use, session, db, root } = project({ 'cart.ts': 'x'.repeat(4000) });
  await use('enqueue_batch', {
    workflow: 'tax',
    tasks: [{ title: 'Cart', files: ['cart.ts'] }, { title: 'Docs' }],
  });
  await use('complete_batch', done(1));
  await use('resume_delta');
  setPaused(db, true);
  expect(await session('second')('resume_delta')).toEqual({ paused: expect.stringContaining('unpause') });
  setPaused(db, false);
  expect(recoveriesOf(db, root)).toEqual([]);

  const reply = await session('second')('resume_delta');
  await session('second')('resume_delta');
  await use('complete_batch', done(2));
  await session('third')('resume_delta');
  expect(recoveriesOf(db, root)).toMatchObject([
    {
      source: 'workflow',
      items: 1,
      replayChars: 4000 + 'CartChecked 1Docs'.length,
      deliveredChars: JSON.stringify(reply).length,
    },
  ]);
});

test('a session’s progress covers the workflows that it changed or names', async () => {
  const { enqueue, session, db, root } = project();
  await enqueue('Cart', 'Docs');
  await session('second')('resume_delta');
  expect(sessionProgress(db, root, 'second', [])).toBeNull();
  await session('second')('complete_batch', done(1));
  const progress = { total: 2, done: 1, failed: 0, next: 'Docs' };
  expect([sessionProgress(db, root, 'second', []), sessionProgress(db, root, 'other', ['tax'])]).toEqual([
    progress,
    progress,
  ]);
});

test('a lease keeps others out until it runs out, and then its holder', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { use, enqueue } = project();
  await enqueue('Cart');
  await use('register_agent', { name: 'builder', role: 'Writes code' });
  const { lease } = await use('claim_task', { agent: 'builder', seconds: 60 });
  vi.advanceTimersByTime(50_000);
  await use('renew_lease', { id: 1, lease, seconds: 60 });
  vi.advanceTimersByTime(50_000);
  expect(await use('claim_task')).toEqual({ task: null });
  await expect(use('claim_task', { id: 1 })).rejects.toThrow('already claimed');
  await expect(use('complete_batch', done(1))).rejects.toThrow('takes its lease');
  expect((await use('list_agents')).agents).toContainEqual(
    expect.objectContaining({ name: 'builder', role: 'Writes code', holds: 1 }),
  );
  expect(JSON.stringify(await use('check_task', { id: 1 }))).not.toContain(lease);

  vi.advanceTimersByTime(10_000);
  expect(await use('health')).toMatchObject({ store: 'ok', claimed: 0, expiredLeases: 1 });
  const second = await use('claim_task');
  await expect(use('renew_lease', { id: 1, lease })).rejects.toThrow('no longer holds');
  await expect(use('complete_batch', { tasks: [{ id: 1, lease, evidence: 'Late' }] })).rejects.toThrow(
    'no longer holds',
  );
  expect(await use('release_task', { id: 1, lease: second.lease })).toEqual({ id: 1, status: 'pending' });
  const { events } = await use('audit_log', { task: 1 });
  expect(events.map(({ action }) => action)).toEqual(['released', 'claimed', 'renewed', 'claimed', 'queued']);
});

test("a secret in a workflow's name is not shown, and either name finds the workflow", async () => {
  const { use } = project();
  const workflow = 'move postgres://sam:hunter2pass@db/shop';
  const { workflows } = await use('enqueue_batch', { workflow, tasks: [{ title: 'Cart' }] });
  expect(JSON.stringify(workflows)).not.toContain('hunter2pass');
  const [{ workflow: shown }] = (await use('resume_delta', { workflow })).tasks;
  expect(JSON.stringify(workflows)).toContain(shown);
  expect((await use('resume_delta', { workflow: shown })).tasks).toHaveLength(1);
});
