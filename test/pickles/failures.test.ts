import { renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hostIn, pickleOn, setUp } from '../support/host.ts';
import { smallDisk } from '../support/small-disk.ts';
import { createWorld, promptsIn } from '../support/world.ts';

test("Pi's own retry makes one banner, a limit has its own status, and the toggle silences only success", async () => {
  const { pickle, call, id, banners } = await setUp();
  await pickle.say('flaky\nBUSY-ONCE');
  await call('configure', { id, notify: false });
  await pickle.say('quiet', 'costly\nLIMIT');
  expect(await pickle.status()).toBe('limited');
  // A limit's banner waits for the list of what it can offer.
  await expect
    .poll(() => banners.map(({ title }) => title))
    .toEqual(['Completed: flaky', 'At a limit: flaky']);
});

test('a Pi that cannot start says why', async () => {
  const { pickle, world } = await setUp();
  world.write('.pi/agent/extensions/bad.js', 'console.error("the bad extension gave up"); process.exit(7);');
  await pickle.say('hello');
  expect(await pickle.show()).toMatchObject({ queue: [{ text: 'hello' }], queuePaused: true });
  expect(await pickle.texts('error')).toEqual([
    'Pi stopped unexpectedly (exit code 7: the bad extension gave up).',
  ]);
});

test('with no login the message is kept, and a login made elsewhere is noticed', async () => {
  const { pickle, call, id, world, core, card } = await setUp({ loggedIn: false });
  expect(await call('checkLogin', {})).toBe('missing');
  await pickle.say('hello');
  expect(await pickle.show()).toMatchObject({
    status: 'failed',
    queue: [{ text: 'hello' }],
    queuePaused: true,
  });
  expect(card(id).problem?.kind).toBe('no-model');
  world.logIn();
  await expect.poll(() => core().login.state).toBe('ready');
  await call('resumeQueue', { id });
  await pickle.wait();
  expect(await pickle.texts('assistant')).toEqual(['Done: hello']);
});

test('a vanished folder keeps the message, and the conversation can move to where it is now', async () => {
  const { pickle, call, id, world, model } = await setUp();
  await pickle.say('first');
  renameSync(world.project, `${world.home}/moved`);
  await pickle.say('where\nRUN touch here');
  expect(await pickle.texts('error')).toEqual([
    expect.stringContaining(`The folder ${world.project} is gone.`),
  ]);
  // The first try names the wrong folder, in which nothing is said.
  for (const cwd of [world.home, `${world.home}/moved`]) await call('relocate', { id, cwd });
  await call('resumeQueue', { id });
  expect(await pickle.wait()).toMatchObject({ status: 'completed', cwd: `${world.home}/moved` });
  rmSync(`${world.home}/moved/here`);
  await pickle.say('last');
  const told = `You now work in ${world.home}/moved. Change nothing in ${world.project}:`;
  expect(model.prompts()).toEqual(['first', expect.stringContaining(told), 'last']);
  expect(await pickle.texts('user')).toEqual(['first', 'where\nRUN touch here', 'last']);

  await call('relocate', { id, cwd: world.home });
  await pickleOn(call, (await call('duplicate', { id })).id).say('one up, in a copy');
  expect(model.prompts().at(-1)).toContain(`You now work in ${world.home}.`);
  expect(model.prompts().at(-1)).not.toContain('Change nothing');
});

test("a full disk under Pi's sessions keeps the message and the finished reply", async ({ skip }) => {
  const { pickle, call, id, world, model, holdTurn } = await setUp();
  const disk = smallDisk(world, `${world.home}/.pi/agent/sessions`, skip);
  const reply = `A long answer. ${'word '.repeat(3000)}`;
  model.replies.set('Long job', reply);
  await holdTurn();
  disk.fill();
  model.release();
  expect(await pickle.wait()).toMatchObject({ status: 'failed' });
  expect(await pickle.texts('assistant')).toEqual([reply]);

  const long = `next ${'x'.repeat(9000)}`;
  await pickle.say(long);
  expect(await pickle.show()).toMatchObject({ status: 'failed', queue: [{ text: long }], queuePaused: true });
  expect(await pickle.texts('error')).toEqual([expect.stringContaining('The disk is full')]);
  disk.free();
  await call('resumeQueue', { id });
  expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
  expect(await pickle.texts('user')).toEqual(['Long job\nHOLD', long]);
});

test('a full disk under the store refuses the message and leaves the draft', async ({ skip }) => {
  const world = await createWorld();
  const disk = smallDisk(world, world.dataFolder, skip);
  const { call, newPickle } = await hostIn(world);
  const pickle = await newPickle();
  const text = 'x'.repeat(50_000);
  await call('saveDraft', { id: pickle.id, text, images: [], seenInserts: 0 });
  disk.fill();
  await expect(call('send', { id: pickle.id, text, fromDraft: { seenInserts: 0 } })).rejects.toThrow(
    /disk is full/,
  );
  expect(await pickle.show()).toMatchObject({ queue: [], draft: text });
  disk.free();
  await call('send', { id: pickle.id, text, fromDraft: { seenInserts: 0 } });
  expect(await pickle.wait()).toMatchObject({ status: 'completed' });
});

test('retrying a message that never started does not revive the stopped turn before it', async () => {
  const { pickle, call, id, world, model, holdTurn, restart } = await setUp();
  await holdTurn('Drop the tables');
  await call('stop', { id });
  await restart();
  const bad = world.write('.pi/agent/extensions/bad.js', 'process.exit(7);');
  await pickle.say('Only list them');
  rmSync(bad);
  await call('retry', { id });
  await pickle.wait();
  expect(model.prompts()).toEqual(['Drop the tables\nHOLD', 'Only list them']);
});

test('a file deleted mid-turn keeps the reply on the card, and the next message starts afresh', async () => {
  const { pickle, model, holdTurn } = await setUp();
  await holdTurn();
  rmSync(await pickle.file());
  model.release();
  expect(await pickle.wait()).toMatchObject({ status: 'failed' });
  expect(await pickle.texts('assistant')).toEqual(['Done: Long job']);
  expect(await pickle.texts('error')).toEqual([expect.stringContaining('starts a fresh conversation')]);
  await pickle.say('again');
  expect(promptsIn(await pickle.file())).toEqual(['again']);
});

test('a Pickle whose file has gone keeps its name, and goes on when the file is put back', async () => {
  const { pickle, call, id, model, world } = await setUp();
  await pickle.say('Fix the tax page');
  const file = await pickle.file();
  renameSync(file, `${world.home}/binned`);
  await call('warm', { id });
  expect.soft(await pickle.show()).toMatchObject({ title: 'Fix the tax page', file: null });
  expect.soft(await pickle.texts('error')).toEqual([expect.stringContaining(file)]);
  renameSync(`${world.home}/binned`, file);
  await pickle.say('And its tests');
  expect(model.prompts()).toEqual(['Fix the tax page', 'And its tests']);
  expect(promptsIn(file)).toEqual(['Fix the tax page', 'And its tests']);
});
