// The short cuts that a large history gets must give the answers of the long way.
import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Places } from '../../electron/agents/agent.ts';
import { claudeCode } from '../../electron/agents/claude-code/index.ts';
import { sessionId } from '../../electron/agents/kit/describe.ts';
import { pi } from '../../electron/agents/pi/index.ts';
import { IndexStore } from '../../electron/sessions/index/index-store.ts';
import { SessionWatcher } from '../../electron/sessions/watch/watcher.ts';
import { agentHome, jsonl } from '../support/agent-home.ts';
import { append, HOUR, names, observedPi, openCatalog, turn, writeSession } from './history.ts';

const SESSIONS = 120;

function writeMany(places: Places, modifiedAt?: number) {
  return Array.from({ length: SESSIONS }, (_, age) => {
    const at = Date.now() - (age + 1) * 3 * HOUR;
    return writeSession(places, `s${age}`, turn('x'), {
      folder: `p${age}`,
      at,
      modifiedAt: modifiedAt ?? at,
    });
  });
}

test('a page knows of copies and parents that are far older than it', async () => {
  const places = agentHome();
  writeMany(places);
  const longAgo = Date.now() - 1000 * HOUR;
  writeSession(places, 's0', [...turn('x'), ...turn('further')], { folder: 'copy', at: longAgo });
  writeSession(places, 's99+scout', turn('x'));
  const { agent } = observedPi();
  const all = await openCatalog(places, [agent]).list();
  const catalog = openCatalog(places, [agent]);
  expect(await catalog.list({ limit: 3 })).toEqual(all.slice(0, 3));
  expect(names(all.slice(0, 3))).toEqual(['s1', 's2', 's3']);
  expect(catalog.indexer.index.entries.isComplete).toBe(false);
});

test('a search loads only what matches, with its parents and copies', async () => {
  const places = agentHome();
  writeMany(places);
  writeSession(places, 's7', turn('walrus'), { folder: 'outgrown' });
  writeSession(places, 's7', [...turn('x'), ...turn('further')], { folder: 'copy' });
  writeSession(places, 's99+scout', turn('walrus'));
  const { agent } = observedPi();
  const titles = { [sessionId('pi', 's50')]: 'Walrus notes' };
  const all = await openCatalog(places, [agent]).search('walrus', { titles });
  expect(names(all)).toEqual(['s50', 's99']);
  const catalog = openCatalog(places, [agent]);
  expect(await catalog.search('walrus', { titles })).toEqual(all);
  expect(catalog.indexer.index.entries.isComplete).toBe(false);
});

test('the first page of a restored history reads few files', async () => {
  const places = agentHome();
  writeMany(places, Date.now());
  const { agent, opened } = observedPi();
  expect(names(await openCatalog(places, [agent]).list({ limit: 3 }))).toEqual(['s0', 's1', 's2']);
  expect(opened.length).toBeLessThan(8);
});

test('a Claude Code session is read without listing other projects, with the subagent that it has since gained', async () => {
  const log = (sessionId: string) =>
    jsonl([
      { type: 'user', uuid: 'u', parentUuid: null, sessionId, message: { content: 'Round the total' } },
    ]);
  const places = agentHome({
    '.claude/projects/shop/one.jsonl': log('one'),
    '.claude/projects/blog/two.jsonl': log('two'),
    '.claude/projects/tree/one/subagents/.keep': '',
  });
  await openCatalog(places, [claudeCode]).list();
  writeFileSync(join(places.home, '.claude/projects/tree/one/subagents/agent-a1.jsonl'), log('one'));
  const allStamps = vi.spyOn(IndexStore.prototype, 'stamps');
  onTestFinished(() => allStamps.mockRestore());
  const catalog = openCatalog(places, [claudeCode]);
  expect(names((await catalog.read('one')).subagents)).toEqual(['a1']);
  expect(allStamps).not.toHaveBeenCalled();
  expect(catalog.indexer.sources.size).toBe(2);
});

async function watched(places: Places) {
  // So that the folders count as settled.
  const now = Date.now.bind(Date);
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + 60_000);
  onTestFinished(() => clock.mockRestore());
  const discover = vi.fn(pi.discover);
  const catalog = openCatalog(places, [{ ...pi, discover }]);
  const watcher = new SessionWatcher(catalog, {
    onEvent: () => undefined,
    onError: (error) => expect.unreachable(String(error)),
    maxWatches: 10,
  });
  onTestFinished(() => watcher.close());
  await watcher.ready;
  const newest = async () => {
    expect(await watcher.speaksFor(places)).toBe(true);
    return names(await catalog.list({ limit: 1 }))[0];
  };
  const listsNothing = async () => {
    discover.mockClear();
    await newest();
    return discover.mock.calls.length === 0;
  };
  return { watcher, newest, settled: () => expect.poll(listsNothing).toBe(true) };
}

test('a watcher that lists no folder still answers with every change at once', async () => {
  const places = agentHome();
  const files = writeMany(places);
  const target = join(places.home, 'elsewhere.jsonl');
  writeFileSync(target, readFileSync(files[2]!));
  rmSync(files[2]!);
  symlinkSync(target, files[2]!);
  let at = Date.now();
  const { newest, settled } = await watched(places);
  const grow = (file: string) => append(file, turn('more'), (at += 1));
  const changes: [string, () => unknown][] = [
    ['s1', () => grow(files[1]!)],
    ['s110', () => grow(files[110]!)],
    ['s2', () => grow(target)],
    ['new', () => writeSession(places, 'new', turn('x'), { folder: 'p111', at: (at += 1) })],
    ['s2', () => rmSync(dirname(files[111]!), { recursive: true })],
  ];
  for (const [expected, change] of changes) {
    await settled();
    change();
    expect(await newest()).toBe(expected);
  }
});

test('a watcher does not speak for a process that looks elsewhere', async () => {
  const places = agentHome();
  const { watcher } = await watched(places);
  expect(await watcher.speaksFor({ ...places, env: { ...places.env, TERM: 'other' } })).toBe(true);
  expect(await watcher.speaksFor({ ...places, env: { PI_CODING_AGENT_DIR: '/other' } })).toBe(false);
  expect(await watcher.speaksFor({ ...places, home: '/other' })).toBe(false);
});
