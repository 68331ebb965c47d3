// Where a file of the editor's is, as seen from a Pickle's folder.
import { isAbsolute, join, relative } from 'node:path';
import { mainWorkTreeOf } from '../../electron/base/linked-worktrees.ts';
import { gitRoot, isWithin } from '../../electron/base/paths.ts';

/** A tab that has no file is in none. */
function projectOf(path: string): string | undefined {
  const tree = isAbsolute(path) ? gitRoot(path) : undefined;
  return tree && mainWorkTreeOf(tree);
}

/** The home folder holds every project, so neither it nor a repository of dotfiles there is the file's. */
export function worksOn(cwd: string, file: string, home: string): boolean {
  const project = projectOf(cwd);
  if (project && project === projectOf(file) && !isWithin(project, home)) return true;
  return isWithin(cwd, file) && !isWithin(cwd, home);
}

/** A Pickle in a worktree has its own copy of the project, and must not be sent to ours. */
export function pathFor(cwd: string, file: string): string {
  const [tree, project] = [gitRoot(cwd), projectOf(cwd)];
  const isCopied = tree && project && isAbsolute(file) && gitRoot(file) === project;
  const own = isCopied ? join(tree, relative(project, file)) : file;
  return isWithin(cwd, own) ? relative(cwd, own) : own;
}
