// Which agents can be started on this machine.
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Places } from '../../agents/agent.ts';
import type { LaunchMethod } from '../../agents/kit/launch.ts';
import { DESCRIPTORS } from '../../agents/registry.ts';
import { BUNDLED_AGENT, type TargetId } from '../../api/model/agents.ts';
import type { TargetInfo } from '../../api/model/handoff.ts';

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function onPath(name: string, { env, platform }: Places): string | undefined {
  const endings = platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter(isAbsolute);
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).find(isProgram);
}

/** With the whole path of its program: a new terminal may have another PATH. */
export function installedLaunchMethod(target: TargetId, places: Places): LaunchMethod | undefined {
  for (const method of DESCRIPTORS[target].launch) {
    const program = method.isAvailable?.(places) !== false && onPath(method.program, places);
    if (program) return { ...method, program };
  }
  return undefined;
}

export function programOf(target: TargetId): string {
  return DESCRIPTORS[target].launch[0].program;
}

export function listTargets(places: Places): TargetInfo[] {
  return Object.values(DESCRIPTORS).map(({ id, name, briefTokens }) => ({
    id,
    name,
    installed: id === BUNDLED_AGENT || installedLaunchMethod(id, places) !== undefined,
    budget: briefTokens,
  }));
}
