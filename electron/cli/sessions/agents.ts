// Which agents this machine has, and where they keep things.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { dataFolder } from '../../../native/os/data-folder.ts';
import type { Agent } from '../../agents/agent.ts';
import { AGENTS } from '../../agents/registry.ts';
import { say } from '../../api/language.ts';
import { BUNDLED_AGENT } from '../../api/model/agents.ts';
import type { AgentId } from '../../api/model/session.ts';
import { installedLaunchMethod } from '../../handoff/launch/targets.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import { isActive } from '../../sessions/status/status.ts';
import { storeFile } from '../../store/database.ts';
import { oneLine } from '../kit/output.ts';
import { withProgress } from '../kit/progress.ts';
import { withCatalog } from './sessions.ts';
import { tableLines } from '../kit/table.ts';

interface Installation {
  agent: AgentId;
  name: string;
  /** On the PATH. */
  program: string | null;
  /** Where its sessions would be. */
  paths: { path: string; exists: boolean }[];
}

export interface Detection extends Installation {
  /** It comes with us, or has a program, a session folder or a session here. */
  installed: boolean;
  sessions: number;
  active: number;
  limited: number;
  lastActiveAt: string | null;
  unreadable: { file: string; cause: string }[];
}

export interface Info {
  version: string;
  dataFolder: string;
  store: string;
  index: string;
  agents: Installation[];
}

function installationOf(agent: Agent): Installation {
  const places = placesOfThisProcess();
  return {
    agent: agent.id,
    name: agent.name,
    program: installedLaunchMethod(agent.id, places)?.program ?? null,
    paths: [...new Set(agent.roots(places))].map((path) => ({ path, exists: existsSync(path) })),
  };
}

export function detectAgents(): Promise<Detection[]> {
  return withCatalog(async (catalog) => {
    const unreadable = await withProgress((report) => catalog.unreadable(report));
    const all = await catalog.listIndexed();
    return AGENTS.map(installationOf).map((found) => {
      const own = all.filter(({ agent }) => agent === found.agent);
      return {
        ...found,
        installed:
          found.agent === BUNDLED_AGENT ||
          found.program !== null ||
          own.length > 0 ||
          found.paths.some(({ exists }) => exists),
        sessions: own.length,
        active: own.filter(({ status }) => isActive(status)).length,
        limited: own.filter(({ status }) => status === 'limited').length,
        lastActiveAt: own[0]?.updatedAt ?? null,
        unreadable: unreadable
          .filter(({ agent, reason }) => agent === found.agent && reason === 'error')
          .map(({ file, cause }) => ({ file, cause: say(cause, 'en') })),
      };
    });
  });
}

function detectionCells({ name, installed, sessions, active, limited, lastActiveAt }: Detection): string[] {
  if (lastActiveAt === null) return installed ? [`○ ${name}`, 'no sessions'] : [`× ${name}`, 'not found'];
  const notes = [active && `${active} active`, limited && `${limited} at a limit`].filter(Boolean);
  const last = new Date(lastActiveAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return [`● ${name}`, sessions === 1 ? '1 session' : `${sessions} sessions`, last, notes.join(', ')];
}

export function detectionLines(agents: Detection[]): string[] {
  const unreadable = agents.flatMap((agent) => agent.unreadable);
  return [
    ...tableLines(agents.map(detectionCells)),
    ...unreadable.map(({ file, cause }) => oneLine(`! ${file} cannot be read: ${cause}`)),
  ];
}

export function gatherInfo(): Info {
  const folder = dataFolder();
  return {
    version: manifest.version,
    dataFolder: folder,
    store: storeFile(folder),
    index: join(folder, 'index.db'),
    agents: AGENTS.map(installationOf),
  };
}

function installationLines({ name, program, paths }: Installation): string[] {
  const places = paths.map(({ path, exists }) => `  ${exists ? '●' : '○'} ${path}`);
  return [
    '',
    program ? `${name} (${program})` : name,
    ...(places.length ? places : ['  in project folders']),
  ];
}

export function infoText({ version, dataFolder: folder, store, index, agents }: Info): string {
  const own = [
    ['Data folder', folder],
    ['Store', store],
    ['Index', index],
  ];
  return [`Pickle HUD ${version}`, ...tableLines(own), ...agents.flatMap(installationLines)].join('\n');
}
