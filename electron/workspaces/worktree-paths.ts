// Where our worktrees are: `worktrees/<project>-<hash>/<name>`. A file beside them names the project, and stays when
// they go, so a session's folder alone tells its project, with no store and no git.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { WORKTREE_PATH } from '../api/model/worktrees.ts';

export const WORKTREES_FOLDER = 'worktrees';
export const PROJECT_FILE = '.project';

const projects = new Map<string, string>();

function projectNamedIn(folder: string): string | undefined {
  try {
    if (!projects.has(folder)) projects.set(folder, readFileSync(join(folder, PROJECT_FILE), 'utf8'));
  } catch {
    // Another program's folder, with a name like ours.
  }
  return projects.get(folder);
}

/** The worktree of ours that `cwd` is in or was in. */
export function worktreeAt(cwd: string): { path: string; project: string } | undefined {
  const [path, folder] = WORKTREE_PATH.exec(cwd) ?? [];
  const project = folder && projectNamedIn(folder);
  return path && project ? { path, project } : undefined;
}

/** The same folder in the project's own checkout. Outside our worktrees, `cwd` itself. */
export function projectFolderOf(cwd: string): string {
  const worktree = worktreeAt(cwd);
  return worktree ? worktree.project + cwd.slice(worktree.path.length) : cwd;
}
