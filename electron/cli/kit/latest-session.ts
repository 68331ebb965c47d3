import { realFolder } from '../../base/paths.ts';
import { worktreeAt } from '../../workspaces/worktree-paths.ts';

/** `list` gives the folder's sessions, newest first. A worktree's count under the project, but its files are not here. */
export async function latestIn<Session extends { cwd: string | null }>(
  folder: string,
  list: (limit?: number) => Promise<Session[]>,
): Promise<Session | undefined> {
  const here = worktreeAt(realFolder(folder))?.path;
  const isHere = ({ cwd }: Session): boolean => worktreeAt(cwd ?? '')?.path === here;
  const [newest] = await list(1);
  return !newest || isHere(newest) ? newest : (await list()).find(isHere);
}
