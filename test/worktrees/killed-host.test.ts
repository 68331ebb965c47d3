import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../../native/os/processes.ts';
import { checkoutAt, queueOf, repositoryWorld } from './support.ts';

const RETRY =
  'The check of your work failed with exit code 1. Fix the cause; it runs once more when your turn ends.';

test('a task is done once, and only by its check, though the host is killed at each of its steps', async () => {
  const { world, main } = await repositoryWorld();
  const { model } = world;
  const at = (name: string) => join(world.home, name);
  /** Waits to be killed, the first time that it is reached. */
  const gate = (name: string) =>
    `if [ ! -e ~/${name} ]; then echo $$ > ~/pid; mv ~/pid ~/${name}; sleep 100; fi`;
  const pidAt = (name: string) => Number(readFileSync(at(name), 'utf8'));
  world.write(
    'bin/git',
    `#!/bin/sh\ncase "$*" in *"worktree add"*) [ -e ~/making ] || { touch ~/making; while kill -0 $PPID; do sleep 0.05; done; exit 1; };; esac\nexec /usr/bin/git "$@"\n`,
  );
  chmodSync(at('bin/git'), 0o755);
  world.env.PATH = `${at('bin')}:${world.env.PATH}`;
  const check = `${gate('checking')}; test -e fixed.txt || exit 1; ${gate('passing')}`;
  const work = () => world.cli('work', '--project', main.root, '--check', check, '--json');

  let host = await world.serve();
  const queue = queueOf(world);
  await queue.add({ 'Add tax': '' });
  await world.json('worktrees', '--project', main.root, '--set-up', `${gate('setting-up')}; touch .env`);
  async function killWhen(reached: () => unknown) {
    const working = work();
    await expect.poll(reached).toBeTruthy();
    host.kill('SIGKILL');
    await once(host, 'exit');
    expect(await working).toMatchObject({ code: 1, stderr: expect.stringContaining('The host stopped') });
    const asked = model.requests.length;
    host = await world.serve();
    expect(queue.task(1)).toMatchObject({ status: 'pending', lease: null });
    return asked;
  }

  await killWhen(() => existsSync(at('making')));
  expect(await killWhen(() => existsSync(at('setting-up')))).toBe(0);
  model.scripts.set('Task 1: Add tax', ['RUN echo once >> tax.txt', 'HOLD']);
  await killWhen(model.held);
  model.scripts.clear();
  const beforeCheck = await killWhen(() => existsSync(at('checking')));
  model.scripts.set(RETRY, ['HOLD']);
  // The turn had finished, so the only new request is the check's output.
  const [{ file }] = await world.json('list');
  expect(await killWhen(() => model.held() && readFileSync(file, 'utf8').includes(RETRY))).toBe(
    beforeCheck + 1,
  );
  model.scripts.set('Task 1: Add tax', ['WRITE fixed.txt yes']);
  const beforePassing = await killWhen(() => existsSync(at('passing')));

  const { code, stdout } = await work();
  const [{ status, pickle }] = JSON.parse(stdout).tasks;
  expect([code, status, model.requests.length]).toEqual([0, 'done', beforePassing]);
  expect(queue.events(1).filter((action) => action !== 'renewed')).toEqual([
    ...['queued', ...Array(6).fill(['claimed', 'released']).flat(), 'claimed', 'done'],
  ]);
  const [only, ...others] = await world.json('list');
  expect([only.id, others]).toEqual([pickle, []]);
  const tree = checkoutAt(only.cwd, world);
  expect([tree.read('tax.txt'), tree.has('.env'), only.queued]).toEqual(['once\n', true, 0]);
  await expect.poll(() => ['setting-up', 'checking', 'passing'].map(pidAt).filter(isAlive)).toEqual([]);
});
