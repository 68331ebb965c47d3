import { chmodSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pictureOf } from '../workspaces/work-tree.ts';
import { checkoutAt, setUpRepository } from './support.ts';

async function setUpMerge() {
  const all = await setUpRepository();
  const tree = await all.inWorktree({ branch: 'tax' });
  const merge = () => all.call('mergeWorktree', { id: tree.id });
  const picture = () =>
    [all.main, tree].map(({ root, git, head }) => [pictureOf(root), head(), git('status', '--porcelain')]);
  async function refusal(cause: RegExp | string) {
    const before = picture();
    await expect(merge()).rejects.toThrow(cause);
    expect(picture()).toEqual(before);
  }
  const hook = (name: string, script: string) =>
    chmodSync(all.world.write(`shop/.git/hooks/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
  return { ...all, tree, merge, refusal, hook };
}

test('merge fast-forwards where it can, and the worktree is then free to go', async () => {
  const { world, main, tree, call, refusal } = await setUpMerge();
  await refusal('main already has every commit of tax');
  tree.write({ 'tax.txt': 'ten' });
  await refusal('Commit these first: tax.txt');
  tree.commit({ 'tax.txt': 'ten' });
  expect(await world.json('merge', tree.id)).toMatchObject({ commit: tree.head(), into: 'main', commits: 1 });
  expect([main.head(), main.read('tax.txt')]).toEqual([tree.head(), 'ten']);
  expect(await tree.texts('system')).toEqual(['Merged 1 commit into main.']);
  await call('removeWorktree', { id: tree.id });
  expect(main.branches()).toEqual(['main']);
});

test('a merge commit leaves the person’s other edits and their staging as they were', async () => {
  const { main, tree, merge } = await setUpMerge();
  tree.commit({ 'tax.txt': 'ten' });
  tree.write({ 'draft.txt': 'half' });
  main.commit({ 'ship.txt': 'free' });
  const parents = `${main.head()} ${tree.head()}`;
  main.write({ 'cart.txt': 'staged', 'app/page.txt': 'edited' });
  main.git('add', 'cart.txt');
  expect(await merge()).toEqual({
    commit: main.head(),
    into: 'main',
    commits: 1,
    uncommitted: ['draft.txt'],
  });
  expect(main.git('log', '-1', '--format=%P %s')).toBe(`${parents} Merge branch 'tax'`);
  expect(main.git('status', '--porcelain')).toBe(' M app/page.txt\nM  cart.txt');
  expect(main.read('tax.txt')).toBe('ten');
});

test('it lands on the branch that it started from, wherever the checkout and the agent have gone since', async () => {
  const { main, tree, merge } = await setUpMerge();
  main.commit({ 'ship.txt': 'free' });
  main.git('switch', '-c', 'other');
  tree.git('switch', '-c', 'agents-own');
  tree.commit({ 'tax.txt': 'ten' });
  expect((await merge()).commit).toBe(main.git('rev-parse', 'main'));
  expect([main.git('show', 'main:tax.txt'), main.has('tax.txt')]).toEqual(['ten', false]);
});

test('a checkout that is dirty in the same files, even ignored ones, is left as it is', async () => {
  const { main, tree, refusal } = await setUpMerge();
  main.git('config', 'merge.autoStash', 'true');
  tree.commit({ 'cart.txt': 'theirs', '.env': 'theirs', 'build/a.js': 'theirs' });
  main.write({ 'build/a.js': 'mine' });
  await refusal('has uncommitted changes to build/a.js');
  main.write({ 'cart.txt': 'mine', '.env': 'mine' });
  await refusal('has uncommitted changes to cart.txt, .env');
});

test('the person’s merge.ff and signing apply, and a signer that fails changes nothing', async () => {
  const { world, main, tree, merge, refusal } = await setUpMerge();
  tree.commit({ 'tax.txt': 'ten' });
  const signer = world.write('sign', '#!/bin/sh\nexit 1\n');
  chmodSync(signer, 0o755);
  for (const setting of [
    ['merge.ff', 'false'],
    ['gpg.program', signer],
    ['commit.gpgSign', 'true'],
  ])
    main.git('config', ...setting);
  await refusal(/sign/);
  main.git('config', 'commit.gpgSign', 'false');
  await merge();
  expect(main.git('log', '-1', '--format=%s')).toBe("Merge branch 'tax'");
  main.git('config', 'merge.ff', 'only');
  tree.commit({ 'tax.txt': 'nine' });
  await refusal('allows only a fast-forward');
});

test('conflicts change nothing, are named, and can be sent to the Pickle to resolve', async () => {
  const { world, main, tree, model, call, merge, refusal } = await setUpMerge();
  await expect(call('sendConflicts', { id: tree.id })).rejects.toThrow('No merge');
  tree.commit({ 'cart.txt': 'theirs\n', 'tax.txt': 'ten' });
  main.commit({ 'cart.txt': 'mine\n' });
  await refusal('Merging into main conflicts in cart.txt. Nothing was changed.');
  expect((await tree.about()).conflicts).toEqual(['cart.txt']);

  const request =
    'This branch cannot be merged into main: the files below conflict. Merge main into it, here in this worktree, resolve the conflicts and commit. Leave main itself alone.';
  model.scripts.set(request, ['RUN git merge main; echo both > cart.txt; git commit -am Resolve']);
  await world.json('merge', tree.root, '--send-conflicts');
  await tree.wait();
  expect(await tree.texts('user')).toEqual([expect.stringContaining('cart.txt')]);
  expect((await tree.about()).conflicts).toEqual([]);
  await merge();
  expect(main.read('cart.txt')).toBe('both\n');
});

test('nothing is merged from or into a rebase that is under way', async () => {
  const { main, tree, refusal } = await setUpMerge();
  tree.commit({ 'tax.txt': 'ten' });
  main.commit({ 'ship.txt': 'free' });
  for (const [checkout, cause] of [
    [tree, 'as during a rebase'],
    [main, /refusing to fetch/],
  ] as const) {
    expect(() => checkout.git('rebase', '--exec', 'false', 'HEAD~1')).toThrow();
    await refusal(cause);
    checkout.git('rebase', '--abort');
  }
});

test('the person’s hooks see the merged files, and one that refuses is heard and changes nothing', async () => {
  const { main, tree, merge, refusal, hook } = await setUpMerge();
  tree.git('rm', '--quiet', 'app/page.txt');
  tree.git('commit', '-m', 'Drop the page');
  tree.commit({ 'tax.txt': 'ten' });
  main.commit({ 'ship.txt': 'free' });
  main.write({ 'cart.txt': 'edited' });
  hook('pre-merge-commit', 'echo Checking; echo "$(cat tax.txt) on $(git branch --show-current)"; exit 1');
  await refusal('Checking ten on main');
  hook('pre-merge-commit', 'true');
  hook('commit-msg', 'echo No ticket >&2; exit 1');
  await refusal('No ticket');
  hook('commit-msg', 'echo "Ticket 7" > "$1"');

  main.git('add', 'cart.txt');
  await refusal('with nothing staged');
  main.git('reset', '--quiet');
  main.git('switch', '-c', 'other');
  await refusal('Check out main');
  main.git('switch', 'main');
  expect((await merge()).commit).toBe(main.head());
  expect([main.git('log', '-1', '--format=%s'), main.git('status', '--porcelain')]).toEqual([
    'Ticket 7',
    ' M cart.txt',
  ]);
});

test('a merge with hooks overwrites nothing ignored, and leaves the person’s own merge alone', async () => {
  const { main, tree, refusal, hook } = await setUpMerge();
  tree.commit({ 'build/a.js': 'theirs', 'build/b/c.js': 'theirs', '.env.d': 'theirs', '.env/a': 'theirs' });
  main.git('switch', '-c', 'mine');
  main.git('commit', '--allow-empty', '-m', 'Mine');
  main.git('switch', 'main');
  main.commit({ 'ship.txt': 'free' });
  hook('commit-msg', 'true');
  main.git('merge', '--no-commit', 'mine');
  await refusal('Check out main');
  main.git('commit', '--no-edit');
  main.write({ 'build/a.js': 'mine', 'build/b': 'mine', '.env.d/key': 'mine', '.env': 'mine' });
  await refusal('has uncommitted changes to .env, .env.d/, build/a.js, build/b/c.js.');
});

test('only the person merges, and is told which files were not committed', async () => {
  const { world, main, tree } = await setUpMerge();
  tree.commit({ 'tax.txt': 'ten' });
  tree.write({ 'draft.txt': 'half' });
  world.env.PICKLE_HUD_PICKLE = tree.id;
  expect((await world.cli('merge', tree.id)).stderr).toContain('Only the person');
  expect(main.has('tax.txt')).toBe(false);
  delete world.env.PICKLE_HUD_PICKLE;
  const words = 'Not committed, and so not merged: draft.txt';
  expect(await world.cli('merge', tree.id)).toMatchObject({ code: 0, stderr: `pickle: ${words}\n` });
  expect(await tree.texts('system')).toContain(words);
});

test('in a project that has moved, merge says how to go on, and that works', async () => {
  const { world, main, tree, merge } = await setUpMerge();
  tree.commit({ 'tax.txt': 'ten' });
  const moved = checkoutAt(`${world.home}/store`, world);
  renameSync(main.root, moved.root);
  await expect(merge()).rejects.toThrow(/no longer at .*shop\. Move it back.*git worktree repair.*merge tax/);
  moved.git('clone', '.', main.root);
  await expect(merge()).rejects.toThrow('Move it back');
  moved.git('worktree', 'repair', tree.root);
  moved.git('merge', 'tax');
  expect(moved.head()).toBe(tree.head());
});
