// Where a work tree stands in git.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { causeOf, Refusal } from '../../api/language.ts';
import { isEditorFile, isFinderFile } from '../../base/paths.ts';
import { requireProgram } from '../as-person.ts';
import { git, gitText } from '../git.ts';
import { onDisk, type TreePath } from '../snapshots/entry.ts';
import { gitSpelling } from '../snapshots/scan/recent-listings.ts';
import { stampOf, statsOf } from '../snapshots/scan/stamps.ts';
import { CommitTree, type Repository } from './commit-tree.ts';

export interface Checkout extends Repository {
  gitFolder: string;
  /** Null on a detached `HEAD`. */
  branch: string | null;
  head: CommitTree;
  /** Of the files that change when `HEAD` moves. */
  stamps: Map<string, number>;
}

/** What a worktree's branch has done since it left its base, committed or not. */
export interface BranchWork {
  base: CommitTree;
  paths: Set<TreePath>;
}

export function noRepository(folder: string): Refusal {
  return existsSync(folder)
    ? new Refusal('{{folder}} is not in a git repository.', { folder })
    : new Refusal('{{folder}} is not a folder.', { folder });
}

export async function commitAtHead({ root, env }: Repository): Promise<string | null> {
  const output = await git(root, env, ['rev-list', '--ignore-missing', '-1', 'HEAD', '--']);
  return String(output).trim() || null;
}

async function readCheckout(repository: Repository, last?: Checkout): Promise<Checkout> {
  const { root, env } = repository;
  const line = async (...args: string[]): Promise<string> => String(await git(root, env, args)).slice(0, -1);
  const gitFolder = last?.gitFolder ?? (await line('rev-parse', '--absolute-git-dir'));
  const files = ['HEAD', 'logs/HEAD', 'reftable/tables.list'].map((name) => join(gitFolder, name));
  const stamps = new Map(files.map((file) => [file, stampOf(statsOf(file))]));
  // One process answers both, except before the first commit.
  const [commit = null, branch] = await line('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--').then(
    (both) => [both.split('\n')[0], /^refs\/heads\/(.+)/m.exec(both)?.[1]],
    async () => [await commitAtHead(repository), await line('branch', '--show-current')],
  );
  return {
    root,
    env,
    gitFolder,
    stamps,
    branch: branch ?? null,
    head: last?.head.commit === commit ? last.head : new CommitTree(repository, commit),
  };
}

export function checkoutOf(repository: Repository, last?: Checkout): Promise<Checkout> {
  return readCheckout(repository, last).catch((error: unknown) => {
    requireProgram(repository.env, 'git');
    const [cause = ''] = causeOf(error).split('\n');
    throw new Refusal('git cannot read {{folder}}: {{cause}}', { folder: repository.root, cause });
  });
}

/** Since it began at the commit `start`, leaving out what it has taken from `base`. Undefined when that is gone. */
export async function branchWorkOf(
  checkout: Checkout,
  { start, base: baseBranch }: { start: string; base: string | null },
  last?: BranchWork,
): Promise<BranchWork | undefined> {
  const { root, env } = checkout;
  const others = [start, ...(baseBranch ? [`refs/heads/${baseBranch}`] : [])];
  const fork = (await gitText(root, env, ['merge-base', 'HEAD', ...others]))?.trim();
  if (!fork) return undefined;
  const base = last?.base.commit === fork ? last.base : new CommitTree({ root, env }, fork);
  const list = async (...args: string[]): Promise<TreePath[]> =>
    (await git(root, env, args)).toString('latin1').split('\0');
  const [committed, changed, untracked, respell] = await Promise.all([
    list('diff-tree', '-r', '-z', '--name-only', fork, 'HEAD', '--'),
    list('diff-index', '-z', '--name-only', '--ignore-submodules', 'HEAD', '--'),
    list('ls-files', '-z', '--others', '--exclude-standard'),
    gitSpelling(root, env),
  ]);
  const paths = committed.concat(
    [...changed, ...untracked.filter((path) => !isEditorFile(path)).map(respell)].filter(
      (path) => !isFinderFile(path),
    ),
  );
  return { base, paths: new Set(paths.filter((path) => path && !path.endsWith('/'))) };
}

/** Those that a sparse checkout leaves off the disk. They are not deleted, and a partial clone would fetch each. */
export async function sparseAmong(
  { root, env, gitFolder }: Checkout,
  paths: readonly TreePath[],
): Promise<Set<TreePath>> {
  if (!existsSync(join(gitFolder, 'info/sparse-checkout'))) return new Set();
  const absent = paths.filter((path) => !statsOf(onDisk(root, path)));
  if (absent.length === 0) return new Set();
  const tagged = new Set((await git(root, env, ['ls-files', '-z', '-t'])).toString('latin1').split('\0'));
  return new Set(absent.filter((path) => tagged.has(`S ${path}`)));
}

export async function ignoredAmong(
  { root, env }: Repository,
  paths: readonly TreePath[],
): Promise<Set<TreePath>> {
  if (paths.length === 0) return new Set();
  // The prefix keeps a name from passing for a pattern's magic.
  const input = Buffer.from(paths.map((path) => `./${path}\0`).join(''), 'latin1').toString();
  const listing = await gitText(root, env, ['check-ignore', '-z', '--stdin', '--no-index'], input);
  // Without the answer, a commit could take a file of secrets.
  if (listing === null)
    throw new Refusal('git did not say which files are ignored in {{folder}}.', { folder: root });
  return new Set(
    Buffer.from(listing)
      .toString('latin1')
      .split('\0')
      .map((path) => path.slice(2)),
  );
}
