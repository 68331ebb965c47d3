import { readFileSync, utimesSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pi } from '../../electron/agents/pi/index.ts';
import { Followers } from '../../electron/sessions/worker/followers.ts';
import { agentHome, replaceFile } from '../support/agent-home.ts';
import { append, call, names, openCatalog, result, turn, writeSession } from './history.ts';

test('a dormant session keeps no reader, and is followed again from its next write', async () => {
  const places = agentHome();
  const file = writeSession(places, 'one', turn('first'));
  const catalog = openCatalog(places);
  await catalog.list();
  const open = vi.spyOn(pi, 'open');
  onTestFinished(() => open.mockRestore());
  const followers = new Followers(places, catalog);
  const follow = async (afresh = false) => {
    const request = { agent: 'pi', nativeId: 'one', file, cwd: null, driven: false, afresh } as const;
    const { from, transcript } = (await followers.follow('key', request))!;
    return { from, rows: transcript.rows.length, readers: open.mock.calls.length };
  };
  expect(await follow(true)).toEqual({ from: 0, rows: 2, readers: 1 });
  expect(await follow()).toEqual({ from: 2, rows: 0, readers: 1 });
  append(file, turn('second'));
  expect(await follow()).toEqual({ from: 2, rows: 2, readers: 2 });
  append(file, turn('third'));
  expect(await follow()).toEqual({ from: 4, rows: 2, readers: 2 });
});

test('the index reads through a Pickle’s reader, which misses neither rows nor output', async () => {
  const places = agentHome();
  const file = writeSession(places, 'one', turn('first'), { at: Date.now() });
  const catalog = openCatalog(places);
  await catalog.list();
  const followers = new Followers(places, catalog);
  catalog.indexer.borrowFollower = (source) => followers.followerOf(source);
  catalog.indexer.watchingSince = Date.now();
  const open = vi.spyOn(pi, 'open');
  onTestFinished(() => open.mockRestore());
  const request = { agent: 'pi', nativeId: 'one', file, cwd: null, driven: false, afresh: false } as const;
  await followers.follow('key', request);

  for (const [from, word] of [
    [2, 'walrus'],
    [5, 'narwhal'],
  ] as const) {
    append(file, [call('bash', { command: 'ls' }), result('cart.ts'), ...turn(word)]);
    expect(names(await catalog.search(word))).toEqual(['one']);
    expect(await followers.follow('key', request)).toMatchObject({
      from,
      transcript: { rows: [{ output: 'cart.ts' }, { text: word }, { text: 'Done.' }] },
    });
  }
  expect(open).toHaveBeenCalledTimes(1);

  // Claude Code touches its file as it starts, and then writes. The index may look in between.
  const driven = { ...request, driven: true };
  await followers.follow('key', driven);
  utimesSync(file, new Date(), new Date(Date.now() + 5000));
  await catalog.search('walrus');
  append(file, turn('more'));
  expect(await followers.follow('key', driven)).toMatchObject({ from: 8 });
  expect(open).toHaveBeenCalledTimes(1);
});

test('a log that is touched or put back as it was keeps its rows, and one that is edited does not', async () => {
  const places = agentHome();
  const file = writeSession(places, 'one', [...turn('first'), ...turn('second')], { at: Date.now() });
  const followers = new Followers(places);
  const request = { agent: 'pi', nativeId: 'one', file, cwd: null, driven: true, afresh: false } as const;
  const kept = async () => (await followers.follow('key', request))!.from;
  await kept();
  utimesSync(file, new Date(), new Date(Date.now() + 5000));
  expect(await kept()).toBe(4);
  replaceFile(file, readFileSync(file, 'utf8'));
  expect(await kept()).toBe(4);
  replaceFile(file, readFileSync(file, 'utf8').replace('second', 'edited'));
  expect(await kept()).toBe(0);
});
