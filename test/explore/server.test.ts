import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { methods } from '../../electron/api/methods/host.ts';
import { isOurHost } from '../../electron/explore/guard.ts';
import { call as toolCall, prompt, writeSession } from '../sessions/history.ts';
import { createWorld } from '../support/world.ts';
import { CLAUDE_ID, startExplore, writeHistory } from './fixtures.ts';

async function explore(world?: Awaited<ReturnType<typeof createWorld>>) {
  world ??= await createWorld();
  writeHistory(world);
  const server = await startExplore(world);
  async function send(path: string, headers = {}, body?: string) {
    const options = { host: '127.0.0.1', port: server.port, path, headers, agent: false };
    const [response] = await once(
      request({ ...options, method: body ? 'POST' : 'GET' }).end(body),
      'response',
    );
    return { status: response.statusCode, body: await text(response) };
  }
  const call = async (name: string, input: object = {}) =>
    JSON.parse((await send(`/${server.token}/call`, {}, JSON.stringify({ name, input }))).body);
  return { world, ...server, send, call };
}

test('listens on loopback with a token of its own, and ends on a signal', async () => {
  const { world, url, address, port, token, child, exited } = await explore();
  expect({ address, url }).toEqual({ address: '127.0.0.1', url: `http://127.0.0.1:${port}/${token}/` });
  expect(await world.cli('explore', '--port', String(port))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port} cannot be used`),
  });
  expect((await world.cli('explore', '--port', '70000')).code).toBe(2);
  child.kill('SIGINT');
  expect(await exited).toEqual([0, null]);
  expect((await startExplore(world, '--port', String(port))).token).not.toBe(token);
});

test('answers only with the token, its own host name and its own origin', async () => {
  const { send, token, port } = await explore();
  const body = JSON.stringify({ name: 'sessions', input: {} });
  const status = async (...args: Parameters<typeof send>) => (await send(...args)).status;
  expect(await status(`/${token}/`)).toBe(200);
  expect(await status(`/${token}/call`, { Origin: `http://127.0.0.1:${port}` }, body)).toBe(200);
  expect(await status(`/${token}/call`, { Host: 'localhost:9', Origin: 'http://localhost:9' }, body)).toBe(
    200,
  );

  for (const path of ['/', '/call', `/${'0'.repeat(token.length)}/call`, `/${token}0/call`])
    expect([await status(path), await status(path, {}, body)]).toEqual([401, 401]);
  for (const headers of [
    { Host: `site.test:${port}` },
    { Origin: 'http://site.test' },
    { Origin: 'http://127.0.0.1:9' },
    { Origin: 'null' },
  ])
    expect(await status(`/${token}/call`, headers, body)).toBe(403);
  for (const path of ['../pickle.cjs', 'assets/../../pickle.cjs', 'assets/none.js', 'call'])
    expect(await status(`/${token}/${path}`)).toBe(404);
  expect(await status(`/${token}/call`, {}, 'not JSON')).toBe(400);
  expect(await status(`/${token}/call`, { 'Content-Length': 2 ** 21 }, body)).toBe(413);
});

test.each([
  ['box:8000', true],
  ['BOX.local:8000', true],
  ['192.0.2.7:8000', true],
  ['[2001:db8::1]:8000', true],
  ['box.site.test:8000', false],
  ['127.0.0.1.site.test', false],
])('the host %s is served remotely: %s, and never on loopback', (host, served) => {
  expect([isOurHost(host, 'Box'), isOurHost(host, null)]).toEqual([served, false]);
});

test('beside a host, it knows the Pickles but serves no method that acts', async () => {
  const world = await createWorld();
  await world.serve();
  const { id } = await world.json('new', '--cwd', world.project);
  const { call } = await explore(world);
  expect((await call('snapshot')).result.pickles).toMatchObject([{ id }]);

  const served = [];
  for (const name of [...Object.keys(methods), 'constructor'])
    if (!(await call(name)).refused?.text.includes('only in the app')) served.push(name);
  // Spelled out, so that opening another method to browsers takes a second thought.
  expect(served.sort()).toEqual([
    'actionMarks',
    'browseSessions',
    'checkpointWorkspaces',
    'gain',
    'handoffBrief',
    'handoffTargets',
    'markAction',
    'openWork',
    'sessionMatches',
    'sessionNews',
    'sessionOverview',
    'sessionRows',
    'sessionSubagents',
    'sessionTimeline',
    'sessionWork',
    'sessions',
    'snapshot',
    'unreadableSessions',
    'usage',
    'workReceipt',
  ]);
});

test('the timeline names an action in words, and a mark made in the browser is the one that the command line shows', async () => {
  const world = await createWorld();
  writeSession(world, 'asks', [prompt('Tax'), toolCall('ask', { questions: [{ question: 'Which rate?' }] })]);
  const { call } = await explore(world);
  expect((await call('sessionTimeline', { id: 'asks' })).result).toMatchObject([{ subject: 'Which rate?' }]);
  const [{ id }] = (await call('sessions', { agent: 'claude-code' })).result;
  const [, edit] = (await call('sessionTimeline', { id })).result;
  await call('markAction', { id, rowId: edit.rowId, mark: 'confirmed' });
  expect((await world.json('actions', CLAUDE_ID))[edit.index - 1]).toMatchObject({
    kind: 'edit',
    curation: 'confirmed',
  });
});
