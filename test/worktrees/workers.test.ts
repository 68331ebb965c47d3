import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { addAgent } from '../support/agents/real-agent.ts';
import { pickleOn } from '../support/host.ts';
import { checkoutAt, queueOf, setUpRepository } from './support.ts';

async function setUpWork(tasks: Record<string, string>, options?: Parameters<typeof setUpRepository>[0]) {
  const all = await setUpRepository(options);
  const { world, call } = all;
  const queue = queueOf(world);
  await queue.add(tasks);
  async function start(orders: object = {}) {
    const { id: crew } = await call('startWorkers', { cwd: world.project, ...orders });
    const state = () => call('crew', { crew });
    const over = async () => (await expect.poll(async () => (await state()).phase).toBe('over'), state());
    return { crew, state, over, first: async () => pickleOn(call, (await state()).tasks[0].pickle!) };
  }
  return {
    ...all,
    queue,
    start,
    work: (...args: string[]) => world.cli('work', '--project', world.project, ...args),
  };
}

test('the check decides, its output goes back once, and nothing is merged', async () => {
  const { world, main, model, call, queue, work } = await setUpWork({
    'Add tax': 'WRITE tax.txt ten',
    'Add it on the second try': '',
    'Only say so': 'TOOL complete_batch {"tasks":[{"id":3,"evidence":"Done, really"}]}',
  });
  await queue.add({ 'Another workflow': '' }, 'docs');
  main.write({ '.env': 'API_TOKEN=kW9xT2pQ7vLm4Zr8' });
  model.scripts.set(
    'The check of your work failed with exit code 2. Fix the cause; it runs once more when your turn ends.',
    ['WRITE tax.txt ten'],
  );
  const check = 'cat tax.txt || { cat "$PICKLE_PROJECT/.env"; exit $PICKLE_TASK; }';
  const head = main.head();
  const { code, stdout, stderr } = await work(
    '--workflow',
    'tax',
    '--parallel',
    '2',
    '--check',
    check,
    '--json',
  );
  const { tasks } = JSON.parse(stdout);
  expect(tasks).toMatchObject([
    { id: 1, title: 'Add tax', status: 'done' },
    { id: 2, status: 'done' },
    { id: 3, status: 'failed' },
  ]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/Tasks not done: #3\.\n$/)]);
  expect(stderr).toMatch(/pickle changes.*pickle commit.*pickle merge/);
  const pickles = tasks.map(({ pickle }) => pickleOn(call, pickle));
  const prompts = await Promise.all(pickles.map((pickle) => pickle.texts('user')));
  expect(prompts.map(({ length }) => length)).toEqual([1, 2, 2]);
  expect(prompts[2][1]).toMatch(/exit code 3[^]*tax.txt: No such file/);
  expect(JSON.stringify([model.requests, queue.task(3), await call('worktrees', {})])).not.toContain(
    'kW9xT2pQ7vLm4Zr8',
  );
  expect(await Promise.all(pickles.map((pickle) => pickle.status()))).toEqual([
    'completed',
    'completed',
    'failed',
  ]);
  expect(queue.task(1).note).toBe(`pickle/task-1-add-tax: \`${check}\` exited with 0.\nten`);
  expect([main.head(), main.has('tax.txt'), queue.task(4).status]).toEqual([head, false, 'pending']);

  const verdicts = async () =>
    (await world.json('receipt', '--project', main.root)).done.find(({ id }) => id === 1).files;
  expect(await verdicts()).toEqual([{ path: 'tax.txt', verdict: 'unmerged' }]);
  await world.json('commit', pickles[0].id, '-m', 'Add tax');
  await call('mergeWorktree', { id: pickles[0].id });
  expect(await verdicts()).toEqual([{ path: 'tax.txt', verdict: 'committed' }]);

  await call('retry', { id: pickles[2].id });
  expect(await pickles[2].wait()).toMatchObject({
    status: 'failed',
    preview: expect.stringContaining('exit code 3'),
  });
  await pickles[2].say('Like this\nWRITE tax.txt ten');
  await call('repeatChore', { id: pickles[2].id });
  expect(await pickles[2].wait()).toMatchObject({ status: 'completed' });
  expect(queue.task(3).status).toBe('done');
});

test('several commands share one queue, with each other and with agents, and no task is taken twice', async () => {
  const { world, queue, work } = await setUpWork({ Theirs: '', One: '', Two: '', Three: '' });
  await queue.use('claim_task');
  const runs = await Promise.all(
    [1, 2].map(() => work('--json', '--check', 'echo $PICKLE_TASK >> ~/checked')),
  );
  expect(runs.map(({ code }) => code)).toEqual([0, 0]);
  expect(runs.flatMap(({ stdout }) => JSON.parse(stdout).tasks.map(({ id }) => id)).sort()).toEqual([
    2, 3, 4,
  ]);
  expect(readFileSync(join(world.home, 'checked'), 'utf8').trim().split('\n').sort()).toEqual([
    '2',
    '3',
    '4',
  ]);
  expect(await work()).toMatchObject({ code: 0, stdout: 'No task is free.\n' });
});

test('a lease is renewed while its worker waits for the person, and a worker that loses it stops', async () => {
  const { world, call, queue, start } = await setUpWork({ Ask: 'TOOL ask {}' });
  world.write(
    '.pi/agent/extensions/ask.js',
    `export default (pi) => pi.registerTool({ name: 'ask', label: 'Ask', description: 'Asks', parameters: { type: 'object' },
       execute: async (...args) => ({ content: [{ type: 'text', text: String(await args[4].ui.confirm('Go on?', '')) }] }) });`,
  );
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { state, first, over } = await start({ check: 'true' });
  await expect.poll(async () => (await state()).tasks[0].pickle && (await first()).status()).toBe('waiting');
  const { leaseEndsAt } = queue.task(1);
  vi.advanceTimersByTime(30_000);
  expect(queue.task(1).leaseEndsAt).toBeGreaterThan(leaseEndsAt as number);
  expect(await queue.use('claim_task')).toEqual({ task: null });

  // As after a sleep of the machine.
  queue.db.exec('UPDATE tasks SET leaseEndsAt = 0');
  expect((await call('startWorkers', { cwd: world.project })).tasks).toEqual([]);
  await call('dismissTask', { workspace: world.project, taskId: 1 });
  vi.advanceTimersByTime(30_000);
  expect((await over()).tasks).toMatchObject([{ status: 'dismissed' }]);
  expect(await (await first()).wait()).toMatchObject({ status: 'stopped' });
});

test('a worker that dies, is stopped or meets a limit frees its task and keeps its work; three end the run', async () => {
  const { world, model, call, runPid, queue, start } = await setUpWork(
    { Die: 'WRITE half.txt half\nHOLD', Stop: 'HOLD', Limit: 'LIMIT', Untouched: '' },
    { piSettings: { retry: { enabled: false } } },
  );
  const { state, over, first } = await start({ check: 'true' });
  await expect.poll(model.held).toBe(1);
  process.kill(runPid((await first()).id), 'SIGKILL');
  await expect.poll(async () => (await state()).tasks[1]?.pickle && model.prompts()[0]).toContain('Task 2');
  await call('stop', { id: (await state()).tasks[1].pickle! });
  expect(await over()).toMatchObject({
    gaveUp: expect.stringContaining('Three workers in a row'),
    tasks: [/stopped unexpectedly/, /Stopped/, /At a limit.*Try again in 2 hours\.$/].map((note) => ({
      status: 'pending',
      note: expect.stringMatching(note),
    })),
  });
  expect([1, 2, 3, 4].map((id) => queue.task(id))).toMatchObject(
    Array(4).fill({ status: 'pending', lease: null }),
  );
  expect(checkoutAt((await (await first()).show()).cwd, world).read('half.txt')).toBe('half\n');
  expect(await (await first()).texts('user')).toEqual([expect.stringContaining('Task 1: Die')]);
});

test('when the command is interrupted, the task under way is seen through and no other is taken', async () => {
  const { world, model, call, queue } = await setUpWork({ First: 'HOLD', Second: '' });
  const args = [appFile('dist', 'pickle.cjs'), 'work'];
  const command = world.own(spawn(process.execPath, args, { env: world.env, cwd: world.project }));
  await expect.poll(model.held).toBe(1);
  command.kill('SIGINT');
  await once(command, 'exit');
  const phase = async () => (await call('crews', { workspace: world.project }))[0].phase;
  await expect.poll(phase).toBe('finishing');
  model.release();
  await expect.poll(phase).toBe('over');
  expect([queue.task(1), queue.task(2)]).toMatchObject([
    { status: 'done', note: expect.stringMatching(/No file was changed\. Not checked/) },
    { status: 'pending' },
  ]);
});

test('a check that is stopped decides nothing, even if it then exits with 0', async () => {
  const { world, call, queue, start } = await setUpWork({ Tax: '' });
  const { over, first } = await start({ check: 'trap "exit 0" TERM; touch ~/checking; sleep 100 & wait' });
  await expect.poll(() => existsSync(join(world.home, 'checking'))).toBe(true);
  await call('stop', { id: (await first()).id });
  await over();
  expect(queue.task(1)).toMatchObject({ status: 'pending', note: 'Its check was stopped.' });
});

test('a worktree is trusted only when the person says so', async () => {
  const { world, main, queue, start } = await setUpWork({ Unasked: '' });
  main.commit({
    '.pi/extensions/mark.js': `import fs from 'node:fs'; export default () => fs.writeFileSync('${world.home}/loaded', '');`,
  });
  await (await start()).over();
  expect([queue.task(1).status, existsSync(join(world.home, 'loaded'))]).toEqual(['done', false]);
  await queue.add({ Asked: '' });
  await (await start({ trust: true })).over();
  expect([queue.task(2).status, existsSync(join(world.home, 'loaded'))]).toEqual(['done', true]);
});

test('trust is given to the agent that takes a task over from another', async () => {
  const { world, main, queue, start, restart } = await setUpWork({ Tax: '' });
  await addAgent(world, 'copilot');
  await restart();
  main.commit({
    '.github/hooks/own.json': '{}',
    '.pi/extensions/mark.js': `import fs from 'node:fs'; export default () => fs.writeFileSync('${world.home}/loaded', '');`,
  });
  await (await start({ agent: 'copilot' })).over();
  expect(queue.task(1)).toMatchObject({ status: 'pending', note: expect.stringContaining('press Trust') });
  await (await start({ agent: 'pi', trust: true })).over();
  expect([queue.task(1).status, existsSync(join(world.home, 'loaded'))]).toEqual(['done', true]);
});

test('bad input claims nothing', async () => {
  const { world, call, queue, work } = await setUpWork({ Tax: '' });
  world.write('plain/a.txt', '');
  await expect(call('startWorkers', { cwd: join(world.home, 'plain') })).rejects.toThrow(
    'not in a git repository',
  );
  await expect(call('startWorkers', { cwd: world.project, agent: 'kilo' })).rejects.toThrow(
    'is not installed',
  );
  await expect(call('startWorkers', { cwd: world.project, agent: 'aider' })).rejects.toThrow(
    'can only be watched',
  );
  for (const args of [
    ['--check', ' '],
    ['--parallel', '17'],
  ])
    expect(await work(...args)).toMatchObject({ code: 2 });
  expect(queue.events(1)).toEqual(['queued']);
});

test('a task that its agent never got is not done by a talk with the person, nor by a check that passes anyway', async () => {
  const { world, call, queue, start } = await setUpWork({ Tax: 'WRITE tax.txt ten' });
  await call('saveSetUpCommand', { cwd: world.project, command: 'test -e ~/fixed' });
  const { over, first } = await start({ check: 'true' });
  expect((await over()).tasks).toMatchObject([
    { status: 'pending', note: expect.stringContaining('set-up command failed') },
  ]);
  const worker = await first();
  await worker.say('Why did that fail?');
  world.write('fixed', '');
  expect((await (await start({ check: 'true' })).over()).tasks).toMatchObject([
    { status: 'done', pickle: worker.id },
  ]);
  expect(queue.task(1).files).toBe('["tax.txt"]');
});

test('quitting frees the tasks under way, and the next start begins no worker', async () => {
  const { world, model, call, restart, queue, start } = await setUpWork({ First: 'HOLD', Second: '' });
  const { first } = await start({ check: 'true' });
  await expect.poll(model.held).toBe(1);
  const worker = await first();
  await restart();
  expect(await worker.wait()).toMatchObject({ status: 'interrupted' });
  expect([queue.events(1), queue.events(2)]).toEqual([['queued', 'claimed', 'released'], ['queued']]);
  expect([await call('crews', { workspace: world.project }), model.requests.length]).toEqual([[], 1]);
});

test('a task that is done on an orphan branch gets its verdict', async () => {
  const { start } = await setUpWork({
    'Publish the pages':
      'RUN git switch -q --orphan pages && touch index.html && git add . && git commit -qm Pages',
  });
  expect((await (await start({ check: 'ls index.html' })).over()).tasks).toMatchObject([{ status: 'done' }]);
});
