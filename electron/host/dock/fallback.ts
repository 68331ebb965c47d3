import { causeOf, type Phrase, phrase } from '../../api/language.ts';
import { agentOnModel } from '../../api/model/alternatives.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import type { Core } from '../core.ts';
import { drivableAgents, type KnownLimits } from './alternatives.ts';

/** Moves a Pickle that we drive down the person's fallback order when it reaches a limit. */
export class Fallback {
  /** Each place is tried once until a turn completes, however soon its limit says that it resets. */
  private readonly tried = new WeakMap<Pickle, Set<string>>();

  constructor(
    private readonly core: Pick<Core, 'settings' | 'places'>,
    private readonly limits: KnownLimits,
  ) {}

  completed(pickle: Pickle): void {
    this.tried.delete(pickle);
  }

  /** What it did, or null when the choice is left to the person. */
  async take(pickle: Pickle): Promise<Phrase | null> {
    const { settings, places } = this.core;
    const tried = this.tried.get(pickle) ?? new Set();
    this.tried.set(pickle, tried);
    const from = agentOnModel(pickle.segment.agent, pickle.card().model?.name);
    for (const { agent, model } of settings.fallbackOrder) {
      const { driven, archived, role } = pickle.record;
      if (!driven || archived || pickle.status !== 'limited') break;
      const to = agentOnModel(agent, model);
      const isReachable =
        role === 'main' ? agent === pickle.segment.agent : drivableAgents(places).includes(agent);
      if (!isReachable || tried.has(to) || this.limits.isLimited(pickle, agent, model)) continue;
      tried.add(to);
      try {
        await this.limits.carryOn(pickle, agent, model ? { provider: '', id: model } : undefined);
      } catch (error) {
        pickle.note(phrase('The fallback to {{to}} failed: {{cause}}', { to, cause: causeOf(error) }));
        continue;
      }
      const done = phrase('{{from}} reached a limit, so your fallback order moved this Pickle to {{to}}.', {
        from,
        to,
      });
      pickle.note(done);
      return done;
    }
    return null;
  }
}
