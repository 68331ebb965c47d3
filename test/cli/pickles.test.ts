import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, renameSync, statSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { runnerOf } from '../../electron/agents/registry.ts';
import { appFile } from '../../native/app-files.ts';
import { isAlive } from '../../native/os/processes.ts';
import { hostIn } from '../support/host.ts';
import { smallDisk } from '../support/small-disk.ts';
import { tmuxIn } from '../support/tmux.ts';
import { createWorld } from '../support/world.ts';

test('a Pickle can be driven from start to archive, and read once the host is gone', async () => {
  const world = await createWorld();
  const { json, cli, model } = world;
  const serving = await world.serve();
  const made = await json('new', 'first\nWRITE a.txt one', '--cwd', 'shop');
  expect(made).toMatchObject({
    agent: 'pi',
    cwd: world.project,
    status: 'running',
    archived: false,
    title: expect.stringContaining('first'),
  });
  const id = made.id.slice(0, 6);
  expect(await json('wait', made.nativeId)).toMatchObject({ status: 'completed', actionCount: 1 });

  await json('send', id, 'second\nHOLD');
  await expect.poll(model.held).toBe(1);
  await json('send', id, 'third', '--follow-up');
  expect(await cli('wait', id, '--timeout', '0.1')).toEqual({
    code: 1,
    stdout: '',
    stderr: 'pickle: The Pickle was still busy after 0.1 s.\n',
  });
  expect(await cli('compact', id)).toMatchObject({
    code: 1,
    stderr: 'pickle: This Pickle is still running.\n',
  });
  expect(await json('stop', id)).toMatchObject({ status: 'stopped' });
  expect(await json('queue', id)).toMatchObject({ queue: [{ text: 'third' }], queuePaused: true });
  await json('queue', id, '--resume');
  await json('wait', id);
  await json('compact', id);
  await json('wait', id);

  const points = await json('rewind', id);
  expect(points.map(({ text }) => text.split('\n')[0])).toEqual(['first', 'second', 'third']);
  await json('rewind', id, points[2].id);
  expect(await json('show', id)).toMatchObject({ draft: 'third', compactions: [] });
  await json('sync', id);
  expect((await cli('resume-command', id)).stdout).toMatch(/^cd \S+shop && \S+\/pi --session \S+\.jsonl\n$/);
  const copy = await json('duplicate', id);
  await json('archive', copy.id);
  expect(await json('status')).toMatchObject({ running: true, pid: serving.pid, session: { id: made.id } });
  const hosted = await json('show', id);

  serving.kill();
  expect(await once(serving, 'exit')).toEqual([0, null]);
  expect(await json('status')).toMatchObject({ running: false });
  expect((await json('list')).map((session) => session.id)).toEqual([made.id]);
  expect((await json('list', '--archived')).map((session) => session.id)).toEqual([copy.id]);
  expect(await json('show', id)).toEqual(hosted);
  expect(hosted).toMatchObject({
    filesChanged: [`${world.project}/a.txt`],
    actions: [{ index: 1, kind: 'edit', outcome: 'ok', curation: null }],
    compactions: [{ tokensAfter: expect.any(Number) }],
    skippedRecords: 0,
  });
});

test('pin, unpin and ask route text and speech', async () => {
  const world = await createWorld();
  const { json, cli } = world;
  await world.serve();
  const { id } = await json('new', '--cwd', 'shop');
  await json('pin', id);
  execFileSync('espeak-ng', ['-s', '140', '-w', `${world.home}/mono.wav`, 'Please run the tests.']);
  execFileSync('sox', ['mono.wav', '-r', '44100', '-c', '2', '-b', '24', 'ask.wav'], { cwd: world.home });
  execFileSync('sox', ['-n', '-r', '16000', 'silence.wav', 'trim', '0', '2'], { cwd: world.home });
  expect(await json('ask', '--audio', 'ask.wav')).toMatchObject({ id });
  expect(await cli('ask', '--audio', 'silence.wav')).toMatchObject({
    code: 1,
    stderr: 'pickle: No speech was heard, so nothing was sent.\n',
  });
  expect(await cli('ask', '--audio', world.write('text.wav', 'not audio'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('WAV'),
  });
  await json('wait', id);
  expect((await json('show', id)).messages).toMatchObject([
    { text: expect.stringMatching(/run the test/i) },
    { role: 'assistant' },
  ]);
  await json('unpin');
  expect(await json('ask', '/name Picky')).toMatchObject({ title: 'Picky' });
});

test('wrong usage exits 2, and a refusal exits 1 with one line', async () => {
  const world = await createWorld();
  for (const args of [
    ['send'],
    ['nonsense'],
    ['send', 'a', 'b', '--steer', '--follow-up'],
    ['wait', 'a', '--timeout', 'soon'],
    ['ask'],
  ]) {
    expect(await world.cli(...args), args.join(' ')).toMatchObject({ code: 2, stdout: '' });
  }
  expect(await world.cli('new', 'hello', '--json')).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^pickle: Pickle HUD is not running\..*\n$/),
  });
  await world.serve();
  expect(await world.cli('stop', 'nope')).toMatchObject({
    code: 1,
    stderr: 'pickle: No Pickle has the id nope.\n',
  });
  expect(await world.cli('serve')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already running'),
  });
  expect(await world.cli('open')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('without windows'),
  });
});

test.each(['data', `${'a very long folder name '.repeat(6)}/data`])(
  'the data folder and its socket are private (%s)',
  async (folder) => {
    const world = await createWorld();
    const data = (world.env.PICKLE_HOME = `${world.home}/${folder}`);
    world.write(`${folder}/was-here`, '');
    chmodSync(data, 0o755);
    await world.serve();
    expect(await world.json('status')).toMatchObject({ running: true });
    const socket = folder === 'data' ? `${data}/host.sock` : readFileSync(`${data}/host.address`, 'utf8');
    expect([data, `${data}/store.db`, socket].map((path) => statSync(path).mode & 0o777)).toEqual([
      0o700, 0o600, 0o600,
    ]);
  },
);

test('a damaged store is kept aside and reported', async () => {
  const world = await createWorld();
  const damaged = 'not a database, but it may be all that is left '.repeat(50);
  world.write('data/store.db', damaged);
  const { call, banners } = await hostIn(world);
  const { damagedStore } = (await call('snapshot', {})).shared.settings;
  expect(readFileSync(damagedStore!, 'utf8')).toBe(damaged);
  expect(banners).toMatchObject([{ body: expect.stringContaining(damagedStore!) }]);
});

test('a store from a newer version is refused and left as it is', async () => {
  const world = await createWorld();
  const file = `${world.dataFolder}/store.db`;
  const newer = new Sqlite(world.write('data/store.db', ''));
  newer.pragma('user_version = 99');
  newer.close();
  const bytes = readFileSync(file);
  expect(await world.cli('serve')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('written by a newer Pickle HUD'),
  });
  expect(readFileSync(file)).toEqual(bytes);
});

test('in a read-only data folder the host says why it cannot start, and sessions can still be listed', async ({
  skip,
}) => {
  const world = await createWorld();
  const disk = smallDisk(world, world.dataFolder, skip);
  const serving = await world.serve();
  const { id } = await world.json('new', 'hello', '--cwd', 'shop');
  const { nativeId } = await world.json('wait', id);
  serving.kill();
  await once(serving, 'exit');
  disk.makeReadOnly();
  expect(await world.cli('serve')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/cannot be used \(EROFS/),
  });
  expect(await world.json('list')).toMatchObject([{ nativeId, title: 'hello' }]);
});

test('a host ends with its terminal, unless it was started with nohup', async () => {
  const world = await createWorld();
  const { tmux, open } = tmuxIn(world);
  const serve = [process.execPath, appFile('dist', 'pickle.cjs'), 'serve'];
  const isRunning = async () => (await world.json('status')).running;
  async function closeTerminalOf(...wrapper: string[]) {
    const pane = open('sh', '-c', '"$@" & echo "job $!"; wait', 'sh', ...wrapper, ...serve);
    await expect.poll(isRunning).toBe(true);
    const pid = Number(/job (\d+)/.exec(pane.screen())![1]);
    world.onCleanup(async () => {
      if (isAlive(pid)) process.kill(pid);
      await expect.poll(() => isAlive(pid)).toBe(false);
    });
    tmux('kill-pane', '-t', pane.id);
    return pid;
  }

  const first = await closeTerminalOf();
  await expect.poll(() => isAlive(first)).toBe(false);
  await closeTerminalOf('nohup');
  const { id } = await world.json('new', 'hello', '--cwd', 'shop');
  expect(await world.json('wait', id)).toMatchObject({ status: 'completed' });
});

test('a session whose folder is gone is not resumed elsewhere, and can be told where that is now', async () => {
  const world = await createWorld();
  const { json, cli, home } = world;
  await world.serve();
  const pi = runnerOf('pi').bundled!.program(world.dataFolder);
  await world.paste(`cd shop && ${pi} --print first`).exited;
  const [{ id }] = await json('list');
  renameSync(world.project, `${home}/moved`);
  expect(await cli('resume-command', id)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(`“pickle relocate ${id} DIR”`),
  });
  expect(await cli('relocate', id, 'nowhere')).toMatchObject({ code: 1 });
  expect((await cli('relocate', 'picky', 'moved')).stderr).toContain('does not apply to Picky');

  const moved = await json('relocate', id, 'moved');
  expect(moved).toMatchObject({ id, cwd: `${home}/moved`, title: 'first' });
  expect(await json('relocate', id, 'moved')).toMatchObject({ nativeId: moved.nativeId });
  expect((await json('resume-command', id)).command).toContain(`cd ${home}/moved && `);
  // Pi itself finds the copy under its new folder.
  await world.paste(`cd moved && ${pi} --continue --print second`).exited;
  expect(world.model.prompts()).toEqual(['first', 'second']);
});
