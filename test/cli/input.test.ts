// What the command does with piped text, with arguments that look like flags, and with a suspended host.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { MAX_MESSAGE_CHARS } from '../../electron/api/model/limits.ts';
import { connectToHost } from '../../electron/host/transport/socket-client.ts';
import { appFile } from '../../native/app-files.ts';
import { hostIn, setUp } from '../support/host.ts';
import { createWorld, type World } from '../support/world.ts';

async function shell(world: World, line: string) {
  const script = `pickle() { "$0" "${appFile('dist', 'pickle.cjs')}" "$@"; }; ${line}`;
  const child = world.own(
    spawn('/bin/bash', ['-c', script, process.execPath], { env: world.env, cwd: world.home }),
  );
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { code, stdout, stderr };
}

test('piped text is the message, or follows TEXT', async () => {
  const { world, id, pickle, call } = await setUp();
  await call('pin', { id });
  world.write('saved.txt', '\uFEFFone\r\ntwo 漬\r\n');
  for (const line of [
    `(sleep 2; echo slow) | pickle send ${id}`,
    `echo log | pickle send ${id} "Explain this"`,
    'pickle ask < saved.txt',
    `(sleep 5; echo slower) | pickle send ${id} Look --stdin`,
    `pickle send ${id} -- "-Very slow"`,
  ]) {
    expect(await shell(world, line), line).toMatchObject({ code: 0, stderr: '' });
    await pickle.wait();
  }
  expect(await pickle.texts('user')).toEqual([
    'slow',
    'Explain this\n\nlog',
    'one\ntwo 漬',
    'Look\n\nslower',
    '-Very slow',
  ]);
  expect((await shell(world, 'echo Begin | pickle new --cwd shop')).stdout).toMatch(/ Begin\n$/);
});

test('input that cannot be a message is refused with its cause, and nothing is sent', async () => {
  const { world, id, pickle } = await setUp();
  const cases = [
    [`pickle send ${id}`, 2, 'Nothing came on stdin'],
    [`pickle send ${id} < /dev/null`, 2, 'give TEXT'],
    [`yes | pickle send ${id} Look`, 1, String(MAX_MESSAGE_CHARS)],
    [`printf 'caf\\351' | pickle send ${id}`, 1, 'not UTF-8'],
    [`echo '!touch ran' | pickle send ${id}`, 1, 'shell'],
    [`echo 'touch ran' | pickle send ${id} '!cat'`, 1, 'shell'],
  ] as const;
  for (const [line, code, cause] of cases)
    expect(await shell(world, line), line).toMatchObject({ code, stderr: expect.stringContaining(cause) });
  expect((await pickle.show()).messages).toEqual([]);
});

test('no argument that looks like a flag is swallowed', async () => {
  const world = await createWorld();
  for (const args of [
    ['send', 'a', '-Very slow'],
    ['send', 'a', '-h'],
    ['search', '--version'],
    ['-V', 'list'],
    ['-Very'],
    ['handoff', '-o', '--stdout'],
    ['list', '--project', '--all'],
    ['hook', 'codex', '--bogus'],
  ])
    expect((await world.cli(...args)).code, args.join(' ')).toBe(2);
  expect(await world.cli('run', 'echo', '-V', '--json', '-h', '--', 'x')).toMatchObject({
    code: 0,
    stdout: '-V --json -h -- x\n',
  });
  expect(await world.cli('--version')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/),
  });
  expect(await world.cli('send', '--help')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('--steer'),
  });
  expect((await world.cli('--json', 'list')).stdout).toBe('[]\n');
});

test('picky names the main agent, with or without a host', async () => {
  const world = await createWorld();
  const { call, core } = await hostIn(world);
  const { id } = await call('ask', { text: 'Take a note\nWRITE note.txt dill' });
  await call('wait', { id });
  expect(await world.json('show', 'picky')).toMatchObject({ id, actionCount: 1 });
  await core().close();
  expect(await world.json('actions', 'picky')).toMatchObject([{ kind: 'edit' }]);
  await world.json('goal', 'picky', 'Keep notes');
  expect((await world.cli('handoff', 'picky', '--stdout')).stdout).toMatch(/Keep notes[^]*Take a note/);
});

test('a suspended host is read from its files, and a refused message is never delivered', async () => {
  const world = await createWorld();
  const host = await world.serve();
  world.onCleanup(() => host.kill('SIGCONT'));
  const { id } = await world.json('new', 'first', '--cwd', 'shop');
  await world.json('wait', id);
  const connected = (await connectToHost(world.dataFolder))!;
  host.kill('SIGSTOP');

  const [list, show, search, status, send, midCall] = await Promise.all([
    world.json('list'),
    world.json('show', id),
    world.json('search', 'first'),
    world.json('status'),
    world.cli('send', id, 'refused'),
    connected.call('send', { id, text: 'given up' }).catch((error: Error) => error.message),
  ]);
  expect([list, [show], search]).toMatchObject(Array(3).fill([{ id, status: 'completed' }]));
  expect(status).toMatchObject({ running: true, answering: false, session: { id } });
  expect(send).toMatchObject({ code: 1, stderr: expect.stringContaining('nothing was done') });
  expect(midCall).toContain('stopped answering');

  host.kill('SIGCONT');
  await connected.call('send', { id, text: 'second' });
  await connected.call('wait', { id });
  const { messages } = await connected.call('show', { id });
  connected.close();
  expect(messages.filter(({ role }) => role === 'user').map(({ text }) => text)).toEqual(['first', 'second']);
});

test('a call to a healthy host may take any time', async () => {
  const { world, id, holdTurn, model } = await setUp();
  await holdTurn();
  const client = (await connectToHost(world.dataFolder))!;
  world.onCleanup(() => client.close());
  const interval = setInterval;
  let ticks = 0;
  const hurried = vi
    .spyOn(globalThis, 'setInterval')
    .mockImplementationOnce(((tick: () => void) => interval(() => (ticks++, tick()), 20)) as never);
  const waiting = client.call('wait', { id });
  hurried.mockRestore();
  await Promise.race([waiting, expect.poll(() => ticks).toBeGreaterThan(30)]);
  model.release();
  expect(await waiting).toMatchObject({ status: 'completed' });
});

test('sync names the way back to an earlier branch, and delete takes only an archived Pickle', async () => {
  const { world, id, pickle, call } = await setUp();
  await pickle.say('first', 'second');
  await pickle.rewindTo('second');
  await pickle.say('third');
  const { stdout, stderr } = await world.cli('sync', id, '--json');
  expect(JSON.parse(stdout)).toMatchObject({ id });
  await world.json(...(/“second”.*: pickle (rewind .*)\n$/.exec(stderr)?.[1] ?? stderr).split(' '));
  expect(await pickle.texts('user')).toEqual(['first', 'second']);

  const file = await pickle.file();
  expect((await world.cli('delete', id)).code).toBe(1);
  await call('archive', { id });
  expect(await world.json('delete', id.slice(0, 6))).toMatchObject({ id, deleted: true });
  expect([existsSync(file), await world.json('list', '--archived')]).toEqual([false, []]);
});
