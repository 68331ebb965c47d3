import { expect, test } from 'vitest';
import { recordRecovery } from '../../electron/checkpoints/recoveries.ts';
import { appFile } from '../../native/app-files.ts';
import { gitIn } from '../workspaces/work-tree.ts';
import { storeIn, toolsOf } from '../checkpoints/tasks/project.ts';
import { accessibilityFaults } from '../explore/accessibility.ts';
import { appWithCard, launchApp, useDesktop } from '../support/app.ts';
import { createWorld } from '../support/world.ts';

const desktop = useDesktop();

test('the Hub follows open work, receipts and savings as other processes write them', async () => {
  const world = await createWorld();
  const app = await launchApp(world, desktop);
  const hub = await app.window('hub');
  await hub.getByRole('button', { name: 'Checkpoints' }).click();
  await hub.getByText('No checkpoints yet').waitFor();
  await app.photograph('checkpoints-empty');

  gitIn(world.project, world.home)('init');
  const { db } = storeIn(world.dataFolder);
  const use = toolsOf(db, { cwd: world.project, env: world.env, agent: 'codex', nativeId: 'one' });
  const tasks = [
    { title: 'Add tax to the cart', files: ['src/cart.ts'] },
    { title: 'Document the rule', files: ['docs/tax.md'] },
    { title: 'Fetch the <b>rates</b>' },
    { title: 'Show tax at checkout' },
  ];
  await use('enqueue_batch', { workflow: 'sales-tax', tasks });
  for (const path of ['src/cart.ts', 'notes.txt']) world.write(`shop/${path}`, 'new');
  await use('complete_batch', { tasks: [1, 2].map((id) => ({ id, evidence: 'The 14 cart tests pass.' })) });
  await use('fail_task', { id: 3, reason: 'The rates service is down.' });
  await world.paste(`cd shop; exec '${process.execPath}' '${appFile('dist', 'pickle.cjs')}' run -- false`)
    .exited;
  for (const [days, source] of [
    [0, 'hook'],
    [0, 'workflow'],
    [3, 'hook'],
    [12, 'workflow'],
  ] as const) {
    const at = Date.now() - days * 86_400_000;
    recordRecovery(db, {
      at,
      workspace: world.project,
      source,
      agent: null,
      items: 1,
      replayChars: 8400,
      deliveredChars: 400,
    });
  }

  const open = hub.getByRole('region', { name: 'Open work' });
  const receipts = hub.getByRole('region', { name: 'Receipts' });
  await expect
    .poll(() => open.innerText())
    .toMatch(/2 of 4 tasks done, 1 failed[^]*exit code 1[^]*<b>rates<\/b>/);
  await expect
    .poll(() => receipts.innerText())
    .toMatch(/Document the rule[^]*Not confirmed[^]*Add tax[^]*Confirmed by git/);
  await expect.poll(() => hub.getByRole('row', { name: 'Total' }).innerText()).toMatch(/4k\s+8k\s+8k\s+4/);
  expect(await hub.getByRole('img', { name: '2k by hooks, 2k by workflows' }).count()).toBe(1);

  await receipts.locator('summary').first().press('Enter');
  await receipts.getByText('no such file').waitFor();
  await open.locator('summary', { hasText: 'rates' }).press('Enter');
  await open.getByText('The rates service is down.').waitFor();
  await app.photograph('checkpoints');
  await hub.getByText('Assumptions').press('Enter');
  await app.photograph('checkpoints-gain');
  for (const colorScheme of ['dark', 'light'] as const) {
    await hub.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    expect(await accessibilityFaults(hub)).toEqual([]);
  }

  await open.getByRole('button', { name: 'Dismiss this task' }).press('Enter');
  await open.getByText('2 of 3 tasks done').waitFor();
  expect((await use('resume_delta')).tasks).toMatchObject([{ id: 4 }]);
});

test('a card shows its own tasks’ progress while its turn runs', async () => {
  const { app, world, card, holdTurn } = await appWithCard(desktop);
  const other = toolsOf(storeIn(world.dataFolder).db, {
    cwd: world.project,
    env: world.env,
    agent: 'codex',
    nativeId: 'other',
  });
  await other('enqueue_batch', { workflow: 'theirs', tasks: [{ title: 'Not ours' }] });
  const line = card.page.locator('.task-progress');
  await card.say('Hello');
  expect(await line.count()).toBe(0);

  const plan = {
    workflow: 'sales-tax',
    tasks: [{ title: 'Add tax to the cart' }, { title: 'Document the rule' }],
  };
  await holdTurn(
    `Add tax\nTOOL enqueue_batch ${JSON.stringify(plan)}\nTOOL complete_batch {"tasks":[{"id":2,"evidence":"Tests pass"}]}`,
  );
  await expect.poll(() => line.innerText()).toMatch(/1 of 2 tasks done[^]*Next: Document the rule/);
  await app.photograph('task-progress');
  expect(await accessibilityFaults(card.page)).toEqual([]);
});
