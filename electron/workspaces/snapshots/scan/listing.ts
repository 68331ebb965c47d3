import { parentOf, type TreePath } from '../entry.ts';
import { git } from '../../git.ts';

export interface Listing {
  /** Tracked and untracked. A tracked path may be gone, be a submodule, or repeat in a merge. */
  files: TreePath[];
  /** Untracked repositories. */
  repositories: TreePath[];
  /** An ignored folder stands for all that is in it. */
  ignored: TreePath[];
}

/** Git says which paths count and reads none of them, so no filter runs and no line ending changes. */
export async function listWorkTree(root: string, env: NodeJS.ProcessEnv): Promise<Listing> {
  const list = async (...options: string[]): Promise<TreePath[]> =>
    (await git(root, env, ['--work-tree=.', 'ls-files', '-z', '--others', '--exclude-standard', ...options]))
      .toString('latin1')
      .split('\0')
      .slice(0, -1);
  const [listed, ignoredAsListed] = await Promise.all([list('--cached'), list('--ignored', '--directory')]);

  const ignored = ignoredAsListed.map((path) => path.replace(/\/$/, ''));
  // Git also names a folder that no rule ignores when all that it holds is ignored, and then names that too.
  const notIgnored = new Set(ignored.map(parentOf));
  return {
    files: listed.filter((path) => !path.endsWith('/')),
    repositories: listed.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1)),
    ignored: ignored.filter((path) => !notIgnored.has(path)),
  };
}

export function foldersOf(files: TreePath[]): Set<TreePath> {
  const folders = new Set<TreePath>();
  let prefix = '/';
  for (const file of files) {
    // Git lists a folder's files together, so most are beside the one before.
    if (file.startsWith(prefix) && !file.includes('/', prefix.length)) continue;
    prefix = `${parentOf(file)}/`;
    for (let folder = parentOf(file); folder && !folders.has(folder); folder = parentOf(folder))
      folders.add(folder);
  }
  return folders;
}
