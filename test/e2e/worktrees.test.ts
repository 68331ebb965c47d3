import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { accessibilityFaults } from '../explore/accessibility.ts';
import { launchApp, useDesktop } from '../support/app.ts';
import { checkoutAt, queueOf, repositoryWorld } from '../worktrees/support.ts';

const desktop = useDesktop();

test('a Pickle moves to a worktree, is set up, meets a conflict, merges, and loses its worktree only when asked', async () => {
  const { world, main } = await repositoryWorld();
  const app = await launchApp(world, desktop);
  const hub = await app.window('hub');
  const { id: first } = await app.call('create', { cwd: main.root, text: 'Fix the cart' });
  await hub.getByRole('button', { name: 'Worktrees' }).click();
  const setUp = hub.getByRole('textbox', { name: 'Set-up command' });
  await setUp.fill('seq 20; echo "<b>No such package</b>"; test -e ~/fixed');
  await setUp.press('Enter');
  await expect.poll(async () => (await app.call('setUpCommands', {}))[main.root]).toContain('seq');
  await app.call('wait', { id: first });

  main.write({ 'notes.txt': 'mine' });
  const card = await app.newCard();
  const press = (name: string) => card.page.getByRole('button', { name, exact: true }).click();
  await card.sees('“Fix the cart” already works in this checkout');
  await app.photograph('worktree-offer');
  await press('Use a worktree');
  await card.sees('Uncommitted changes stayed behind in ~/shop: notes.txt');
  await card.sees('Set-up failed');
  await expect
    .poll(() => card.page.locator('.chore pre').innerText())
    .toMatch(/20\n<b>No such package<\/b>$/);
  await app.photograph('worktree-set-up');
  expect(await accessibilityFaults(card.page)).toEqual([]);
  world.write('fixed', '');
  await press('Run it again');
  await card.sees('Set-up done');

  const tree = checkoutAt((await card.show()).cwd, world);
  tree.commit({ 'cart.txt': 'tax\n' }, 'Add tax to the cart');
  main.commit({ 'cart.txt': 'shipping\n' });
  await press('Merge');
  await card.sees('It conflicts with main');
  await app.photograph('worktree-conflict');
  await press('Send to the Pickle to resolve');
  await expect.poll(card.shownPrompts).toEqual([expect.stringContaining('cart.txt')]);
  await card.wait();
  tree.git('merge', '-X', 'ours', 'main');
  await card.sees('2 commits not in main');

  rmSync(tree.root, { recursive: true });
  await card.sees('Its worktree’s folder is gone');
  await app.photograph('worktree-gone');
  await press('Make it again');
  await expect.poll(() => tree.has('cart.txt')).toBe(true);
  await card.sees('Set-up done');
  await press('Merge');
  await card.sees('Merged 2 commits into main.');
  expect(main.read('cart.txt')).toBe('tax\n');

  await press('Pickle menu');
  await card.page.getByRole('menuitem', { name: 'Duplicate into a worktree' }).press('ArrowRight');
  await app.photograph('worktree-menu');
  await card.page.getByRole('menuitem', { name: 'Pi', exact: true }).click();
  const copy = async () =>
    (await app.call('snapshot', {})).pickles.find(({ title }) => title.endsWith('(copy)'));
  await expect.poll(copy).toMatchObject({ project: main.root });
  await app.window('card', (await copy())!.id);

  tree.write({ 'draft.md': 'half' });
  await card.pick('Remove…');
  await card.page.getByRole('alertdialog').getByText('draft.md').waitFor();
  await app.photograph('worktree-remove');
  await press('Discard and remove');
  await card.sees('Its worktree was removed');
  expect(existsSync(tree.root)).toBe(false);

  await app.click(app.dock.getByRole('button', { name: 'New Pickle' }));
  await app.choose('New Pickle in a Worktree', '~/shop');
  await expect
    .poll(() => app.call('worktrees', {}))
    .toMatchObject(Array(2).fill({ project: main.root, state: 'present' }));
});

test('the Hub starts workers, leads to their Pickles, and lists what each worktree holds', async () => {
  const { world, main } = await repositoryWorld();
  const app = await launchApp(world, desktop);
  const hub = await app.window('hub');
  const press = (name: string) => hub.getByRole('button', { name, exact: true }).click();
  const queue = queueOf(world);
  await queue.add({ 'Add tax to the cart': 'WRITE tax.txt ten\nHOLD', 'Fetch the rates': '' });
  await queue.add({ 'Document the rule': '' }, 'docs');
  await world.paste(`cd shop/app; exec '${process.execPath}' '${appFile('dist', 'pickle.cjs')}' run -- false`)
    .exited;
  await press('Checkpoints');
  await hub.getByText(/^app · pickle run · exit code 1/).waitFor();
  await press('Start workers…');
  await hub.getByRole('textbox', { name: 'Check command' }).fill('cat tax.txt');
  await hub.getByRole('combobox', { name: 'Workflow' }).selectOption('tax');
  await app.photograph('workers-dialog');
  expect(await accessibilityFaults(hub)).toEqual([]);
  await press('Start');
  await hub.getByText('0 of 3 tasks done, 1 failed').waitFor();
  await hub.getByText('Workers at work: 1').waitFor();
  await hub.locator('summary', { hasText: 'Fetch the rates' }).click();
  await press('Show its Pickle');
  const [{ pickles }] = (await app.call('worktrees', {})).filter(({ task }) => task === 2);
  const failed = await app.window('card', pickles[0]);
  await failed.getByRole('button', { name: 'Check again' }).waitFor();
  await app.photograph('worker-card');
  await app.call('send', { id: pickles[0], text: 'Try the cache' });
  await failed.getByText('Done: Try the cache').waitFor();
  await failed.locator('.card-status', { hasText: 'Completed' }).waitFor();
  await failed.getByRole('button', { name: 'Check again' }).waitFor({ timeout: 10_000 });
  await app.call('archive', { id: pickles[0] });
  await hub.getByRole('button', { name: 'Restore its Pickle' }).waitFor();
  await app.photograph('workers');
  await expect.poll(world.model.held).toBe(1);
  world.model.release();
  await hub.getByText('Done, not merged').waitFor();
  expect(queue.task(3).status).toBe('pending');

  await press('Worktrees');
  const row = hub.locator('.work-item', { hasText: 'task-1' });
  await expect.poll(() => row.innerText()).toMatch(/\d+ B · .*Add tax to the cart[^]*1 uncommitted file/);
  await row.locator('summary').click();
  await app.photograph('worktrees');
  expect(await accessibilityFaults(hub)).toEqual([]);
  const empty = hub.locator('.work-item', { hasText: 'task-2' });
  await empty.locator('summary').click();
  await empty.getByRole('button', { name: 'Remove…' }).click();
  await hub.getByText('Nothing would be lost').waitFor();
  await press('Remove');
  await empty.waitFor({ state: 'detached' });
  expect(main.branches()).toEqual(['main', 'pickle/task-1-add-tax-to-the-cart']);
});
