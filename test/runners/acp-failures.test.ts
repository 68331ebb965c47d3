// Stand-ins for an agent that cannot be driven.
import { chmodSync, readlinkSync, rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runnerOf } from '../../electron/agents/registry.ts';
import { causeOf } from '../../electron/api/language.ts';
import { isLink } from '../../electron/base/paths.ts';
import { isAlive } from '../../native/os/processes.ts';
import { hostIn, pickleOn } from '../support/host.ts';
import { createWorld } from '../support/world.ts';

/** A program that answers each method with what `answers` holds for it, and dies at any other. */
const speaking = (answers: object) => `
  require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const answer = ${JSON.stringify(answers)}[method];
    if (!answer) throw new RangeError('Out of memory');
    console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });`;
const initialize = { result: { protocolVersion: 1, agentCapabilities: { loadSession: true } } };

test.for([
  ['is missing', null, /no “copilot” on the PATH\. Install it/],
  [
    'is too old',
    `if (process.argv[2] === '--version') console.log('0.0.354'); else process.exit(1)`,
    /too old to be driven\. Update it to 1\.0\.102/,
  ],
  [
    'is logged out',
    speaking({ initialize, 'session/new': { error: { code: -32000, message: 'Sign in' } } }),
    /not logged in\. Run “copilot login”/,
  ],
  ['crashes as it starts', speaking({}), /did not start \(.*Out of memory\)\. Check that “copilot” runs/],
  [
    'crashes at the message',
    speaking({ initialize, 'session/new': { result: { sessionId: 's' } } }),
    /stopped unexpectedly \(.*Out of memory\)/,
  ],
  ['prints words', `console.log('Try our new plan!')`, /it printed “Try our new plan!”.*reinstall/],
  [
    'answers nonsense',
    speaking({ initialize: { result: 7 } }),
    /no answer that could be understood.*reinstall/,
  ],
] as const)(
  'an agent that %s is named with its cure, and the message stays queued',
  async ([, code, words]) => {
    const world = await createWorld();
    world.env.PATH = `${world.home}/bin`;
    const program = world.write('bin/copilot', `#!${process.execPath}\n${code}`);
    chmodSync(program, 0o755);
    const { call } = await hostIn(world);
    const pickle = pickleOn(call, (await call('create', { cwd: world.project, agent: 'copilot' })).id);
    if (code === null) rmSync(program);
    await pickle.say('hello');
    expect(await pickle.texts('error')).toEqual([expect.stringMatching(words)]);
    expect(await pickle.show()).toMatchObject({ queue: [{ text: 'hello' }], queuePaused: true });
  },
);

test.for([
  ['opencode', 'opencode.json'],
  ['kilo', '.kilo/plugins/own.js'],
  ['copilot', '.github/hooks/own.json'],
] as const)('%s starts in a folder with %s only once Trust is pressed', async ([agent, file]) => {
  const world = await createWorld();
  world.write(`shop/${file}`, '{}');
  world.env.PATH = `${world.home}/bin`;
  chmodSync(world.write(`bin/${agent}`, `#!${process.execPath}\n${speaking({})}`), 0o755);
  const { call, card, core } = await hostIn(world);
  const { id } = await call('create', { cwd: world.project, agent });
  const pickle = pickleOn(call, id);
  await core().fleet.find(id).warm();
  expect([card(id).asksTrust, await pickle.status()]).toEqual([true, 'idle']);
  await pickle.say('hello');
  await call('trust', { id, trusted: false });
  await call('retry', { id });
  await pickle.wait();
  expect([card(id).problem?.kind, await pickle.queued()]).toEqual(['untrusted', ['hello']]);

  await call('trust', { id, trusted: true });
  await pickle.wait();
  expect(await pickle.texts('error')).toEqual([expect.stringContaining('Out of memory')]);
  expect(card(id).asksTrust).toBe(false);
});

test('Trust sends the messages that waited for it, and none that a crash or a failure had paused', async () => {
  const world = await createWorld();
  world.env.PATH = `${world.home}/bin`;
  const install = (code: string) =>
    chmodSync(world.write('bin/copilot', `#!${process.execPath}\n${code}`), 0o755);
  const { call, restart } = await hostIn(world);
  install(speaking({ initialize, 'session/new': { result: { sessionId: 's' } } }));
  const { id } = await call('create', { cwd: world.project, agent: 'copilot' });
  const pickle = pickleOn(call, id);
  await pickle.say('crashed');
  install(speaking({}));
  await pickle.say('failed');
  world.write('shop/.github/hooks/own.json', '{}');
  await pickle.say('waits', 'waits to');
  const itemId = (await call('queue', { id })).queue.at(-1)!.id;
  await call('editQueued', { id, itemId, text: 'waits too' });
  await restart();
  await call('trust', { id, trusted: true });
  const { queue } = await call('queue', { id });
  expect(queue.filter(({ paused }) => !paused).map(({ text }) => text)).toEqual(['waits', 'waits too']);
  await pickle.wait();
});

test('of agents that start together, the first sets up their database alone', async () => {
  const world = await createWorld();
  const migrating = `
    const { existsSync, mkdirSync } = require('fs');
    const serve = () => {
      mkdirSync('${world.home}/migrated', { recursive: true });
      const server = require('http').createServer((_, response) => response.writeHead(401).end());
      server.listen(process.argv.at(-1), '127.0.0.1', () => {
        ${speaking({ initialize, 'session/new': { error: { code: -32000 } } })}
        process.stdin.on('end', process.exit);
      });
    };
    if (existsSync('${world.home}/migrated')) serve();
    else setTimeout(serve, 300, mkdirSync('${world.home}/table'));`;
  world.env.PATH = `${world.home}/bin`;
  chmodSync(world.write('bin/opencode', `#!${process.execPath}\n${migrating}`), 0o755);
  const { call } = await hostIn(world);
  const start = async () => {
    const pickle = pickleOn(call, (await call('create', { cwd: world.project, agent: 'opencode' })).id);
    await pickle.say('hello');
    expect(await pickle.texts('error')).toEqual([expect.stringContaining('not logged in')]);
  };
  await Promise.all([start(), start(), start()]);
});

test.for([
  ['a late greeting is waited for', true, /not logged in/],
  ['an agent that never greets is given up on, and ended', false, /no answer that could be understood/],
] as const)('%s', async ([, greets, words]) => {
  const world = await createWorld();
  const pidFile = `${world.home}/pid`;
  const late = `
    if (process.argv[2] === '--version') process.exit();
    process.stdin.once('data', (greeting) => {
      process.on('SIGUSR2', () => {
        ${speaking({ initialize, 'session/new': { error: { code: -32000 } } })}
        process.stdin.emit('data', greeting);
      });
      require('fs').symlinkSync(String(process.pid), '${pidFile}');
    });`;
  world.env.PATH = `${world.home}/bin`;
  chmodSync(world.write('bin/copilot', `#!${process.execPath}\n${late}`), 0o755);
  const { call } = await hostIn(world);
  const pickle = pickleOn(call, (await call('create', { cwd: world.project, agent: 'copilot' })).id);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  await pickle.send('hello');
  // Not `expect.poll`, which would move the clock.
  while (!isLink(pidFile)) await delay(10);
  const pid = Number(readlinkSync(pidFile));
  await vi.advanceTimersByTimeAsync(greets ? 70_000 : 80_000);
  vi.useRealTimers();
  if (greets) process.kill(pid, 'SIGUSR2');
  await expect.poll(() => pickle.texts('error')).toEqual([expect.stringMatching(words)]);
  expect([await pickle.queued(), isAlive(pid)]).toEqual([['hello'], false]);
});

const servesPort = `require('http')
  .createServer((_, response) => response.writeHead(401).end())
  .listen(process.argv.at(-1), '127.0.0.1', listen);`;

test.for([
  ['opencode', 'copy', servesPort],
  ['codex', 'copy', 'listen();'],
  ['codex', 'name', 'listen();'],
] as const)(
  '%s is given up on, and ended, if it never makes a session’s %s',
  async ([agent, what, begin]) => {
    const world = await createWorld();
    const pidFile = `${world.home}/pid`;
    const hanging = `
    const listen = () => require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      const result = { ...${JSON.stringify(initialize.result)}, userAgent: 'codex' };
      if (method === 'initialize') console.log(JSON.stringify({ id, result }));
      else if (id) require('fs').symlinkSync(String(process.pid), '${pidFile}');
    }).on('close', process.exit);
    ${begin}`;
    world.env.PATH = `${world.home}/bin`;
    chmodSync(world.write(`bin/${agent}`, `#!${process.execPath}\n${hanging}`), 0o755);
    const [runner, cwd] = [runnerOf(agent), world.project];
    const places = { home: world.home, platform: process.platform, env: world.env, projects: [] };
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const asked =
      what === 'copy'
        ? runner.copy({ nativeId: 's', file: '', cwd }, cwd, places)
        : runner.nameForTerminal!('s', 'Tax', cwd, places);
    let outcome: string | undefined;
    void asked.then(() => 'passed over', causeOf).then((words) => (outcome = words));
    while (!isLink(pidFile)) await delay(10);
    await vi.advanceTimersByTimeAsync(what === 'copy' ? 90_000 : 15_000);
    vi.useRealTimers();
    await expect.poll(() => outcome).toMatch(what === 'copy' ? 'stopped answering' : 'passed over');
    expect(isAlive(Number(readlinkSync(pidFile)))).toBe(false);
  },
);
