import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { gitRoot, isWithin, realFolder, withAncestors } from '../base/paths.ts';

/** With links resolved as far as the path still exists. */
export function realPath(path: string): string {
  const parent = dirname(path);
  return existsSync(path) || parent === path ? realFolder(path) : join(realPath(parent), basename(path));
}

/** `cwd` and the folders above it, nearest first. The home folder and what holds it are never a workspace. */
export function possibleWorkspaces(cwd: string, home: string): string[] {
  const realHome = realFolder(home);
  return withAncestors(realPath(cwd)).filter((at) => at !== dirname(at) && !isWithin(at, realHome));
}

export function gitRootOf(cwd: string, home: string): string | null {
  const root = gitRoot(realPath(cwd));
  return root === undefined || isWithin(root, realFolder(home)) ? null : root;
}

/** The folder that work in `cwd` belongs to: its git work tree, or else itself, with links resolved. */
export function workspaceOf(cwd: string): string {
  return gitRootOf(cwd, homedir()) ?? realFolder(cwd);
}
