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

const LESSER = /\b(mini|nano|micro|tiny|small|lite|haiku|flash|instant)\b/i;
/** Providers write one model with or without its maker and its date. */
const familyOf = (id: string): string =>
  id
    .toLowerCase()
    .replace(/^.*\/|[-@]20[\d-]{6,8}$/g, '')
    .replaceAll('.', '-');

interface Circumstances {
  failed: Model | null;
  /** The ids of the models that the person has worked with, the latest first. */
  used: readonly string[];
  contextTokens: number | null;
}

/**
 * The model of one provider that is likeliest to be wanted. It must hold the conversation. Then comes the one that
 * failed, served from elsewhere; then what the person used last; then a full-size one, the roomiest and newest.
 */
export function likeliest(
  models: readonly Model[],
  { failed, used, contextTokens }: Circumstances,
): Model | undefined {
  const wanted = [...(failed ? [failed.id] : []), ...used].map(familyOf);
  const isTooSmall = ({ contextWindow }: Model): number =>
    Number(contextWindow > 0 && contextWindow < (contextTokens ?? 0));
  const placeOf = ({ id }: Model): number => [...wanted, familyOf(id)].indexOf(familyOf(id));
  return models.toSorted(
    (a, b) =>
      isTooSmall(a) - isTooSmall(b) ||
      placeOf(a) - placeOf(b) ||
      Number(LESSER.test(a.id)) - Number(LESSER.test(b.id)) ||
      b.contextWindow - a.contextWindow ||
      familyOf(b.id).localeCompare(familyOf(a.id), 'en', { numeric: true }),
  )[0];
}
