// Where a worktree stands. Its agent may have left the branch that we made, and its folder may be gone.
import { resolve } from 'node:path';
import { isRepository } from '../../base/paths.ts';
import { branchRef, Checkout, fieldsOf } from './checkout.ts';
import type { Plan } from './plan.ts';

/** Null when git does not know the worktree. `commit` is null for a branch that has been deleted under it. */
export async function registrationOf(
  project: Checkout,
  path: string,
): Promise<{ commit: string | null; branch: string | null } | null> {
  if (!isRepository(project.root)) return null;
  const entries = (await project.run('worktree', 'list', '--porcelain')).normalize().split('\n\n');
  const entry = entries.find((one) => resolve(/^worktree (.*)/.exec(one)?.[1] ?? '') === path.normalize());
  if (!entry) return null;
  return {
    commit: /^HEAD (?!0+$)(\w+)$/m.exec(entry)?.[1] ?? null,
    branch: /^branch refs\/heads\/(.+)$/m.exec(entry)?.[1] ?? null,
  };
}

/** What its work is set against. A base may be deleted, and git in time forgets the commits that only it had. */
export async function footOf(checkout: Checkout, { base, start }: Plan): Promise<string> {
  return (
    (base ? await checkout.commitOf(branchRef(base)) : null) ?? (await checkout.commitOf(start)) ?? 'HEAD'
  );
}

/** The commit that a merge would land, and how many of its commits the base lacks. `branch` is null when detached. */
export async function standingOf(
  project: Checkout,
  plan: Plan,
): Promise<{ tip: string | null; branch: string | null; ahead: number }> {
  const { path, branch } = plan;
  const head = await registrationOf(project, path);
  const tip = head?.commit ?? (isRepository(project.root) ? await project.commitOf(branchRef(branch)) : null);
  if (!tip) return { tip, branch, ahead: 0 };
  const from = await footOf(project, plan);
  const ahead = Number(await project.run('rev-list', '--count', `${from}..${tip}`, '--'));
  return { tip, branch: head?.commit ? head.branch : branch, ahead };
}

/** The files that it has changed, committed or not, and that its base has not been given. */
export async function unmergedIn(plan: Plan, env: NodeJS.ProcessEnv): Promise<string[]> {
  const worktree = new Checkout(plan.path, env);
  const [from, head] = await Promise.all([footOf(worktree, plan), worktree.commitOf('HEAD')]);
  const fork = head && (await worktree.ask(['merge-base', from, head])).output;
  // An orphan branch shares nothing with its base.
  const committed = fork
    ? await worktree.run('diff-tree', '-r', '-z', '--name-only', fork, head, '--')
    : await worktree.run('ls-files', '-z');
  return [...new Set([...fieldsOf(committed), ...(await worktree.status()).changed])].sort();
}
