// Where an agent is being linked, and the lines that call us from there.
import { launcherIn } from '../../../native/os/launcher.ts';
import { commandLine } from '../../../native/os/shell-words.ts';
import type { Places } from '../../agents/agent.ts';
import type { AgentHooks, InstallScope } from '../../agents/kit/hooks/hooks.ts';
import type { LinkPart, LinkTarget } from '../../api/model/checkpoints.ts';
import type { Database } from '../../store/database.ts';

export interface LinkContext {
  db: Database;
  dataFolder: string;
  places: Places;
}

export function installScope(
  { dataFolder, places }: Omit<LinkContext, 'db'>,
  agent: LinkTarget,
  project: string | null,
): InstallScope {
  const launcher = launcherIn(dataFolder);
  const pickle = (...args: string[]): string =>
    `PICKLE_HOME=${commandLine([dataFolder])} ${commandLine([launcher, ...args])}`;
  return {
    places,
    project,
    launcher,
    env: { PICKLE_HOME: dataFolder },
    pickle,
    hook: (event) => `${pickle('hook', agent, ...(event ? [event] : []))} 2>/dev/null || true`,
  };
}

/** What installing there gives the agent. */
export function partsOf({ entries, registersServer }: AgentHooks, scope: InstallScope): LinkPart[] {
  const parts = new Set(entries(scope).map(({ part }) => part));
  return [...(registersServer ? parts.add('mcp') : parts)];
}

/** Those that an agent's entries depend on. The rest of the environment may hold keys. */
export function variablesUsed({ entries }: AgentHooks, scope: InstallScope): Places['env'] {
  const used: Record<string, string | undefined> = {};
  const env = new Proxy(scope.places.env, { get: (all, name: string) => (used[name] = all[name]) });
  entries({ ...scope, places: { ...scope.places, env } });
  return used;
}
