import { resolve } from 'node:path';
import type { AgentId } from '../api/model/session.ts';
import { gitRoot, isWithin, realFolder } from '../base/paths.ts';
import { projectFolderOf } from '../workspaces/worktree-paths.ts';

/** Tests whether a session was in `project` or below it, there or in a worktree of ours. With no project, every session passes. */
export function projectTest(project: string | undefined): (agent: AgentId, cwd: string | null) => boolean {
  if (project === undefined) return () => true;
  const spellings = [resolve(project), realFolder(project)];
  // Claude Code composes the letters of its folder's name, and other agents record them as the disk has them.
  const folders = spellings.map((folder) => folder.normalize());
  // Wherever in a repository Aider is started, it records only the top.
  const tops = spellings.map((folder) => gitRoot(folder)?.normalize());
  const isIn = (agent: AgentId, cwd: string): boolean =>
    folders.some((folder) => isWithin(folder, cwd)) || (agent === 'aider' && tops.includes(cwd));
  return (agent, cwd) =>
    cwd !== null && (isIn(agent, cwd.normalize()) || isIn(agent, projectFolderOf(cwd).normalize()));
}
