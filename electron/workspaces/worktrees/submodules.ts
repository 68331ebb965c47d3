// A merge only points at a submodule's commits. They are in the worktree's own copy of it, which will be removed.
import { constants, existsSync, statSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { GIT_MODE } from '../../api/model/git-modes.ts';
import { isRepository } from '../../base/paths.ts';
import { branchRef, type Checkout, fieldsOf, LOCAL_FETCH } from './checkout.ts';

const NAME_CHARS = 10;

/** A fetch brings only the pointers to them. */
async function bringLfsFiles(from: Checkout, to: Checkout): Promise<void> {
  const storeOf = async (checkout: Checkout): Promise<string> =>
    resolve(checkout.root, await checkout.run('rev-parse', '--git-common-dir'), 'lfs/objects');
  const store = await storeOf(from);
  if (!existsSync(store)) return;
  // One that both have may be a hard link, which `cp` would refuse.
  const filter = (_: string, copy: string): boolean => !statSync(copy, { throwIfNoEntry: false })?.isFile();
  await cp(store, await storeOf(to), { recursive: true, filter, mode: constants.COPYFILE_FICLONE });
}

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
    await bringLfsFiles(from, to);
    await to.run(
      ...LOCAL_FETCH,
      from.root,
      `${commit}:${branchRef(`pickle-${commit.slice(0, NAME_CHARS)}`)}`,
    );
  }
}
