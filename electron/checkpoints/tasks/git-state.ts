// What git says has changed in a workspace.
import { git, isFindersChange } from '../../workspaces/git.ts';

export interface WorkingTree {
  /** Staged, unstaged and untracked. */
  changed: string[];
  ignored: string[];
}

/** Null outside a repository, and before its first commit. */
export function headOf(workspace: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  return git(workspace, env, ['rev-parse', '--verify', '--quiet', 'HEAD']).then(
    (output) => output.toString().trim(),
    () => null,
  );
}

async function lines(workspace: string, env: NodeJS.ProcessEnv, args: string[]): Promise<string[]> {
  return (await git(workspace, env, args)).toString().split('\0').slice(0, -1);
}

export async function workingTreeOf(workspace: string, env: NodeJS.ProcessEnv): Promise<WorkingTree> {
  const args = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching'];
  const tree: WorkingTree = { changed: [], ignored: [] };
  for (const line of await lines(workspace, env, args))
    if (!isFindersChange(line))
      tree[line.startsWith('!!') ? 'ignored' : 'changed'].push(line.slice(3).replace(/\/$/, ''));
  return tree;
}

/** What HEAD has changed since `base`; with no base, all that it holds. Null if git no longer has that commit. */
export function committedSince(
  workspace: string,
  env: NodeJS.ProcessEnv,
  base: string | null,
): Promise<string[] | null> {
  const [command, ...trees] =
    base === null ? (['ls-tree', 'HEAD'] as const) : (['diff-tree', base, 'HEAD'] as const);
  return lines(workspace, env, [command, '-r', '-z', '--name-only', ...trees, '--']).catch(() => null);
}
