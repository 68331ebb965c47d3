// Which agents can be started on this machine.
import { findProgram } from '../../../native/os/programs.ts';
import type { Places } from '../../agents/agent.ts';
import type { LaunchMethod } from '../../agents/kit/launch.ts';
import { DESCRIPTORS } from '../../agents/registry.ts';
import { BUNDLED_AGENT, type TargetId } from '../../api/model/agents.ts';
import type { TargetInfo } from '../../api/model/handoff.ts';

/** With the whole path of its program: a new terminal may have another PATH. */
export function installedLaunchMethod(target: TargetId, places: Places): LaunchMethod | undefined {
  for (const method of DESCRIPTORS[target].launch) {
    const program = method.isAvailable?.(places) !== false && findProgram(method.program, places.env);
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
