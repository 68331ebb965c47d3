import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import type { AgentId } from '../api/session.ts';

/** With links resolved, as the system reports a working folder. One that is gone stays as it was written. */
export function realFolder(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return resolve(folder);
  }
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

export function gitRoot(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : gitRoot(dirname(folder));
}

/** Tests whether a session was in `project` or below it. With no project, every session passes. */
export function projectTest(project: string | undefined): (agent: AgentId, cwd: string | null) => boolean {
  if (project === undefined) return () => true;
  const folders = [resolve(project), realFolder(project)];
  // Wherever in a repository Aider is started, it records only the top.
  const tops = folders.map(gitRoot);
  return (agent, cwd) =>
    cwd !== null &&
    (folders.some((folder) => isWithin(folder, cwd)) || (agent === 'aider' && tops.includes(cwd)));
}
