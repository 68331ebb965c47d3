import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandLine } from '../../native/os/shell-words.ts';
import { hookWorld, PICKLE } from '../checkpoints/hook-support.ts';

const run = (script: string) => [...PICKLE, 'run', '--', 'sh', '-c', script];

it('keeps input, both outputs and the exit code, and a later success clears the failure', async () => {
  const { start, all, open, write } = await hookWorld();
  const check = run('cat; echo oops > /dev/stderr; test -e fixed || exit 3');
  expect(await start(check, 'café').done).toMatchObject({ code: 3, stdout: 'café', stderr: 'oops\n' });
  expect(all()).toMatchObject([
    {
      agent: null,
      status: 'failed',
      exitCode: 3,
      evidence: expect.stringContaining('oops'),
      outputChars: 10,
    },
  ]);
  write('shop/fixed', '');
  await start(check, '').done;
  expect(open()).toEqual([]);
});

it('keeps the order and the bytes of streams that share a pipe with a slow reader', async () => {
  const { start } = await hookWorld();
  const script = 'for n in $(seq 300); do echo out $n; echo err $n >&2; done; printf "\\377"; seq 90000';
  const sum = async (argv: string[]) =>
    (await start(['sh', '-c', `{ ${commandLine(argv)} 2>&1; echo end; } | { sleep 1; cksum; }`]).done).stdout;
  expect(await sum(run(script))).toBe(await sum(['sh', '-c', script]));
});

it('passes a signal on, and dies of it', async () => {
  const { start, open } = await hookWorld();
  const { child, done } = start(run('touch up; exec sleep 600'));
  await expect.poll(open).toEqual([expect.stringMatching(/^running/)]);
  await expect.poll(async () => (await start(['test', '-e', 'up']).done).code).toBe(0);
  child.kill('SIGTERM');
  expect(await done).toMatchObject({ signal: 'SIGTERM' });
  expect(open()).toEqual([expect.stringMatching(/^interrupted/)]);
});

it('passes on a signal that comes as the command starts', async () => {
  const { start, all, write, project } = await hookWorld();
  write(
    'shop/signal-at-start.cjs',
    `const { prototype } = require('node:child_process').ChildProcess;
     const { spawn } = prototype;
     prototype.spawn = function (options) {
       const result = spawn.call(this, options);
       if (options.file === 'cat') process.kill(process.pid, 'SIGTERM');
       return result;
     };`,
  );
  const preload = `NODE_OPTIONS=--require ${JSON.stringify(join(project, 'signal-at-start.cjs'))}`;
  await once(start(['env', preload, ...PICKLE, 'run', '--', 'cat']).child, 'exit');
  expect(all()).toMatchObject([{ status: 'interrupted', exitCode: 143 }]);
});

it('shows as interrupted when it is killed outright', async () => {
  const { start, open } = await hookWorld();
  const { child } = start(run('kill -9 $PPID'));
  await once(child, 'exit');
  expect(open()).toEqual([expect.stringMatching(/^interrupted/)]);
});

it('ends when its reader leaves', async () => {
  const { start } = await hookWorld();
  expect(
    await start(['sh', '-c', `${commandLine([...PICKLE, 'run', '--', 'yes'])} | head -1`]).done,
  ).toMatchObject({ stdout: 'y\n', stderr: '' });
});

it('fails when the output cannot be written, even in part, and only if there is some', async () => {
  const { start, all } = await hookWorld();
  const into = (file: string, script: string) =>
    start(['sh', '-c', `ulimit -f 2048; exec ${commandLine(run(script))} >${file}`]).done;
  const [full, limited] = ['/dev/full', 'out'];
  expect(await into(full, 'true')).toMatchObject({ code: 0, stderr: '' });
  for (const [file, script, cause] of [
    [full, 'echo hi', 'ENOSPC'],
    [full, 'exec yes', 'ENOSPC'],
    [limited, 'head -c 1048570 /dev/zero; echo past the limit', 'EFBIG'],
  ])
    expect(await into(file, script)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(all().map(({ status }) => status)).toEqual(['succeeded', 'failed', 'failed', 'failed']);
});

it('outlives a hang-up with a command under nohup', async () => {
  const { start } = await hookWorld();
  const script = 'kill -HUP $PPID $$; sleep 0.1; echo alive';
  expect(await start([...PICKLE, 'run', '--', 'nohup', 'sh', '-c', script], '').done).toMatchObject({
    code: 0,
    stdout: 'alive\n',
  });
});

it('does not wait for a process left in the background, nor cut off its output', async () => {
  const { start, write } = await hookWorld();
  const { child, done } = start(run('(until [ -e go ]; do sleep 0.05; done; echo late) & echo early'));
  await once(child, 'exit');
  write('shop/go', '');
  expect(await done).toMatchObject({ code: 0, stdout: 'early\nlate\n' });
});

it('exits 127 for a program that is not there, and prints only its result with --json', async () => {
  const { start } = await hookWorld();
  expect(await start([...PICKLE, 'run', '--', 'no-such-program']).done).toMatchObject({
    code: 127,
    stderr: expect.stringContaining('ENOENT'),
  });
  const { stdout, stderr } = await start([...PICKLE, 'run', '--json', '--', 'echo', '--json']).done;
  expect([JSON.parse(stdout), stderr]).toEqual([
    { status: 'succeeded', exitCode: 0, signal: null },
    '--json\n',
  ]);
});

it('runs the command though the store is damaged', async () => {
  const { start, db, dataFolder } = await hookWorld();
  db.close();
  writeFileSync(join(dataFolder, 'store.db'), 'damaged '.repeat(500));
  expect(await start(run('echo ran')).done).toMatchObject({ code: 0, stdout: 'ran\n', stderr: '' });
  expect(readFileSync(join(dataFolder, 'hook-problems.jsonl'), 'utf8')).toContain('not a database');
});

it.each([
  ['', 127],
  ['/dev/null/program', 126],
])('ends, and records a failure, when %j cannot even be tried', async (program, code) => {
  const { start, all } = await hookWorld();
  expect(await start([...PICKLE, 'run', '--', program]).done).toMatchObject({ code });
  expect(all()).toMatchObject([{ status: 'failed', exitCode: code }]);
});

it('adds nothing to the environment', async () => {
  const { start } = await hookWorld();
  const variables = async (argv: string[]) => (await start(argv).done).stdout.split('\n').sort();
  expect(await variables([...PICKLE, 'run', '--', 'env'])).toEqual(await variables(['env']));
});
