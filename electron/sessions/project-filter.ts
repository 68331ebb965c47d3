import { resolve } from 'node:path';
import type { AgentId } from '../api/model/session.ts';
import { gitRoot, isWithin, realFolder } from '../base/paths.ts';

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
