import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Places } from '../../electron/agents/agent.ts';
import type { IndexProgress } from '../../electron/api/model/catalog.ts';
import { Refusal } from '../../electron/api/language.ts';
import { LiveCatalog } from '../../electron/sessions/worker/live-catalog.ts';
import { agentHome } from '../support/agent-home.ts';
import { append, dataFolderOf, names, prompt, told, turn, writeSession } from './history.ts';

function start(places: Places, workerFile?: string) {
  const catalog = new LiveCatalog({ dataFolder: dataFolderOf(places), places, workerFile });
  onTestFinished(() => catalog.close());
  const events: string[] = [];
  catalog.on('session', (event) => events.push(told(event)));
  return { catalog, events };
}

test('the worker indexes with progress, answers, and passes refusals on', async () => {
  const places = agentHome();
  writeSession(places, 'one', turn('round the total'));
  const { catalog, events } = start(places);
  const progress: IndexProgress[] = [];
  catalog.on('progress', (step) => progress.push(step));
  await once(catalog, 'ready');
  expect(progress.at(-1)).toEqual({ done: 1, total: 1 });
  expect(events).toEqual(['appeared one completed (history)']);
  expect(names(await catalog.list())).toEqual(['one']);
  expect(names(await catalog.searchIndexed('total'))).toEqual(['one']);
  expect((await catalog.read('one')).transcript.rows).toHaveLength(2);
  await expect(catalog.find('nope')).rejects.toEqual(
    new Refusal('No session has the id {{id}}.', { id: 'nope' }),
  );
  await catalog.close();
  await expect(catalog.list()).rejects.toThrow('closed');
});

test('a dead worker is replaced: calls are answered, and only what changed is told', async () => {
  const places = agentHome();
  const file = writeSession(places, 'one', turn('x'));
  writeSession(places, 'two', turn('x'));
  const { catalog, events } = start(places);
  await once(catalog, 'ready');
  events.length = 0;

  const death = catalog.worker?.terminate();
  const listed = catalog.list();
  await death;
  append(file, [prompt('go')]);
  await once(catalog, 'ready');
  expect(names(await listed)).toEqual(['one', 'two']);
  expect(events).toEqual(['changed one running']);
});

test('a worker that cannot start fails calls with the cause', async () => {
  const places = agentHome({ 'broken.mjs': 'throw new Error("No SQLite")' });
  await expect(start(places, join(places.home, 'broken.mjs')).catalog.list()).rejects.toThrow('No SQLite');
});

test('several workers build one index at once', async () => {
  const places = agentHome();
  for (let at = 0; at < 300; at++) writeSession(places, `s${at}`, turn(`total ${'word '.repeat(2000)}`));
  const searches = [1, 2, 3].map(() => start(places).catalog.search('total'));
  expect((await Promise.all(searches)).map((hits) => hits.length)).toEqual([300, 300, 300]);
});
