// Such a repository has no file for HEAD's log or for an operation under way. Git makes one from 2.45 on.
import { expect, test } from 'vitest';
import { checkoutOf } from '../../electron/workspaces/review/checkout.ts';
import { commitFiles } from '../../electron/workspaces/review/commit.ts';
import { stampOf, statsOf } from '../../electron/workspaces/snapshots/scan/stamps.ts';
import {
  markHead,
  pathsMovedAfter,
  pathsMovedSince,
} from '../../electron/workspaces/snapshots/changes/branch-moves.ts';
import { gitIn, workTree } from './work-tree.ts';

const hasReftable =
  gitIn('/', '/')('--version').localeCompare('git version 2.45', 'en', { numeric: true }) > 0;

function withSideBranch(format: string) {
  const tree = workTree({ 'a.js': 'a' });
  const { git, write, commit, remove } = tree;
  remove('.git');
  git('init', '--template=', '-b', 'main', ...(hasReftable ? [`--ref-format=${format}`] : []));
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.com');
  commit();
  git('switch', '-c', 'side');
  write({ 'side.js': 'side' });
  commit();
  git('switch', 'main');
  return tree;
}

const inEachFormat = test.for(hasReftable ? ['files', 'reftable'] : ['files']);

inEachFormat('with refs as %s, the files of a checkout are the branch’s', async (format) => {
  const { root, env, git, write, commit } = withSideBranch(format);
  const mark = (await markHead(root, env))!;
  const moved = async () => (await pathsMovedSince(root, env, mark)).filter(Boolean);
  write({ 'ours.js': 'ours' });
  commit();
  expect(await moved()).toEqual([]);
  git('switch', 'side');
  expect(await moved()).toEqual(['ours.js', 'side.js']);
  expect(await moved()).toEqual([]);
  expect(await pathsMovedAfter(root, env, mark, 0)).toContain('ours.js');
  expect(await pathsMovedAfter(root, env, mark, Date.now() + 60_000)).not.toContain('ours.js');
});

inEachFormat('with refs as %s, a review notices a commit', async (format) => {
  const { root, env, git } = withSideBranch(format);
  const { stamps } = await checkoutOf({ root, env });
  git('commit', '--allow-empty', '-m', 'More');
  expect([...stamps].some(([file, stamp]) => stampOf(statsOf(file)) !== stamp)).toBe(true);
});

inEachFormat('with refs as %s, nothing is committed in the middle of a revert', async (format) => {
  const { root, env, git, write } = withSideBranch(format);
  git('switch', 'side');
  git('revert', '--no-commit', 'HEAD');
  write({ 'a.js': 'b' });
  const checkout = await checkoutOf({ root, env });
  await expect(
    commitFiles(checkout, new Map([['a.js', 'file']]), 'Work', new AbortController().signal),
  ).rejects.toThrow('A revert is under way');
});
