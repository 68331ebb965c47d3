// A merge only points at a submodule's commits. They are in the worktree's own copy of it, which will be removed.
import { join } from 'node:path';
import { GIT_MODE } from '../../api/model/git-modes.ts';
import { isRepository } from '../../base/paths.ts';
import { branchRef, type Checkout, fieldsOf, LOCAL_FETCH } from './checkout.ts';

const NAME_CHARS = 10;

/** Gives the checkout's submodules the commits that `tip` points at and no remote has, each on a new branch. */
export async function bringSubmodules(worktree: Checkout, project: Checkout, tip: string): Promise<void> {
  for (const entry of fieldsOf(await worktree.run('ls-tree', '-r', '-d', '-z', tip))) {
    const [mode, , commit = ''] = entry.split(/[ \t]/, 3);
    if (mode !== GIT_MODE.submodule) continue;
    const path = entry.slice(entry.indexOf('\t') + 1);
    const [from, to] = [worktree.at(join(worktree.root, path)), project.at(join(project.root, path))];
    if (!isRepository(from.root) || !isRepository(to.root)) continue;
    if ((await to.commitOf(commit)) || !(await from.commitOf(commit))) continue;
    if (!(await from.run('rev-list', '--max-count=1', commit, '--not', '--remotes'))) continue;
    await bringSubmodules(from, to, commit);
    await to.run(
      ...LOCAL_FETCH,
      from.root,
      `${commit}:${branchRef(`pickle-${commit.slice(0, NAME_CHARS)}`)}`,
    );
  }
}
