import type { TargetId } from '../api/model/agents.ts';
import type { AgentHooks } from './kit/hooks/hooks.ts';

/** A descriptor's `hooks`, without the registry and its readers. The bundler takes in every file that fits the path. */
export async function loadHooks(id: TargetId): Promise<AgentHooks> {
  return ((await import(`./${id}/hooks.ts`)) as { hooks: AgentHooks }).hooks;
}
