// Where a Pickle can go on when its model has reached a limit.
import { t } from '../language.ts';
import { AGENT_NAMES, type AgentId } from './agents.ts';
import type { Model } from './pickle.ts';

/** Another agent, or another model of the same one. */
export interface Alternative {
  agent: AgentId;
  model?: Model;
}

export interface Alternatives {
  /** The one that reached the limit. */
  failed: Model | null;
  /** Other agents, then a model of each other provider: these do not share the limit. */
  best: Alternative[];
  /** Every model of its own agent that is not known to be limited. */
  models: Model[];
}

export function alternativeLabel({ agent, model }: Alternative): string {
  return t('Continue with {{name}}', { name: model?.name ?? AGENT_NAMES[agent] });
}

export function agentOnModel(agent: AgentId, model: string | undefined): string {
  return model ? `${AGENT_NAMES[agent]} (${model})` : AGENT_NAMES[agent];
}

export function limitTitle(agent: AgentId, model: Model | null): string {
  return t('{{agent}} has reached a limit', { agent: agentOnModel(agent, model?.name) });
}
