// OpenCode and Kilo run a folder's plugins and MCP servers as they start. Their switch for ignoring a project's settings
// is no guard: with it OpenCode still loads the plugins, and Kilo still starts the servers in `mcp.json`.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AGENT_NAMES, type AgentId } from '../../../api/model/agents.ts';
import { mainWorkTreeOf } from '../../../base/linked-worktrees.ts';
import { gitRoot, isWithin, realFolder, withAncestors } from '../../../base/paths.ts';
import { UntrustedFolder } from '../../runner.ts';

/**
 * They keep no record of trust, so a message that the person has sent in the repository stands for it. `programs` also
 * name the settings, and `usedIn` lists the folders of such messages.
 */
export function requireTrust(
  agent: AgentId,
  programs: string[],
  { cwd, home }: { cwd: string; home: string },
  usedIn: () => string[],
): void {
  const [realCwd, realHome] = [realFolder(cwd), realFolder(home)];
  const top = gitRoot(realCwd);
  // Settings in the home folder are the person's own.
  const folders = withAncestors(realCwd).filter(
    (folder) => !isWithin(folder, realHome) && (!top || isWithin(top, folder)),
  );
  const names = [agent, 'opencode']
    .flatMap((name) => [`${name}.json`, `${name}.jsonc`])
    .concat(programs.map((name) => `.${name}`));
  // In a worktree, Kilo reads the main one's settings too.
  const trees = top && folders.includes(top) ? [top, mainWorkTreeOf(top)] : [];
  const found = [...folders, ...trees]
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  if (found === undefined) return;
  const covered = [dirname(found), ...trees];
  if (usedIn().some((used) => covered.some((folder) => isWithin(folder, used)))) return;
  throw new UntrustedFolder(
    '{{agent}} would load {{path}} without asking, and that can run code. To allow it, press Trust on the card, or send “{{program}}” a message there in a terminal.',
    { agent: AGENT_NAMES[agent], path: found, program: agent },
  );
}
