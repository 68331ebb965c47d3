import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { needOf } from '../../electron/api/model/attention.ts';
import { DEFAULT_BINDINGS } from '../../electron/api/settings/shortcuts.ts';
import { pickleOn, setUp } from '../support/host.ts';

test('a failure needs the person until it is dismissed, and the next one needs them again', async () => {
  const { call, pickle, id, banners, restart } = await setUp();
  const need = async () => needOf(await call('summary', { id }));
  await pickle.say('Could you please add tax\nFAIL');
  await expect
    .poll(() => banners)
    .toEqual([{ title: 'Failed: Add tax', body: expect.stringMatching(/^[^{]*The model choked$/) }]);
  await call('markRead', { id });
  expect(await need()).toBe('trouble');
  await call('dismiss', { id });
  await call('configure', { id, title: 'Please keep this name' });
  await restart();
  expect(await pickle.show()).toMatchObject({ status: 'failed', title: 'Please keep this name' });
  expect(await need()).toBeNull();

  // Equal times are the whole day.
  await call('updateSettings', { quietHours: { on: true, from: '09:00', to: '09:00' } });
  await pickle.say('Again\nFAIL');
  await expect.poll(async () => (await call('summary', { id })).unread).toBe(true);
  await call('markRead', { id });
  expect(await need()).toBe('trouble');
  expect(banners).toHaveLength(1);
});

test('the overview and the Hub know what a Pickle does, since when, where and at what cost', async () => {
  const { world, call, pickle, id } = await setUp();
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      cwd: world.project,
      env: world.env,
    });
  git('init', '-qb', 'main');
  git('commit', '-qm', 'First', '--allow-empty');
  git('worktree', 'add', '-qb', 'side', '../side');
  mkdirSync(`${world.home}/side/src`);
  const side = await call('create', { cwd: `${world.home}/side/src` });
  expect(side.project).toBe(world.project);

  world.installExtension();
  const wait = 'until test -e go; do sleep 0.05; done';
  await pickle.send(`Build\nRUN ${wait}\nRUN echo guarded`);
  await expect.poll(() => call('summary', { id })).toMatchObject({ status: 'running', doing: wait });
  const released = Date.now();
  world.write('shop/go', '');
  expect(Date.parse((await pickle.wait()).since)).toBeGreaterThanOrEqual(released);

  const listed = async (status: 'waiting' | 'running') =>
    (await call('browseSessions', { query: '', limit: 9, status })).sessions;
  await expect.poll(() => listed('waiting')).toMatchObject([{ title: 'Build', status: 'waiting' }]);
  expect(await listed('running')).toEqual([]);
  await expect.poll(async () => (await call('particulars', {}))[id].usage.cost).toBeGreaterThan(0);
  expect(await call('particulars', {})).toMatchObject({
    [id]: { branch: 'main' },
    [side.id]: { branch: 'side', usage: { cost: null } },
  });
});

test('an overwrite is warned of once, at the write, until it is dismissed; talk and a duplicate are not', async () => {
  const { call, pickle, newPickle, banners, core } = await setUp();
  const warnings = () => banners.filter(({ title }) => title.startsWith('Two sessions'));
  const marked = async () => (await call('snapshot', {})).pickles.map(({ conflict }) => conflict);
  const seen = new Map<string, string>();
  core().catalog.on(
    'session',
    (event) => event.kind !== 'vanished' && seen.set(event.session.nativeId, event.session.updatedAt),
  );
  const noticed = async ({ id }: { id: string }) => {
    const { nativeId, updatedAt } = await call('show', { id });
    await expect.poll(() => seen.get(nativeId)).toBe(updatedAt);
  };
  await pickle.say('First task\nWRITE shared.js one');
  await noticed(pickle);
  const other = await newPickle();
  await other.say('Second task\nWRITE shared.js two');
  await expect.poll(marked).toEqual([true, true]);

  await Promise.all([pickle.say('Why?'), other.say('How?')]);
  await Promise.all([noticed(pickle), noticed(other)]);
  expect(await marked()).toEqual([true, true]);
  await call('dismiss', pickle);
  await noticed(await call('duplicate', pickle));
  expect(await marked()).toEqual([false, true, false]);
  expect(warnings().map(({ body }) => body)).toEqual([
    '“Second task” and “First task” are both editing shared.js.',
  ]);
});

test('a new Pickle runs the default model, and a continuation the one just chosen, never the limited one', async () => {
  const { world, model, call, pickle, id } = await setUp();
  await pickle.say('Add tax\nLIMIT');
  await expect(call('continueInPickle', { id, brief: 'Go on' })).rejects.toThrow(
    'Pi (Scripted) is still at its limit',
  );
  await call('setModel', { id, provider: 'local', modelId: 'small' });
  const next = await pickleOn(call, (await call('continueInPickle', { id, brief: 'Go on' })).id).wait();
  expect([next.title, model.requests.at(-1)?.model]).toEqual(['Add tax (continued)', 'small']);

  await call('updateSettings', { newPickle: { agent: 'pi', model: 'small' } });
  await pickleOn(call, (await call('create', { cwd: world.project, text: 'By default' })).id).wait();
  expect([model.prompts(), model.requests.at(-1)?.model]).toEqual([['By default'], 'small']);
  await call('updateSettings', { newPickle: { agent: 'codex', model: 'gpt' } });
  expect(await call('create', { cwd: world.project })).toMatchObject({ agent: 'codex' });
  expect(await call('show', await call('create', { cwd: world.project, agent: 'pi' }))).toMatchObject({
    model: null,
  });
});

test('shortcuts that the first release stored open with the ones added since', async () => {
  const { call, core, restart } = await setUp();
  const { overview, ...released } = {
    ...DEFAULT_BINDINGS,
    quickInput: { kind: 'doubleTap', modifier: 'Alt' },
  };
  core().store.db.prepare('REPLACE INTO settings VALUES (?, ?)').run('shortcuts', JSON.stringify(released));
  await restart();
  const { shortcuts } = (await call('snapshot', {})).shared.settings;
  expect(shortcuts).toEqual({ ...released, overview });
  await call('updateSettings', { shortcuts });
});
