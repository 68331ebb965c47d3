import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { gitIn } from '../workspaces/work-tree.ts';
import { storeIn, toolsOf } from '../checkpoints/tasks/project.ts';
import { createWorld } from '../support/world.ts';

test('receipt tells confirmed work from work that was only claimed', async () => {
  const world = await createWorld();
  const here = ['--project', world.project];
  gitIn(world.project, world.home)('init');
  expect((await world.cli('receipt', ...here)).stdout).toMatch(/No tasks\..*pickle init/);
  const mistyped = await world.cli('receipt', '--workflow', 'tpyo', ...here);
  expect(mistyped.stdout).toContain('No tasks in the workflow “tpyo”.');

  const use = toolsOf(storeIn(world.dataFolder).db, {
    cwd: world.project,
    env: world.env,
    agent: 'pi',
    nativeId: 'one',
  });
  const tasks = [
    { title: 'Cart', files: ['cart.ts'] },
    { title: 'Docs', files: ['tax.md'] },
    { title: 'Ship' },
  ];
  await use('enqueue_batch', { workflow: 'tax', tasks });
  world.write('shop/cart.ts', 'new');
  world.write('shop/\x1b[2Jstray', 'new');
  await use('complete_batch', { tasks: [1, 2].map((id) => ({ id, evidence: 'Tests pass' })) });

  const { stdout } = await world.cli('receipt', ...here);
  expect(stdout).toContain('2 of 3 tasks done');
  expect(stdout).toMatch(
    /#2 unconfirmed: Docs[^]*tax.md: no such file[^]*#1 confirmed: Cart[^]*#3 pending: Ship/,
  );
  expect(stdout).toContain('claimed by no task\n  stray');
  expect(await world.json('receipt', ...here)).toMatchObject({
    workspace: world.project,
    progress: { total: 3, done: 2 },
  });
  expect(await world.json('receipt', ...here, '--workflow', 'other')).toMatchObject({
    done: [],
    git: { unclaimedFiles: [expect.stringContaining('stray')] },
  });
  expect(await world.cli('receipt', '--project', 'nowhere')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('does not exist'),
  });
});

test('receipt names a command’s subfolder, and suggests init only where no agent is linked', async () => {
  const world = await createWorld();
  const receipt = async () => (await world.cli('receipt', '--project', world.project)).stdout;
  gitIn(world.project, world.home)('init');
  world.write('shop/web/.keep', '');
  const run = `'${process.execPath}' '${appFile('dist', 'pickle.cjs')}' run -- false 2>/dev/null`;
  await world.paste(`cd shop; ${run}; cd web; ${run}`).exited;
  await world.cli('init', 'claude-code', '--project', 'shop/web');
  const linked = await receipt();
  expect(linked).toMatch(/^ {2}failed \(1\) +false$/m);
  expect(linked).toMatch(/^ {2}failed \(1\) +false \(in web\)$/m);
  expect(linked).not.toContain('pickle init');
});
