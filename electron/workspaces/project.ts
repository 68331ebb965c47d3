import { mainWorkTreeOf } from '../base/linked-worktrees.ts';
import { workspaceOf } from './roots.ts';
import { projectFolderOf } from './worktree-paths.ts';

const projects = new Map<string, string>();

/** The same for every folder and worktree of one repository. Outside any, the folder itself. */
export function projectOf(cwd: string): string {
  const project = projects.get(cwd) ?? (cwd && mainWorkTreeOf(workspaceOf(projectFolderOf(cwd))));
  projects.set(cwd, project);
  return project;
}
