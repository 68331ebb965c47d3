import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { claude, fails, hookWorld, passes } from './hook-support.ts';
import { project, toolsOf } from './tasks/project.ts';

const newValue = () => `k3x9q7${randomBytes(9).toString('hex')}`;

/** No rule takes it for a secret: only its file gives it away. */
const UNREMARKABLE = 'tiles7.mapping.lan.zone4';
const STORED = 'SELECT command, evidence FROM commands';

it.each([
  ['at once', 'shop/.env', []],
  ['when the turn ends', 'shop/packages/api/.env', [claude('Stop')]],
  ['when a session starts after a crash', 'shop/packages/api/.env', [claude('SessionStart')]],
])('takes a .env value out of a stored command %s', async (_when, file, events) => {
  const { fire, write, db } = await hookWorld();
  const value = UNREMARKABLE;
  write(file, `MAPS=${value}\n`);
  for (const event of [fails(`npm test -- ${value}`, '1', `${value} was refused`), ...events])
    await fire('claude-code', event);
  expect(db.prepare(STORED).all()).toEqual([
    { command: 'npm test -- [redacted]', evidence: 'Exit code 1\n[redacted] was refused' },
  ]);
});

it('takes out a nested .env value that the same turn replaces', async () => {
  const { fire, write, db } = await hookWorld();
  write('shop/packages/api/.env.test', `MAPS=${UNREMARKABLE}\n`);
  await fire('claude-code', claude('SessionStart'));
  await fire('claude-code', fails('npm test', '1', `${UNREMARKABLE} was refused`));
  write('shop/packages/api/.env.test', `MAPS=${newValue()}\n`);
  await fire('claude-code', claude('Stop'));
  expect(db.prepare(STORED).all()).toMatchObject([{ evidence: 'Exit code 1\n[redacted] was refused' }]);
});

it('shows no part of a value that was cut or redacted in part, before the turn ends', async () => {
  const { fire, write, json, project: cwd } = await hookWorld();
  const value = UNREMARKABLE;
  const address = `postgres://app:${newValue()}@ledger.corp.internal/main`;
  write('shop/packages/api/.env', `MAPS=${value}\nDATABASE=${address}\n`);
  await fire('claude-code', fails(`make ${'a '.repeat(990)}${value}`, '1', `${value}\n${'b'.repeat(1185)}`));
  await fire('claude-code', fails('npm test', '2', `cannot reach ${address}`));
  const shown = JSON.stringify(await json('receipt', '--project', cwd));
  expect(shown).toContain('cannot reach [redacted]');
  for (const part of [value.slice(0, 8), value.slice(-8), 'corp.internal']) expect(shown).not.toContain(part);
});

it('hides a value that was stored before it was in .env, in notes, receipts and replies', async () => {
  const { fire, write, db, json, project: cwd, env } = await hookWorld();
  const use = toolsOf(db, { cwd, env, agent: 'pi', nativeId: 'one' });
  const value = newValue();
  // Where a short form of the text is cut.
  const long = `${'word '.repeat(37)}${value} and more`;
  await fire('claude-code', fails(`make ${long}`, '1', `${value} was refused`));
  await fire('claude-code', passes(`make ${value}`, '2'));
  const tasks = ['Try', 'Use'].map((verb) => ({ title: `${verb} ${value}`, detail: value, key: verb }));
  await use('enqueue_batch', { workflow: `Rotate ${value}`, tasks });
  await use('fail_task', { id: 1, reason: long });
  await use('complete_batch', { tasks: [{ id: 2, evidence: long, files: [value] }] });
  write('shop/packages/api/.env', `MAPS=${value}\n`);

  const clash = use('enqueue_batch', { workflow: `Rotate ${value}`, tasks: [{ title: value, key: 'Try' }] });
  for (const shown of [
    await clash.catch(String),
    await fire('codex', claude('SessionStart')),
    await fire('pi', { sessionId: 'two' }, 'before_agent_start'),
    await json('receipt', '--project', cwd),
    await use('check_task', { id: 1 }),
    ...(await Promise.all(['resume_delta', 'work_receipt', 'audit_log'].map((tool) => use(tool)))),
  ]) {
    expect(JSON.stringify(shown)).not.toContain(value.slice(0, 8));
    expect(JSON.stringify(shown)).toContain('[redacted]');
  }
});

it('keeps titles, details and names as typed, and apart where only a secret differs', async () => {
  const { use, store } = project();
  store.settings.update({ redactPatterns: ['Blue\\w+'] });
  for (const bird of ['Bluebird', 'Bluejay']) {
    await use('enqueue_batch', {
      workflow: `Ship ${bird}`,
      tasks: [{ title: `Pack ${bird}`, detail: bird }],
    });
    await use('register_agent', { name: bird });
  }
  const { tasks } = await use('resume_delta');
  expect(tasks.map(({ workflow }) => workflow)).toEqual(['Ship [redacted] #1', 'Ship [redacted] #2']);
  expect((await use('work_receipt', { workflow: 'Ship [redacted] #2' })).unfinished).toEqual([tasks[1]]);
  await use('claim_task', { agent: '[redacted] #2', workflow: 'Ship [redacted] #2' });
  expect((await use('list_agents')).total).toBe(2);

  store.settings.update({ redactPatterns: [] });
  expect(await use('check_task', { id: 2 })).toMatchObject({
    workflow: 'Ship Bluejay',
    title: 'Pack Bluejay',
    detail: 'Bluejay',
    agent: 'Bluejay',
  });
});

it('gives back a title that an earlier release stored redacted, when it is queued again', async () => {
  const { use, enqueue, db } = project();
  await enqueue('auth: refresh');
  db.exec(`UPDATE tasks SET title = 'auth: [redacted]'`);
  await enqueue('auth: refresh');
  expect(db.prepare('SELECT title FROM tasks').pluck().all()).toEqual(['auth: refresh']);
  expect((await use('check_task', { id: 1 })).title).toBe('auth: refresh');
});

it('finds a workflow and an agent that an earlier release stored redacted by the names as typed', async () => {
  const { use, db, store } = project();
  store.settings.update({ redactPatterns: ['ACME-\\d+'] });
  const [workflow, agent] = ['w ACME-12', 'bot ACME-12'];
  const batch = { workflow, tasks: [{ title: 'Pack' }] };
  await use('enqueue_batch', batch);
  await use('register_agent', { name: agent });
  db.exec(`UPDATE tasks SET workflow = 'w [redacted]'; UPDATE task_agents SET name = 'bot [redacted]'`);
  expect(await use('enqueue_batch', batch)).toMatchObject({ ids: [1], added: 0 });
  expect((await use('resume_delta', { workflow })).tasks).toMatchObject([{ id: 1 }]);
  await use('register_agent', { name: agent });
  expect((await use('list_agents')).total).toBe(1);
});
