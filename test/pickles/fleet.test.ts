import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isAlive } from '../../native/os/processes.ts';
import { pickleOn, setUp } from '../support/host.ts';
import { entriesOf } from '../support/world.ts';

test('a duplicate made mid-turn has its own file and id, and goes its own way', async () => {
  const { pickle, call, id, holdTurn, model } = await setUp();
  await pickle.say('first');
  await holdTurn();
  const summary = await call('duplicate', { id });
  expect(summary).toMatchObject({ title: 'first (copy)', status: 'interrupted' });
  expect(entriesOf(summary.file!)[0].id).toBe(summary.nativeId);
  expect(summary.nativeId).not.toBe((await pickle.show()).nativeId);
  const copy = pickleOn(call, summary.id);
  await copy.say('only in the copy');
  model.release();
  await pickle.wait();
  expect(await copy.texts('user')).toEqual(['first', 'Long job\nHOLD', 'only in the copy']);
  expect(await pickle.texts('user')).toEqual(['first', 'Long job\nHOLD']);
  expect((await copy.show()).usage.output).toBe(20);
});

test('archiving stops the turn, refuses input and loses nothing', async () => {
  const { pickle, call, id, holdTurn, runPid, restart } = await setUp();
  await holdTurn();
  const pid = runPid(id);
  await pickle.send('queued', 'followUp');
  expect(await call('archive', { id })).toMatchObject({ archived: true, status: 'stopped' });
  expect(isAlive(pid)).toBe(false);
  await restart();
  expect(await call('summary', { id })).toMatchObject({ title: 'Long job', status: 'stopped' });
  await expect(pickle.send('no')).rejects.toThrow('This Pickle is archived. Restore it first.');
  await expect(call('resumeQueue', { id })).rejects.toThrow('archived');
  await call('restore', { id });
  expect(await pickle.show()).toMatchObject({
    archived: false,
    queue: [{ text: 'queued' }],
    queuePaused: true,
  });
});

test('deleting needs an archived Pickle, and trashes only a file that we created', async () => {
  const { pickle, call, id, world, trashed } = await setUp();
  await pickle.say('ours');
  const ours = await pickle.file();
  const theirs = world.write(
    'theirs.jsonl',
    readFileSync(ours, 'utf8').replace(/"id":"[^"]+"/, '"id":"their-session"'),
  );
  const opened = await call('openSessionFile', { file: theirs });
  expect((await call('openSessionFile', { file: theirs })).id).toBe(opened.id);
  await expect(call('delete', { id })).rejects.toThrow('This Pickle is not archived.');
  for (const each of [id, opened.id]) {
    await call('archive', { id: each });
    await call('delete', { id: each });
  }
  expect(trashed).toEqual([ours]);
  expect(existsSync(theirs)).toBe(true);
  expect((await call('snapshot', {})).pickles.filter(({ role }) => role === 'pickle')).toEqual([]);
});

test('a wrong folder or file is refused by name', async () => {
  const { call, world } = await setUp();
  await expect(call('create', { cwd: `${world.home}/nowhere` })).rejects.toThrow('nowhere is not a folder.');
  await expect(call('openSessionFile', { file: world.write('notes.jsonl', '{"a":1}\n') })).rejects.toThrow(
    'is not a Pi session.',
  );
});

test("an idle Pi exits, and the chosen model outlives it without changing Pi's default", async () => {
  const { pickle, call, id, model, card, world, holdTurn, runPid, restart } = await setUp({ idleMs: 20 });
  await call('setModel', { id, provider: 'local', modelId: 'small' });
  await restart();
  await holdTurn();
  const pid = runPid(id);
  model.release();
  await expect.poll(() => isAlive(pid)).toBe(false);
  await pickle.say('again');
  expect(model.requests.map((request) => request.model)).toEqual(['small', 'small']);
  expect(card(id).model).toMatchObject({ name: 'Small', contextWindow: 140_000 });
  expect(JSON.parse(readFileSync(`${world.home}/.pi/agent/settings.json`, 'utf8')).defaultModel).toBe(
    'scripted',
  );
});

test('a Pickle that has moved, and the session that it left, have different ids', async () => {
  const { pickle, call, world } = await setUp();
  await pickle.say('ours');
  const file = world.write(
    '.pi/agent/sessions/theirs/theirs.jsonl',
    readFileSync(await pickle.file(), 'utf8').replace(/"id":"[^"]+"/, '"id":"theirs"'),
  );
  const opened = await call('openSessionFile', { file });
  for (const { id } of [pickle, opened]) await call('relocate', { id, cwd: world.home });
  const listed: { id: string; cwd: string }[] = await world.json('list');
  expect(new Set(listed.map(({ id }) => id)).size).toBe(4);
  for (const { id, cwd } of listed) expect(await world.json('show', id)).toMatchObject({ cwd });
});
