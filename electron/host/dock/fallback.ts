import { causeOf, type Phrase, phrase, say } from '../../api/language.ts';
import type { AgentId } from '../../api/model/agents.ts';
import { agentOnModel } from '../../api/model/alternatives.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import type { Core } from '../core.ts';
import { drivableAgents, type KnownLimits } from './alternatives.ts';

function failure(to: string, cause: string): Phrase {
  return phrase('The fallback to {{to}} failed: {{cause}}', { to, cause });
}

/** Moves a Pickle that we drive down the person's fallback order when it reaches a limit. */
export class Fallback {
  /** Each place is tried once until a turn completes, however soon its limit says that it resets. */
  private readonly tried = new WeakMap<Pickle, Set<string>>();
  /** The last move, until a turn has ended there. */
  private readonly moves = new WeakMap<Pickle, { from: string; to: string; agent: AgentId }>();

  constructor(
    private readonly core: Pick<Core, 'settings' | 'places'>,
    private readonly limits: KnownLimits,
  ) {}

  completed(pickle: Pickle): void {
    this.tried.delete(pickle);
    this.moves.delete(pickle);
  }

  /** What it did, or null when the choice is left to the person. */
  take(pickle: Pickle): Promise<Phrase | null> {
    const from = agentOnModel(pickle.segment.agent, pickle.card().model?.name);
    return this.moveOn(pickle, from, (agent, model) =>
      this.limits.carryOn(pickle, agent, model ? { provider: '', id: model } : undefined),
    );
  }

  /** After any other failure, which may be that the last fallback did not start, as when it is logged out. */
  async passOver(pickle: Pickle): Promise<Phrase | null> {
    const move = this.moves.get(pickle);
    this.moves.delete(pickle);
    const { problem } = pickle.record;
    // The person may have stopped it and chosen another agent.
    if (move?.agent !== pickle.segment.agent) return null;
    if (!problem || problem.midTurn || !pickle.state.queue[0]?.automatic) return null;
    return this.moveOn(pickle, move.from, async (agent, model) => {
      await pickle.switchTo(agent, { model, carryOn: true });
      // Only now: a stay in which nothing was said is dropped, and its notes with it.
      pickle.note(failure(move.to, say(problem.phrase)));
    });
  }

  private async moveOn(
    pickle: Pickle,
    from: string,
    moveTo: (agent: AgentId, model: string) => Promise<void>,
  ): Promise<Phrase | null> {
    const { settings, places } = this.core;
    const { status } = pickle;
    this.moves.delete(pickle);
    const tried = this.tried.get(pickle) ?? new Set();
    this.tried.set(pickle, tried);
    for (const { agent, model } of settings.fallbackOrder) {
      const { driven, archived, role } = pickle.record;
      if (!driven || archived || pickle.status !== status) break;
      const to = agentOnModel(agent, model);
      const isReachable =
        role === 'main' ? agent === pickle.segment.agent : drivableAgents(places).includes(agent);
      if (!isReachable || tried.has(to) || this.limits.isLimited(pickle, agent, model)) continue;
      tried.add(to);
      try {
        await moveTo(agent, model);
      } catch (error) {
        pickle.note(failure(to, causeOf(error)));
        continue;
      }
      this.moves.set(pickle, { from, to, agent });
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
