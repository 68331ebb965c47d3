import type { AgentId } from '../../api/model/agents.ts';
import type { Model } from '../../api/model/pickle.ts';
import type { Settings } from '../../api/settings/settings.ts';
import { modelNamed } from '../../pickles/state/transition.ts';

/** What a new Pickle runs. The default model is the default agent's, and means nothing to another. */
export function agentChoices(
  { newPickle }: Pick<Settings, 'newPickle'>,
  { agent = newPickle.agent, model }: { agent?: AgentId; model?: string },
): { agent: AgentId; model: Model | null } {
  const name = model ?? (agent === newPickle.agent ? newPickle.model : '');
  return { agent, model: name ? modelNamed(name) : null };
}
