// The merge is worked out away from any checkout, and lands as one fast-forward: whole, or not at all.
import { existsSync } from 'node:fs';
import { Refusal } from '../../api/language.ts';
import { firstFew } from '../../api/wording/worktree-words.ts';
import { branchRef, type Checkout, fieldsOf } from './checkout.ts';

export class MergeConflict extends Refusal {
  paths: string[] = [];
}

export interface Merge {
  tip: string;
  branch: string;
  into: string;
}

/** As the person's `merge.ff` and `commit.gpgSign` have it. */
async function mergedCommit(
  project: Checkout,
  { tip, branch, into }: Merge,
  target: string,
): Promise<string> {
  const fastForward = await project.setting('merge.ff', 'bool-or-str');
  const isAhead = (await project.ask(['merge-base', '--is-ancestor', target, tip])).yes;
  if (isAhead && fastForward !== 'false') return tip;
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
  const signing = (await project.setting('commit.gpgSign', 'bool')) === 'true' ? ['-S'] : [];
  return project.runAsPerson(
    'commit-tree',
    ...signing,
    '-p',
    target,
    '-p',
    tip,
    '-m',
    `Merge branch '${branch}'`,
    tree,
  );
}

async function requireRoomIn(checkout: Checkout, target: string, commit: string): Promise<void> {
  const incoming = new Set(
    fieldsOf(await checkout.run('diff-tree', '-r', '-z', '--name-only', target, commit, '--')),
  );
  const { changed, ignored } = await checkout.status();
  const paths = [...changed, ...ignored].filter((path) => incoming.has(path));
  if (paths.length > 0)
    throw new Refusal('{{folder}} has uncommitted changes to {{paths}}. Commit or stash them, then merge.', {
      folder: checkout.root,
      paths: firstFew(paths),
    });
}

/** Returns the commit that the branch `into` is then at. */
export async function mergeInto(project: Checkout, merge: Merge): Promise<string> {
  const { into } = merge;
  const target = await project.commitOf(branchRef(into));
  if (!target) throw new Refusal('The branch {{branch}} no longer exists.', { branch: into });
  const commit = await mergedCommit(project, merge, target);
  const holder = await project.holderOf(into);
  if (existsSync(holder)) {
    const checkout = project.at(holder);
    await requireRoomIn(checkout, target, commit);
    // Left to itself, git overwrites an ignored file, and `mergeOptions` may ask for a squash.
    const guards = ['--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore'];
    await checkout.runAsPerson('merge', '--quiet', ...guards, commit);
  } else {
    // Unlike `update-ref`, this refuses a branch that is being rebased.
    const quietly = ['--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
    await project.run('fetch', ...quietly, '.', `${commit}:${branchRef(into)}`);
  }
  return commit;
}
