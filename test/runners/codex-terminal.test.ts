// The terminal is played by a second client of the scratch home's own shared server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { Requests } from '../../electron/agents/codex/run/requests.ts';
import { pickleOn } from '../support/host.ts';
import { escalated, setUpCodex } from './codex-support.ts';

const WebSocket = createRequire(import.meta.url)('ws');

async function inTerminal() {
  const host = await setUpCodex();
  const { world } = host;
  const options = { env: world.env, cwd: world.project, stdio: 'ignore' } as const;
  const args = ['app-server', '-c', 'thread_unload_delay_secs=1', '--listen', 'unix://'];
  const server = world.own(spawn('codex', args, options));
  const path = `${world.home}/.codex/app-server-control/app-server-control.sock`;
  await expect.poll(() => existsSync(path)).toBe(true);
  // Asked to leave, it would wait for its turns. The socket itself is outside the home.
  const socketFile = realpathSync(path);
  world.onCleanup(() => (server.kill('SIGKILL'), rmSync(socketFile, { force: true })));
  const socket = new WebSocket(`ws+unix://${path}:/`, { perMessageDeflate: false });
  world.onCleanup(() => socket.terminate());
  const heard: { id?: unknown; method?: string; result? }[] = [];
  socket.on('message', (data) => heard.push(JSON.parse(data)));
  await once(socket, 'open');
  const send = (record: object) => socket.send(JSON.stringify(record));
  const last = (ending: string) => heard.findLast(({ method }) => method?.endsWith(ending));
  async function call(method: string, params: object) {
    heard.length = 0;
    send({ id: method, method, params });
    await expect.poll(() => heard.some(({ id }) => id === method)).toBe(true);
    return heard.find(({ id }) => id === method)!.result;
  }
  await call('initialize', { clientInfo: { name: 'terminal', version: '1' } });
  const threadId = (await call('thread/start', { sandbox: 'read-only' })).thread.id;
  const tile = () => host.core().fleet.ofSession({ agent: 'codex', nativeId: threadId });
  const terminal = {
    async type(text: string) {
      await call('turn/start', { threadId, clientUserMessageId: text, input: [{ type: 'text', text }] });
      await expect.poll(tile).toBeDefined();
      return tile()!.id;
    },
    answer: (decision: string) => send({ id: last('requestApproval')!.id, result: { decision } }),
    sees: (ending: string) => expect.poll(() => last(ending)).toBeDefined(),
    /** The server stays, and keeps the thread for as long as any client does. */
    quit: () => socket.terminate(),
  };
  return { ...host, terminal };
}

test('a request in a terminal can be answered on either side, and the first answer wins', async () => {
  const { terminal, world, question, answer, card } = await inTerminal();
  const id = await terminal.type('one\nWRITE tax.js rate');
  expect(await question(id)).toMatchObject({ kind: 'permission', diff: '+rate' });
  await terminal.sees('requestApproval');
  await answer({ value: true }, id);
  await terminal.sees('serverRequest/resolved');
  await terminal.sees('turn/completed');
  expect(existsSync(`${world.project}/tax.js`)).toBe(true);

  await terminal.type(`two\n${escalated('touch other')}`);
  expect(await question(id)).toMatchObject({ command: 'touch other' });
  await terminal.sees('requestApproval');
  terminal.answer('decline');
  await expect.poll(() => card(id).questions).toEqual([]);
  await terminal.sees('turn/completed');
  expect(existsSync(`${world.project}/other`)).toBe(false);
});

test('a message waits while a terminal has the thread open, even idle', async () => {
  const { terminal, call, model, question, answer } = await inTerminal();
  const pickle = pickleOn(call, await terminal.type('one'));
  await terminal.sees('turn/completed');
  await pickle.send('two');
  await expect.poll(() => pickle.show()).toMatchObject({ elsewhere: true, queued: 1, queuePaused: false });
  const asking = `more\n${escalated('touch other')}`;
  await terminal.type(asking);
  await question(pickle.id);
  await answer({ value: true }, pickle.id);
  await terminal.sees('turn/completed');
  terminal.quit();
  await expect.poll(() => pickle.show()).toMatchObject({ status: 'completed', queued: 0 });
  expect(model.prompts()).toEqual(['one', asking, 'two']);
});

test('an unknown request is turned down, unless a terminal may know it', async () => {
  const written: object[] = [];
  const server = { call: () => Promise.resolve({}), write: (record: object) => written.push(record) };
  const audience = { cwd: null, ask: () => Promise.resolve({ value: true }) };
  const shared = { earlierEdit: () => Promise.resolve(undefined) };
  new Requests(server, { ...audience, shared }).take({ id: 1, method: 'item/new', params: {} });
  new Requests(server, audience).take({ id: 2, method: 'item/new', params: {} });
  await expect.poll(() => written).toMatchObject([{ id: 2, error: { code: -32601 } }]);
});
