import { expect, it } from 'vitest';
import { MAX_NOTE_CHARS, MAX_PINNED_FACTS } from '../../electron/api/model/handoff.ts';
import { parseCapture, toCapture } from '../../electron/handoff/capture.ts';
import { CurationTable } from '../../electron/store/curation.ts';
import { setUp } from '../support/host.ts';
import { worldWithSession } from './project.ts';
import { stateOf, user } from './states.ts';

it('pins, lists and unpins with no host, and hands the facts on redacted', async () => {
  const { json, cli, id } = await worldWithSession();
  await json('remember', id, 'Tax is 19%');
  expect(await json('remember', id, 'Use DB_PASSWORD=swordfish')).toHaveLength(2);
  expect(await json('remember', id, '--remove', '1')).toEqual(['Use DB_PASSWORD=swordfish']);
  expect((await cli('remember', id)).stdout).toBe('1. Use DB_PASSWORD=swordfish\n');
  expect(await cli('remember', id, '--remove', '2')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no fact 2'),
  });
  expect((await json('handoff', id, '--stdout', '--tokens', '500')).text).toContain(
    'Use DB_PASSWORD=[redacted]',
  );
  expect((await json('capture', id, '--stdout')).facts).toEqual(['Use DB_PASSWORD=[redacted]']);
});

it('goes through a running host, for a Pickle that has no file yet', async () => {
  const { id, world, core } = await setUp();
  const changed: string[] = [];
  core().curationChanged = (session) => changed.push(session);
  expect(await world.json('remember', id, 'Tax is 19%')).toEqual(['Tax is 19%']);
  await world.json('goal', id, 'Ship tax');
  const { id: session } = await world.json('decide', id, 'Use cents', 'Floats drift');
  expect(changed).toEqual([session, session, session]);

  const table = new CurationTable(core().store.db);
  expect(table.of(session)).toMatchObject({ goal: 'Ship tax', facts: ['Tax is 19%'] });
  table.forget(session);
  expect(table.of(session)).toEqual({ marks: {}, goal: null, decisions: [], facts: [] });
});

it('pins a fact once, and refuses what is past the limits', async () => {
  const { id, call } = await setUp();
  const remember = (text: string) => call('remember', { id, text });
  for (const text of [' ', 'x'.repeat(MAX_NOTE_CHARS + 1)])
    await expect(remember(text)).rejects.toThrow('characters');
  for (let at = 0; at < MAX_PINNED_FACTS; at++) await remember(`Fact ${at}`);
  expect((await remember(' Fact 0\n'))[0]).toBe('Fact 0');
  await expect(remember('One more')).rejects.toThrow('Remove one first');
  expect(await call('unremember', { id, text: 'Fact 0' })).toHaveLength(MAX_PINNED_FACTS - 1);
});

it('opens a capture that has no list of facts', async () => {
  const { facts, ...older } = toCapture(await stateOf([user('Go')]), (text) => text);
  expect(parseCapture(JSON.stringify(older), 'capture').facts).toEqual([]);
});
