// Which agents and models are at a limit, and moving a Pickle to one that is not.
import { findProgram } from '../../../native/os/programs.ts';
import type { Places } from '../../agents/agent.ts';
import { AGENTS } from '../../agents/registry.ts';
import { Refusal } from '../../api/language.ts';
import { type AgentId, BUNDLED_AGENT } from '../../api/model/agents.ts';
import { type Alternatives, likeliest } from '../../api/model/alternatives.ts';
import { can } from '../../api/model/availability.ts';
import type { Model, ModelChoice } from '../../api/model/pickle.ts';
import { finishesWithin } from '../../base/timing.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import type { Fleet } from '../../pickles/fleet.ts';
import type { Library } from '../library.ts';
import type { Login } from '../login.ts';

/** For a limit that does not say when it resets. */
const ASSUMED_LIMIT_MS = 60 * 60_000;
/** A banner waits for the list. */
const MODELS_DEADLINE_MS = 5000;
const RECENT_SESSIONS = 200;

interface Limit {
  agent: AgentId;
  model: Model | null;
  since: number;
  until: number;
}

export function drivableAgents({ env }: Places): AgentId[] {
  return AGENTS.filter(
    ({ runner, programs }) => runner && (runner.bundled ?? programs.some((name) => findProgram(name, env))),
  ).map(({ id }) => id);
}

function limitOf(pickle: Pickle): Limit {
  const { model, limitResetsAt } = pickle.card();
  const since = Date.parse(pickle.summary().updatedAt);
  const resetsAt = limitResetsAt ?? Date.parse(pickle.state.sighting.session?.limitResetsAt ?? '');
  return { agent: pickle.segment.agent, model, since, until: resetsAt || since + ASSUMED_LIMIT_MS };
}

function keyOf({ agent, model }: Pick<Limit, 'agent' | 'model'>): string {
  return `${agent} ${model?.id ?? ''}`;
}

async function modelsOf(pickle: Pickle): Promise<Model[]> {
  if (!can('configure', pickle.summary())) return [];
  const models = pickle.models();
  return (await finishesWithin(MODELS_DEADLINE_MS, models)) ? models : [];
}

export class KnownLimits {
  /** A Pickle that has moved on no longer shows the limit that it left. */
  private readonly reached = new Map<string, Limit>();
  /** The person may choose another model after the turn has failed. */
  private readonly lastOf = new WeakMap<Pickle, Limit>();
  private readonly workedAt = new Map<string, number>();

  constructor(private readonly core: Library & { fleet: Fleet; login: Login }) {}

  turnEnded(pickle: Pickle): void {
    const limit = limitOf(pickle);
    if (pickle.status === 'completed') this.workedAt.set(keyOf(limit), limit.since);
    if (pickle.status !== 'limited') return;
    this.reached.set(keyOf(limit), limit);
    this.lastOf.set(pickle, limit);
  }

  /** Without a model, whether any of the agent's is, since we cannot tell which it would choose. */
  isLimited(pickle: Pickle, agent: AgentId, modelName?: string): boolean {
    return this.inForce(pickle, agent).some(
      ({ model }) =>
        !modelName ||
        !model ||
        modelName === model.id ||
        (model.provider ? modelName === `${model.provider}/${model.id}` : modelName.endsWith(`/${model.id}`)),
    );
  }

  /** Whether a new session would meet the limit that this Pickle shows. Null is the agent's own choice. */
  isStillLimited(pickle: Pickle, model: Model | null): boolean {
    const limit = this.shownBy(pickle);
    return limit.until > Date.now() && (!model || model.id === limit.model?.id);
  }

  async alternativesFor(pickle: Pickle): Promise<Alternatives> {
    const { places, login } = this.core;
    const { agent } = pickle.segment;
    const agents = (can('switch', pickle.summary()) ? drivableAgents(places) : []).filter(
      (other) => !this.isLimited(pickle, other) && !(other === BUNDLED_AGENT && login.state === 'missing'),
    );
    // An agent's `default` may be another name for the one that failed.
    const models = (await modelsOf(pickle)).filter(
      ({ provider, id }) => id !== 'default' && !this.isLimited(pickle, agent, `${provider}/${id}`),
    );
    const limited = new Set(this.inForce(pickle, agent).map(({ model }) => model?.provider));
    const failed = this.shownBy(pickle).model;
    const circumstances = {
      failed,
      used: await this.usedModels(),
      contextTokens: pickle.card().contextTokens,
    };
    const elsewhere = [...Map.groupBy(models, ({ provider }) => provider)].flatMap(([provider, its]) =>
      limited.has(provider) ? [] : { agent, model: likeliest(its, circumstances) },
    );
    const best = [...agents.map((other) => ({ agent: other })), ...elsewhere];
    return { failed, best, models };
  }

  /** The offer may be an old banner's, so it is checked again. */
  async carryOn(pickle: Pickle, agent: AgentId, model?: ModelChoice): Promise<void> {
    if (pickle.status !== 'limited') throw new Refusal('This Pickle is not at a limit.');
    const modelName = model && [model.provider, model.id].filter(Boolean).join('/');
    if (this.isLimited(pickle, agent, modelName)) throw new Refusal('That one has reached a limit too.');
    if (!model || agent !== pickle.segment.agent)
      return pickle.switchTo(agent, { model: modelName, carryOn: true });
    await pickle.setOption({ name: 'model', value: model });
    await pickle.retry();
  }

  /** A failing index must not cost the offer. */
  private async usedModels(): Promise<string[]> {
    const sessions = await this.core.catalog.listIndexed({ limit: RECENT_SESSIONS }).catch(() => []);
    return [...new Set(sessions.flatMap(({ model }) => model ?? []))];
  }

  private shownBy(pickle: Pickle): Limit {
    const last = this.lastOf.get(pickle);
    return last?.agent === pickle.segment.agent ? last : limitOf(pickle);
  }

  /** The Pickle's own limit counts whatever the clock says: it has just failed there. */
  private inForce(pickle: Pickle, agent: AgentId): Limit[] {
    const shown = this.core.fleet.all().filter(({ status }) => status === 'limited');
    const others = [...this.reached.values(), ...shown.map((one) => this.shownBy(one))].filter(
      (limit) => limit.until > Date.now() && limit.since >= (this.workedAt.get(keyOf(limit)) ?? 0),
    );
    return [this.shownBy(pickle), ...others].filter((limit) => limit.agent === agent);
  }
}
