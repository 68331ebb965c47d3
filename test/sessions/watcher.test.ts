import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import type { Agent, Places } from '../../electron/agents/agent.ts';
import { pi } from '../../electron/agents/pi/index.ts';
import type { SessionEvent } from '../../electron/api/model/catalog.ts';
import { sessionId } from '../../electron/agents/kit/describe.ts';
import { SessionWatcher } from '../../electron/sessions/watch/watcher.ts';
import { standIn } from '../native/stand-in.ts';
import { agentHome } from '../support/agent-home.ts';
import {
  append,
  call,
  HOUR,
  indexOf,
  observedPi,
  openCatalog,
  prompt,
  reply,
  result,
  told,
  turn,
  writeSession,
} from './history.ts';

const MAX_WATCHES = 96;

async function watch(places: Places, agent: Agent = pi) {
  const events: SessionEvent[] = [];
  const watcher = new SessionWatcher(openCatalog(places, [agent]), {
    onEvent: (event) => events.push(event),
    onError: (error) => expect.unreachable(String(error)),
    maxWatches: MAX_WATCHES,
  });
  onTestFinished(() => watcher.close());
  await watcher.ready;
  return {
    events,
    until: (line: string) => expect.poll(() => events.map(told), { timeout: 90_000 }).toContain(line),
  };
}

const systemWatches = () => process.getActiveResourcesInfo().filter((kind) => kind === 'FSEventWrap').length;

test('history is marked, and then a session is followed to its end and its deletion', async () => {
  const places = agentHome();
  const file = writeSession(places, 'one', [call('edit', { path: 'old.ts' }), result(''), ...turn('x')]);
  const { agent, opened } = observedPi();
  const { events, until } = await watch(places, agent);
  expect(events.map(told)).toEqual(['appeared one completed (history)']);

  append(file, [prompt('go'), call('edit', { path: 'cart.ts' }), result('')]);
  await until('changed one running');
  expect(events.at(-1)).toMatchObject({ editedFiles: ['/work/shop/cart.ts'] });
  opened.length = 0;
  append(file, [reply('Done.')]);
  await until('changed one completed');
  expect(opened).toEqual([]);
  rmSync(file);
  await until(`vanished ${sessionId('pi', 'one')}`);
  expect(events).toHaveLength(4);
});

test('what finished while nobody watched is history', async () => {
  const places = agentHome();
  const file = writeSession(places, 'one', [prompt('go')]);
  await openCatalog(places).list();
  append(file, [reply('Done.')]);
  expect((await watch(places)).events.map(told)).toEqual(['appeared one completed (history)']);
});

test('a root that appears later is seen, and a replayed file runs', async () => {
  const places = agentHome();
  const { until } = await watch(places);
  writeSession(places, 'first', [prompt('go')], { modifiedAt: Date.now() });
  await until('appeared first running');
});

test('an append is seen through the system watch, with no rescan to find it', async () => {
  const places = agentHome();
  const file = writeSession(places, 'one', turn('x'));
  let frozen = false;
  const { until } = await watch(places, {
    ...pi,
    discover: () => (frozen ? expect.unreachable() : pi.discover(places)),
  });
  await expect.poll(systemWatches).toBe(2);
  frozen = true;
  append(file, [prompt('go')]);
  await until('changed one running');
});

test('a killed process interrupts its session', async () => {
  const places = agentHome();
  const runner = await standIn(places.home, { title: 'pi' });
  writeSession(places, 'one', [prompt('go')], { cwd: places.home, at: Date.now() });
  const { events, until } = await watch(places);
  expect(events.map(told)).toEqual(['appeared one running (history)']);
  await runner.kill();
  await until('changed one interrupted');
});

test("a subagent's work is told as its parent's", async () => {
  const places = agentHome();
  writeSession(places, 'main', [prompt('go')]);
  const { events, until } = await watch(places, observedPi().agent);
  writeSession(places, 'main+scout', [call('edit', { path: 'a.ts' }), result(''), reply('Done.')], {
    at: Date.now(),
  });
  await until('changed main running');
  expect(events.slice(1)).toMatchObject([{ editedFiles: ['/work/shop/a.ts'] }]);
});

test('two thousand folders take few watches, and the coldest is still live', async () => {
  const places = agentHome();
  const files = Array.from({ length: 2000 }, (_, age) =>
    writeSession(places, `s${age}`, turn('x'), { folder: `p${age}`, at: Date.now() - (age + 1) * HOUR }),
  );
  const { until } = await watch(places);
  await expect.poll(systemWatches).toBe(MAX_WATCHES);
  append(files.at(-1)!, [prompt('go')]);
  await until('changed s1999 running');
});

test('deleting the index makes no session vanish or change', async () => {
  const places = agentHome();
  writeSession(places, 'one', turn('x'));
  const { events, until } = await watch(places);
  rmSync(indexOf(places));
  writeSession(places, 'two', turn('x'));
  await until('appeared two completed');
  expect(events).toHaveLength(2);
});
