import { isFinderFile } from '../../../base/paths.ts';
import { parentOf, type TreePath } from '../entry.ts';
import { git } from '../../git.ts';
import { foldsNames, respeller } from './spellings.ts';

export interface Listing {
  /** Tracked and untracked. A tracked path may be gone, be a submodule, or repeat in a merge. */
  files: TreePath[];
  /** Untracked repositories. */
  repositories: TreePath[];
  /** An ignored folder stands for all that is in it. */
  ignored: TreePath[];
}

const UNTRACKED = '? ';

function withoutTag(line: string): TreePath {
  return line.slice(UNTRACKED.length);
}

/** Git says which paths count and reads none of them, so no filter runs and no line ending changes. */
export async function listWorkTree(root: string, env: NodeJS.ProcessEnv): Promise<Listing> {
  const list = async (...options: string[]): Promise<TreePath[]> =>
    (await git(root, env, ['--work-tree=.', 'ls-files', '-z', '--others', '--exclude-standard', ...options]))
      .toString('latin1')
      .split('\0')
      .slice(0, -1);
  const [tagged, ignoredAsListed] = await Promise.all([
    list('--cached', '-t'),
    list('--ignored', '--directory'),
  ]);
  const tracked = tagged.filter((line) => !line.startsWith(UNTRACKED)).map(withoutTag);
  // As `git add` would, so that a commit does not split a folder in two.
  const asTracked = foldsNames(root) ? respeller(root, tracked) : String;
  const untracked = tagged
    .filter((line) => line.startsWith(UNTRACKED))
    .map(withoutTag)
    .filter((path) => !isFinderFile(path))
    .map(asTracked);

  const ignored = ignoredAsListed.map((path) => asTracked(path.replace(/\/$/, '')));
  // Git also names a folder that no rule ignores when all that it holds is ignored, and then names that too.
  const notIgnored = new Set(ignored.map(parentOf));
  return {
    files: untracked.filter((path) => !path.endsWith('/')).concat(tracked),
    repositories: untracked.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1)),
    ignored: ignored.filter((path) => !notIgnored.has(path) && !isFinderFile(path)),
  };
}
