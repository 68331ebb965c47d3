// What installed hooks call: a launcher in the data folder, which needs neither a PATH nor a Node.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { appFile } from '../../../native/app-files.ts';
import { launcherIn, writeLauncher } from '../../../native/os/launcher.ts';
import { runsFromPassingPlace } from '../../../native/os/mac-bundle.ts';
import { commandLine } from '../../../native/os/shell-words.ts';
import type { Places } from '../../agents/agent.ts';
import type { AgentHooks, InstallScope } from '../../agents/kit/hooks/hooks.ts';
import { Refusal } from '../../api/language.ts';
import type { LinkPart, LinkTarget } from '../../api/model/checkpoints.ts';
import type { Database } from '../../store/database.ts';

export interface LinkContext {
  db: Database;
  dataFolder: string;
  places: Places;
}

/** Points every installed hook at this copy of the app. */
export function refreshLauncher(dataFolder: string): void {
  if (runsFromPassingPlace())
    throw new Refusal('Move Pickle HUD to the Applications folder first, and open it from there.');
  // Not on the helper: `pickle open` starts the program that it runs on.
  writeLauncher(join(dataFolder, 'bin'), 'pickle', appFile('dist', 'pickle.cjs'), process.execPath);
}

/** For a host's start: the app may have moved or been updated since the hooks were installed. */
export function refreshLauncherIfAny(dataFolder: string): void {
  if (existsSync(launcherIn(dataFolder)) && !runsFromPassingPlace()) refreshLauncher(dataFolder);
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
