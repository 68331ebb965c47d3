import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { setUpClaude, tool } from './support.ts';

test('a command waits for the person, who can refuse with a reason, allow once or allow always', async () => {
  const { pickle, question, settings, world, lastRequest } = await setUpClaude();
  settings({});
  const command = 'sh -c "echo ran >> log"';
  const log = `${world.project}/log`;
  await pickle.send(`Go\n${`RUN ${command}\n`.repeat(4)}`);
  const first = await question();
  expect(first).toMatchObject({ kind: 'permission', command });
  expect(await pickle.status()).toBe('waiting');
  await first.answer(false, 'Use the Makefile');
  const second = await question();
  expect(existsSync(log)).toBe(false);
  expect(lastRequest()).toContain('Use the Makefile');
  await second.answer(true);
  const third = await question();
  expect(third.options).toEqual([expect.stringMatching(/^Always allow “sh -c .*” in this project$/)]);
  await third.answer(third.options![0]);
  expect(await pickle.wait()).toMatchObject({ status: 'completed' });
  expect(readFileSync(log, 'utf8')).toBe('ran\n'.repeat(3));
  expect((await pickle.show()).actions.map(({ outcome }) => outcome)).toEqual([
    'interrupted',
    'ok',
    'ok',
    'ok',
  ]);
  expect(await pickle.texts('user')).toContain('Use the Makefile');
});

test('an edit shows what it would overwrite, and Stop approves nothing and keeps a waiting steer', async () => {
  const { pickle, question, settings, world, call, id, card } = await setUpClaude();
  settings({});
  const file = world.write('shop/tax.js', 'old\n');
  await pickle.send(`Go\nREAD ${file}\nWRITE ${file} new`);
  expect(await question()).toMatchObject({
    title: `Change ${file}?`,
    diff: '@@ -1,1 +1,1 @@\n-old\n+new',
    options: ['Allow all edits in this session'],
  });
  await pickle.send('steer');
  await expect.poll(() => card(id).queue[0].sending).toBe(true);
  await call('stop', { id });
  expect(await pickle.show()).toMatchObject({ status: 'stopped', questions: [], queue: [{ text: 'steer' }] });
  expect(readFileSync(file, 'utf8')).toBe('old\n');
  expect(await pickle.texts('user')).toHaveLength(1);
});

test('a file rewind spares what the person edited while a command waited for them', async () => {
  const { pickle, question, settings, world, call, id, saveByHand } = await setUpClaude();
  settings({});
  // A script could have written any file.
  world.write('shop/build.sh', 'echo agent > theirs\n');
  await pickle.send('Go\nRUN sh build.sh');
  const asked = await question();
  await saveByHand('mine');
  await asked.answer(true);
  await pickle.wait();
  const { points } = await call('history', { id });
  await call('rewind', { id, messageId: points[0].id, files: true });
  expect(['mine', 'theirs'].map((name) => existsSync(`${world.project}/${name}`))).toEqual([true, false]);
});

test('several choices are asked in turn, and a plan is sent back and then approved', async () => {
  const { pickle, question, call, id, card, lastRequest, world } = await setUpClaude();
  const ask = (text: string, multiSelect: boolean) => ({
    question: text,
    header: 'Pick',
    multiSelect,
    options: ['Red', 'Blue'].map((label) => ({ label, description: `In ${label}` })),
  });
  await pickle.send(
    `Go\n${tool('AskUserQuestion', { questions: [ask('Roof?', false), ask('Walls?', true)] })}`,
  );
  const roof = await question();
  expect(roof).toMatchObject({ kind: 'select', title: 'Roof?', descriptions: ['In Red', 'In Blue'] });
  await roof.answer('Thatch');
  await (await question()).answer(['Red', 'Blue']);
  await pickle.wait();
  expect((await pickle.texts('user')).slice(1)).toEqual(['Thatch', 'Red, Blue']);
  expect((await pickle.show()).draft).toBe('');
  expect((await call('history', { id })).points).toHaveLength(1);

  await pickle.send(
    `Again\n${tool('AskUserQuestion', { questions: [ask('Door?', false), ask('Gate?', false)] })}`,
  );
  await (await question()).answer('Oak, with a knocker');
  await (await question()).answer(null);
  await pickle.wait();
  await expect.poll(async () => (await pickle.show()).draft).toBe('Oak, with a knocker');

  await call('setMode', { id, mode: 'plan' });
  await pickle.say('Think');
  const planFile = new RegExp(`${world.home}/.claude/plans/[\\w-]+.md`).exec(lastRequest())![0];
  const leave = tool('ExitPlanMode', {});
  await pickle.send(`Plan\nWRITE ${planFile} Paint it\n${leave}\n${leave}`);
  const plan = await question();
  expect(plan).toMatchObject({ kind: 'plan', message: expect.stringContaining('Paint it') });
  await plan.answer(false, 'Prime it first');
  const again = await question();
  expect(lastRequest()).toContain('Prime it first');
  await again.answer('Allow all edits in this session');
  await pickle.wait();
  expect(card(id).mode).toBe('acceptEdits');
});
