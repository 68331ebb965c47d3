// Going on in a new Pickle, or at a limit's reset time. Nothing here starts unasked.
import { causeOf, phrase, Refusal, t } from '../../api/language.ts';
import type { AgentId } from '../../api/model/agents.ts';
import { agentOnModel } from '../../api/model/alternatives.ts';
import { latestSnapshot } from '../../checkpoints/snapshots.ts';
import type { Capture } from '../../handoff/capture.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import type { Core } from '../core.ts';
import { agentChoices } from './agent-choices.ts';

const CHECK_MS = 1000;

/** Starts a driven Pickle on a brief of the session `id`, in that session's folder. */
export async function continueInPickle(
  { fleet, catalog, store, settings, limits }: Core,
  id: string,
  brief: string,
  agent?: AgentId,
): Promise<Pickle> {
  const fromSnapshot = (error: unknown): Capture['session'] => {
    const capture = latestSnapshot(store.db, id);
    if (!capture) throw error;
    return capture.session;
  };
  const tile = fleet.match(id);
  const source = tile?.summary() ?? (await catalog.find(id).catch(fromSnapshot));
  if (!source.cwd) throw new Refusal('That session does not say which folder it worked in.');
  const choices = agentChoices(settings, { agent });
  const isSameAgent = choices.agent === source.agent;
  const model = (isSameAgent && tile?.record.model) || choices.model;
  if (tile?.status === 'limited' && isSameAgent && limits.isStillLimited(tile, model))
    throw new Refusal(
      '{{agent}} is still at its limit. Choose another target, or another model on the card.',
      {
        agent: agentOnModel(choices.agent, model?.name),
      },
    );
  const pickle = fleet.create(source.cwd, {
    agent: choices.agent,
    model,
    title: source.title && t('{{title}} (continued)', { title: source.title }),
    continuedFrom: { id: source.id, agent: source.agent },
  });
  await fleet.keepIf(pickle, () => pickle.send({ text: brief, images: [] }));
  return pickle;
}

/** Nobody is there to hear a refusal, so it goes on the card. */
async function resume(pickle: Pickle): Promise<void> {
  try {
    await pickle.retry();
  } catch (error) {
    pickle.note(phrase('It could not resume at the reset time: {{cause}}', { cause: causeOf(error) }));
    pickle.mark({ unread: true });
  }
}

/** Retries the Pickles that were asked to resume at their reset time. */
export class ResumeClock {
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly core: Pick<Core, 'fleet'>) {}

  /** By the wall clock, because a long timer stands still while the machine sleeps. */
  tick(): void {
    clearTimeout(this.timer);
    const waiting = this.core.fleet
      .all()
      .filter(({ record }) => record.resumeAt !== null && !record.archived);
    for (const pickle of waiting) {
      const { state, status, record } = pickle;
      if (!state.loaded || (status === 'limited' && Date.now() < (record.resumeAt ?? 0))) continue;
      pickle.mark({ resumeAt: null });
      if (status === 'limited') resume(pickle).catch(console.error);
    }
    if (waiting.length > 0) this.timer = setTimeout(() => this.tick(), CHECK_MS);
  }

  close(): void {
    clearTimeout(this.timer);
  }
}
