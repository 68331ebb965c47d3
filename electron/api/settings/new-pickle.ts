import type { AgentId } from '../model/agents.ts';
import type { Settings } from './settings.ts';

/** What a new Pickle runs. The default model is the default agent's, and means nothing to another. */
export function withDefaults(
  { newPickle }: Pick<Settings, 'newPickle'>,
  { agent = newPickle.agent, model }: { agent?: AgentId; model?: string },
): { agent: AgentId; model: string } {
  return { agent, model: model ?? (agent === newPickle.agent ? newPickle.model : '') };
}
