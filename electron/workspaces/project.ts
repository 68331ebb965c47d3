import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { realFolder } from '../base/paths.ts';
import { workspaceOf } from './roots.ts';
import { projectFolderOf } from './worktree-paths.ts';

const projects = new Map<string, string>();

/** Read from git's own links, since every tile asks and a process for each would be slow. */
function mainWorkTreeOf(root: string): string {
  try {
    const link = readFileSync(join(root, '.git'), 'utf8').replace('gitdir:', '');
    const own = resolve(root, link.trim());
    const shared = realFolder(resolve(own, readFileSync(join(own, 'commondir'), 'utf8').trim()));
    return basename(shared) === '.git' ? dirname(shared) : shared;
  } catch {
    // It is no linked worktree.
    return root;
  }
}

/** The same for every folder and worktree of one repository. Outside any, the folder itself. */
export function projectOf(cwd: string): string {
  const project = projects.get(cwd) ?? (cwd && mainWorkTreeOf(workspaceOf(projectFolderOf(cwd))));
  projects.set(cwd, project);
  return project;
}
