// Puts a worktree on the disk, and takes it off again.
import { constants, existsSync, lstatSync } from 'node:fs';
import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { WorktreePlace } from '../../api/model/worktrees.ts';
import { isRepository, isWithin } from '../../base/paths.ts';
import { realPath } from '../roots.ts';
import { PROJECT_FILE } from '../worktree-paths.ts';
import { branchRef, type Checkout, fieldsOf, foldersAbove } from './checkout.ts';
import { footOf, registrationOf } from './head.ts';
import type { Plan } from './plan.ts';

const INCLUDE_FILE = '.worktreeinclude';

async function ignoredAmong(checkout: Checkout, files: string[]): Promise<string[]> {
  // With the prefix, a name that begins with a colon is no pathspec.
  const names = files.map((file) => `./${file}\0`).join('');
  const { output } = await checkout.ask(['check-ignore', '--no-index', '-z', '--stdin'], names);
  return fieldsOf(output).map((name) => name.slice('./'.length));
}

/** The files that `.worktreeinclude` matches and both sides ignore: a commit would take any other. */
async function copyIncluded(source: Checkout, path: string): Promise<void> {
  if (!existsSync(join(source.root, INCLUDE_FILE))) return;
  const matching = await source.run(
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    `--exclude-from=${INCLUDE_FILE}`,
  );
  // The commit may have a link or a file where the checkout has a folder.
  const isBlocked = (folder: string): boolean =>
    lstatSync(join(path, folder), { throwIfNoEntry: false })?.isDirectory() === false;
  const wanted = await ignoredAmong(source, fieldsOf(matching));
  const placeable = wanted.filter((file) => !foldersAbove(file).some(isBlocked));
  for (const file of await ignoredAmong(source.at(path), placeable)) {
    const [from, to] = [join(source.root, file), join(path, file)];
    await cp(from, to, {
      recursive: true,
      force: false,
      mode: constants.COPYFILE_FICLONE,
      // A relative link out of the checkout would lead nowhere from here.
      verbatimSymlinks: isWithin(source.root, realPath(from)),
    });
  }
}

/** From the checkout's own copies, so that nothing is fetched. One that it lacks stays empty here too. */
async function cloneSubmodules(source: Checkout, made: Checkout): Promise<void> {
  if (!existsSync(join(made.root, '.gitmodules'))) return;
  for (const { path, commit } of (await made.index()).submodules) {
    const [from, to] = [source.at(join(source.root, path)), made.at(join(made.root, path))];
    if (!isRepository(from.root) || !(await from.commitOf(commit))) continue;
    await made.run('clone', '--quiet', '--no-checkout', '--origin=origin', '--', from.root, to.root);
    await to.run('checkout', '--quiet', '--detach', commit);
    const { output: url } = await from.ask(['config', 'remote.origin.url']);
    if (url) await to.run('config', 'remote.origin.url', url);
    await cloneSubmodules(from, to);
  }
}

/** `target` is a branch, or a commit to stand on with none. */
export async function addWorktree(
  source: Checkout,
  { path, project }: WorktreePlace,
  target: string,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const marker = join(dirname(path), PROJECT_FILE);
  if (!existsSync(marker)) await writeFile(marker, project, { flush: true });
  await source.run('worktree', 'add', '--quiet', '--', path, target);
  await cloneSubmodules(source, source.at(path));
  await copyIncluded(source, path);
}

export async function makeBranch(checkout: Checkout, branch: string, commit: string): Promise<void> {
  await checkout.run('branch', '--no-track', '--', branch, commit);
}

/** Whatever it holds. Never `git worktree prune`, which would also forget the person's own on a disk that is away. */
export async function dropWorktree(project: Checkout, path: string): Promise<void> {
  const isKnown = (await registrationOf(project, path)) !== null;
  // Git will not remove a folder that it does not recognise.
  if (!isKnown || !isRepository(path)) await rm(path, { recursive: true, force: true });
  if (isKnown) await project.run('worktree', 'remove', '--force', '--', path);
}

/** Unless the person has checked it out somewhere. */
export async function dropBranch(project: Checkout, branch: string): Promise<void> {
  if ((await project.commitOf(branchRef(branch))) && !(await project.holderOf(branch)))
    await project.run('branch', '--delete', '--force', '--', branch);
}

/** For one that is gone. It comes back where it last stood, or else from its branch, or else from its base. */
export async function addAgain(project: Checkout, plan: Plan): Promise<void> {
  const { path, branch } = plan;
  const last = await registrationOf(project, path);
  if (last) await project.run('worktree', 'remove', '--', path);
  if (!last?.commit && !(await project.commitOf(branchRef(branch))))
    await makeBranch(project, branch, await footOf(project, plan));
  await addWorktree(project, plan, last?.commit ? (last.branch ?? last.commit) : branch);
}
