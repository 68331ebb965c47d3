import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ALL_RUNNERS } from '../runners/acp-shared.ts';
import { pickleOn } from '../support/host.ts';
import { checkoutAt, queueOf, setUpRepository } from './support.ts';

const SLOW = ['copilot', 'gemini', 'opencode', 'kilo'] as const;

describe.each(['claude-code', 'codex', ...(ALL_RUNNERS ? SLOW : [])] as const)('with %s', (agent) => {
  test('a worker is checked twice, its duplicate works apart, and both count under the project', async () => {
    const { world, main, model, call } = await setUpRepository({ agent });
    await queueOf(world).add({ 'Add tax': 'RUN echo ten > tax.txt' });
    const check = 'test -e tax.txt && test -e ~/checked || { touch ~/checked; false; }';
    const { tasks } = await world.json('work', '--project', main.root, '--agent', agent, '--check', check);
    expect(tasks).toMatchObject([{ status: 'done' }]);
    const worker = pickleOn(call, tasks[0].pickle);
    const first = checkoutAt((await worker.show()).cwd, world);
    expect(await worker.texts('user')).toHaveLength(2);

    const { id, cwd } = await call('duplicateIntoWorktree', { id: worker.id });
    const copy = pickleOn(call, id);
    await copy.say('Try cents\nRUN echo cents > tax.txt');
    expect(model.prompts().at(-1)).toContain(`Change nothing in ${first.root}`);
    expect([checkoutAt(cwd, world).read('tax.txt'), first.read('tax.txt'), main.has('tax.txt')]).toEqual([
      'cents\n',
      'ten\n',
      false,
    ]);
    expect([(await copy.texts('user')).length, (await copy.show()).agent]).toEqual([3, agent]);

    for (const one of [worker, copy]) await call('removeWorktree', { id: one.id, discard: true });
    expect(await call('sessions', { project: main.root })).toHaveLength(2);
    expect(await world.json('usage', '--by', 'project')).toMatchObject([{ key: main.root }]);
  });
});

test('a duplicate can go to another agent, whose trust in the checkout holds for its worktrees and no other folder', async () => {
  const { world, main, model, call, card, newPickle } = await setUpRepository({ agent: 'claude-code' });
  main.commit({ 'CLAUDE.md': 'Prices are in cents.' });
  const source = pickleOn(call, (await call('create', { cwd: main.root, agent: 'pi', model: 'small' })).id);
  await source.say('Add sales tax\nWRITE tax.txt ten');
  const { id, cwd } = await world.json('duplicate', source.id, '--worktree', '--agent', 'claude-code');
  await source.say('Only for the original');
  const copy = pickleOn(call, id);
  await copy.say('Your turn\nRUN echo cents > tax.txt');
  const heard = JSON.stringify(model.requests.at(-1));
  expect(
    ['Add sales tax', 'Prices are in cents.', 'Only for the original'].map((text) => heard.includes(text)),
  ).toEqual([true, true, false]);
  expect([checkoutAt(cwd, world).read('tax.txt'), main.read('tax.txt'), card(id).asksTrust]).toEqual([
    'cents\n',
    'ten\n',
    false,
  ]);
  expect(await copy.texts('system')).toContain('Uncommitted changes stayed behind in ~/shop: tax.txt');

  cpSync(cwd, join(world.home, 'download'), { recursive: true });
  const stranger = await newPickle(join(world.home, 'download'));
  await call('warm', { id: stranger.id });
  expect(card(stranger.id).asksTrust).toBe(true);
});
