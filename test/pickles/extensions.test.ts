import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { setUp } from '../support/host.ts';

async function withExtension() {
  const context = await setUp();
  context.world.installExtension();
  return context;
}

test('a command that runs no turn restores the earlier status and announces nothing', async () => {
  const { pickle, banners, call, id } = await withExtension();
  await pickle.say('broken\nFAIL');
  await pickle.say('/hello there', '/hello there');
  expect(await pickle.show()).toMatchObject({ status: 'failed', queue: [] });
  const ran = ['Ran /hello there', 'Hello there'];
  expect(await pickle.texts('system')).toEqual([...ran, ...ran]);
  expect(banners.map(({ title }) => title)).toEqual(['Failed: broken']);
  const names = (await call('slashCommands', { id })).map(({ name }) => name);
  expect(names).toContain('hello');
  expect(names).not.toContain('pickle-hud');
});

test('a question makes the Pickle wait and raises a banner; the answer lets it go on', async () => {
  const { pickle, banners, call, id } = await withExtension();
  await pickle.say('Do it\nRUN echo guarded');
  const { status, questions } = await pickle.show();
  expect(status).toBe('waiting');
  expect(banners).toEqual([
    {
      title: expect.stringContaining('Needs an answer: Do it'),
      body: expect.stringMatching(/^Allow this command\?\n.*guarded/),
    },
  ]);
  await call('answer', { id, questionId: questions[0].id, value: true });
  await pickle.wait();
  expect(await pickle.show()).toMatchObject({ status: 'completed', actions: [{ outcome: 'ok' }] });
});

test('Stop cancels a question and those that follow it', async () => {
  const { pickle, call, id } = await withExtension();
  await pickle.say('/survey');
  await call('stop', { id });
  expect(await pickle.show()).toMatchObject({ status: 'stopped', questions: [], queue: [] });
});

test('Stop ends a Pi whose extension will not return', async () => {
  const { pickle, call, id, card } = await withExtension();
  await pickle.send('/hang');
  await expect.poll(() => card(id).queue[0].sending).toBe(true);
  expect(await call('stop', { id })).toMatchObject({ status: 'stopped', queued: 0 });
  expect((await pickle.show()).actions).toMatchObject([{ command: '/hang', outcome: 'interrupted' }]);
  await pickle.say('still works');
  expect(await pickle.texts('assistant')).toEqual(['Done: still works']);
});

test('a turn or a new session that an extension starts is followed', async () => {
  const { pickle, call, id } = await withExtension();
  await pickle.say('/delegate by proxy');
  await expect.poll(() => pickle.texts('assistant')).toEqual(['Done: by proxy']);
  await pickle.wait();
  const before = await pickle.file();
  await pickle.say('/fresh', 'in the new one');
  expect(await pickle.texts('user')).toEqual(['in the new one']);
  expect((await call('summary', { id })).file).not.toBe(before);
});

test("a project's own Pi resources load only once the person trusts it", async () => {
  const { pickle, call, id, card, world, model } = await setUp();
  world.write('shop/.pi/APPEND_SYSTEM.md', 'Speak like a pirate.');
  await pickle.say('before');
  expect(card(id).asksTrust).toBe(true);
  expect(JSON.stringify(model.requests)).not.toContain('pirate');
  await call('trust', { id, trusted: true });
  await pickle.say('after');
  expect(card(id).asksTrust).toBe(false);
  expect(JSON.stringify(model.requests.at(-1))).toContain('pirate');
  expect(readFileSync(`${world.home}/.pi/agent/trust.json`, 'utf8')).toContain(world.project);
});

const onStart = (code: string) =>
  `export default (pi) => pi.on('session_start', async (_event, { ui }) => { ${code} });`;

test('an extension that passes the wrong types harms nothing', async () => {
  const { pickle, world, card, id } = await setUp();
  world.write(
    '.pi/agent/extensions/sloppy.js',
    onStart(`ui.setStatus('count', 3); ui.notify({ code: 1 }); ui.setWidget('w', [null]);`),
  );
  await pickle.say('hello');
  expect(await pickle.status()).toBe('completed');
  expect(card(id).extensionLines).toContain('3');
});

test('a question that Pi cannot take an answer to while it starts is named, and the message is kept', async () => {
  const { pickle, world } = await setUp();
  world.write('.pi/agent/extensions/eager.js', onStart(`await ui.confirm('Enable it?', '');`));
  await pickle.say('hello');
  expect(await pickle.texts('error')).toEqual([
    expect.stringContaining('A Pi extension asks “Enable it?” while Pi starts'),
  ]);
  expect(await pickle.queued()).toEqual(['hello']);
});
