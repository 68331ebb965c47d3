// The merge is worked out away from any checkout first, and lands whole or not at all.
import { constants, existsSync } from 'node:fs';
import { access, lstat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Refusal } from '../../api/language.ts';
import { firstFew } from '../../api/wording/worktree-words.ts';
import { runAsPerson } from '../as-person.ts';
import { nameFold } from '../snapshots/scan/spellings.ts';
import { branchRef, type Checkout, fieldsOf, foldersAbove, LOCAL_FETCH } from './checkout.ts';

const COMMIT_HOOKS = ['pre-merge-commit', 'prepare-commit-msg', 'commit-msg'];
/** Left to itself, git overwrites an ignored file, and `mergeOptions` may ask for a squash. */
const MERGE = ['merge', '--quiet', '--no-squash', '--no-autostash', '--no-overwrite-ignore'];
const SHOWN_CHARS = 1000;

export class MergeConflict extends Refusal {
  paths: string[] = [];
}

export interface Merge {
  tip: string;
  branch: string;
  into: string;
}

const messageOf = ({ branch }: Merge): string => `Merge branch '${branch}'`;

/** Null for a fast-forward, as the person's `merge.ff` has it. */
async function mergedTree(
  project: Checkout,
  { tip, branch, into }: Merge,
  target: string,
): Promise<string | null> {
  const fastForward = await project.setting('merge.ff', 'bool-or-str');
  const isAhead = (await project.ask(['merge-base', '--is-ancestor', target, tip])).yes;
  if (isAhead && fastForward !== 'false') return null;
  if (fastForward === 'only')
    throw new Refusal(
      '{{into}} has moved on, and your merge.ff allows only a fast-forward. Rebase {{branch}} first.',
      {
        into,
        branch,
      },
    );
  const { yes, output } = await project.ask(
    ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages'].concat(target, tip),
  );
  const [tree = '', ...conflicts] = fieldsOf(output);
  if (!yes) {
    const conflict = new MergeConflict('Merging into {{into}} conflicts in {{paths}}. Nothing was changed.', {
      into,
      paths: firstFew(conflicts),
    });
    throw Object.assign(conflict, { paths: conflicts });
  }
  return tree;
}

async function commitApart(project: Checkout, merge: Merge, target: string, tree: string): Promise<string> {
  const signing = (await project.setting('commit.gpgSign', 'bool')) === 'true' ? ['-S'] : [];
  const parents = ['-p', target, '-p', merge.tip];
  return project.runAsPerson('commit-tree', ...signing, ...parents, '-m', messageOf(merge), tree);
}

async function hasCommitHooks(checkout: Checkout): Promise<boolean> {
  const folder = resolve(checkout.root, await checkout.runAsPerson('rev-parse', '--git-path', 'hooks'));
  const tries = await Promise.allSettled(
    COMMIT_HOOKS.map((hook) => access(join(folder, hook), constants.X_OK)),
  );
  return tries.some(({ status }) => status === 'fulfilled');
}

/** Only a fast-forward heeds `--no-overwrite-ignore`, so this has to find every file that is in the way. */
async function requireRoomIn(checkout: Checkout, target: string, tree: string): Promise<void> {
  const fold = nameFold(checkout.root);
  const filesOf = async (...filter: string[]): Promise<Set<string>> =>
    new Set(
      fieldsOf(
        fold(await checkout.run('diff-tree', '-r', '-z', '--name-only', ...filter, target, tree, '--')),
      ),
    );
  const [touched, added] = [await filesOf(), await filesOf('--diff-filter=A')];
  const folders = new Set([...added].flatMap(foldersAbove));
  const { changed, ignored } = await checkout.status();
  const mine = new Map([...changed, ...ignored].map((path) => [fold(path), path]));
  const isInTheWay = (path: string): boolean =>
    touched.has(path) ||
    folders.has(path) ||
    [...foldersAbove(path), path.replace(/\/$/, '')].some((name) => added.has(name));
  const paths = [...mine].flatMap(([folded, path]) => (isInTheWay(folded) ? path : []));
  for (const path of added) {
    if (!foldersAbove(path).some((folder) => mine.has(`${folder}/`))) continue;
    const isTaken = await lstat(join(checkout.root, path)).then(
      () => true,
      (error: unknown) => (error as NodeJS.ErrnoException).code !== 'ENOENT',
    );
    if (isTaken) paths.push(path);
  }
  if (paths.length > 0)
    throw new Refusal('{{folder}} has uncommitted changes to {{paths}}. Commit or stash them, then merge.', {
      folder: checkout.root,
      paths: firstFew(paths),
    });
}

/** Hooks expect the merged files and the person's tools around them, so git makes this commit in the checkout. */
async function commitWithHooks(
  checkout: Checkout,
  merge: Merge,
  target: string,
  tree: string,
): Promise<string> {
  const { root: folder, env } = checkout;
  const isReady =
    (await checkout.run('branch', '--show-current')) === merge.into &&
    !(await checkout.commitOf('MERGE_HEAD')) &&
    (await checkout.ask(['diff-index', '--cached', '--quiet', target, '--'])).yes;
  if (!isReady)
    throw new Refusal(
      'Your hooks run for this merge commit. Check out {{into}}, with nothing staged and no other merge under way.',
      { into: merge.into },
    );
  await requireRoomIn(checkout, target, tree);
  const args = [...MERGE, '--no-ff', '--commit', '--no-edit', '-m', messageOf(merge), merge.tip];
  const outcome = await runAsPerson(['git', ...args], { cwd: folder, env });
  const head = await checkout.run('rev-parse', 'HEAD');
  // A `post-merge` hook may have been stopped after the commit was made.
  if (outcome.ok || (await checkout.commitOf('HEAD^2')) === merge.tip) return head;
  // Git's advice to finish with `git commit` will not hold.
  const lines = outcome.output.split('\n').filter((line) => !line.includes('git commit'));
  const output = lines.join(' ').slice(-SHOWN_CHARS).toWellFormed();
  if (head !== target) throw new Refusal('Nothing was merged: {{output}}', { output });
  try {
    // Unlike `merge --abort`, this keeps whatever was staged while the hook ran.
    await checkout.ask(['update-index', '-q', '--refresh']);
    await checkout.run('read-tree', '-m', '-u', tree, target);
  } catch {
    throw new Refusal(
      'The merge is unfinished in {{folder}}, since its files changed meanwhile: {{output}}',
      {
        folder,
        output,
      },
    );
  }
  await checkout.run('merge', '--quit');
  throw new Refusal('Nothing was merged: {{output}}', { output });
}

/** Returns the commit that the branch `into` is then at. */
export async function mergeInto(project: Checkout, merge: Merge): Promise<string> {
  const { tip, into } = merge;
  const target = await project.commitOf(branchRef(into));
  if (!target) throw new Refusal('The branch {{branch}} no longer exists.', { branch: into });
  const holder = async (): Promise<Checkout | null> => {
    const root = await project.holderOf(into);
    return existsSync(root) ? project.at(root) : null;
  };
  const tree = await mergedTree(project, merge, target);
  const home = (await holder()) ?? project;
  if (tree && (await hasCommitHooks(home))) return commitWithHooks(home, merge, target, tree);
  const commit = tree ? await commitApart(project, merge, target, tree) : tip;
  // Signing may have taken a while.
  const checkout = await holder();
  if (checkout) {
    await requireRoomIn(checkout, target, commit);
    await checkout.runAsPerson(...MERGE, '--ff-only', commit);
  } else {
    // Unlike `update-ref`, this refuses a branch that is being rebased.
    await project.runAsPerson(...LOCAL_FETCH, '.', `${commit}:${branchRef(into)}`);
  }
  return commit;
}
