import type { Banner, BannerAction } from '../../../native/os/notifications.ts';
import { type Phrase, phraseOf, Refusal, say, t } from '../../api/language.ts';
import { AGENT_NAMES } from '../../api/model/agents.ts';
import { alternativeLabel, limitTitle } from '../../api/model/alternatives.ts';
import type { Question } from '../../api/model/pickle.ts';
import { isQuiet } from '../../api/settings/quiet-hours.ts';
import { errorText } from '../../api/wording/error-words.ts';
import { inShort } from '../../api/wording/question-words.ts';
import { homeRelative } from '../../api/wording/words.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import type { Alert } from '../../pickles/services.ts';
import type { Core } from '../core.ts';
import type { KnownLimits } from './alternatives.ts';
import { Fallback } from './fallback.ts';

const MAX_LIMIT_OFFERS = 2;
/** A click that comes sooner was aimed at the banner that was there before. */
const READING_MS = 1000;

type Words = Omit<Banner, 'group' | 'onClick'>;

function carryingOn(title: string, moved: Phrase): Words {
  return { title: t('Carrying on: {{title}}', { title }), body: say(moved) };
}

/** Turns what happens to a Pickle into banners, with the buttons that answer them. */
export class Alerts {
  private readonly fallback: Fallback;

  constructor(
    private readonly core: Core,
    private readonly limits: KnownLimits,
    private readonly showBanner: (banner: Banner) => void,
  ) {
    this.fallback = new Fallback(core, limits);
  }

  /** Success is the person's choice for each Pickle. A failure or a question always needs them. */
  async announce({ kind, pickle: { id, title, notify, archived, status }, text }: Alert): Promise<void> {
    const pickle = this.core.fleet.get(id);
    if (!pickle || archived) return;
    if (kind === 'completed' || kind === 'failed') this.limits.turnEnded(pickle);
    // The card that the person is in says it already.
    const show = (words: Words): void => {
      if (!this.core.desktop?.isInFront(id)) this.show(id, words);
    };
    switch (kind) {
      case 'completed':
        this.fallback.completed(pickle);
        if (notify) show({ title: t('Completed: {{title}}', { title }), body: text });
        break;
      case 'conflict':
        show({ title: t('Two sessions are editing one file'), body: text });
        break;
      case 'question': {
        const question = pickle.state.activity.questions.at(-1);
        const asked = question ? this.asking(pickle, question) : { body: this.waitingElsewhere(pickle) };
        show({ title: t('Needs an answer: {{title}}', { title }), ...asked });
        break;
      }
      case 'failed':
        show(
          await (status === 'limited' ? this.atLimit(pickle, title, text) : this.failed(pickle, title, text)),
        );
    }
  }

  /** During quiet hours, tiles and the tray still tell. */
  notify(banner: Banner): void {
    if (!isQuiet(this.core.settings.quietHours, new Date())) this.showBanner(banner);
  }

  private show(id: string, words: Words): void {
    const { desktop } = this.core;
    this.notify({ ...words, group: id, onClick: desktop && (() => desktop.open(id)) });
  }

  /** A banner has no window to fail in. */
  private offer(pickle: Pickle, label: string, act: () => unknown): BannerAction {
    const report = (error: unknown): void =>
      this.show(pickle.id, { title: pickle.summary().title, body: say(phraseOf(error)) });
    return { label, run: () => void Promise.resolve().then(act).catch(report) };
  }

  private asking(pickle: Pickle, question: Question): Omit<Words, 'title'> {
    const { desktop } = this.core;
    const { lines, answers } = inShort(question);
    const shownAt = performance.now();
    const offers = answers.map(({ label, answer }) =>
      this.offer(pickle, label, () => {
        // Not by its id, which an agent that has started again may give to another question.
        if (!pickle.state.activity.questions.includes(question))
          throw new Refusal('That question is no longer waiting for an answer.');
        if (performance.now() - shownAt < READING_MS) desktop?.open(pickle.id);
        else pickle.answer(question.id, answer);
      }),
    );
    const body = [...lines, ...(question.kind === 'permission' ? [this.placeOf(pickle)] : [])].join('\n');
    return { body, exact: true, offers };
  }

  /** We do not have the question. What the agent said in this turn may lead up to it; the person's prompt does not. */
  private waitingElsewhere(pickle: Pickle): string {
    const said = pickle.state.rows.findLast(({ kind }) => kind === 'user' || kind === 'assistant');
    const where = t('Answer it in {{place}}', { place: this.placeOf(pickle) });
    return said?.kind === 'assistant' ? `${pickle.summary().preview}\n${where}` : where;
  }

  private placeOf({ segment, record }: Pickle): string {
    return `${AGENT_NAMES[segment.agent]} · ${homeRelative(record.cwd, this.core.places.home)}`;
  }

  private async failed(pickle: Pickle, title: string, cause: string): Promise<Words> {
    const moved = await this.fallback.passOver(pickle);
    return moved
      ? carryingOn(title, moved)
      : { title: t('Failed: {{title}}', { title }), body: errorText(cause) };
  }

  private async atLimit(pickle: Pickle, title: string, cause: string): Promise<Words> {
    const body = `${limitTitle(pickle.segment.agent, pickle.card().model)}. ${errorText(cause)}`;
    const moved = this.core.settings.fallbackOrder.length > 0 && (await this.fallback.take(pickle));
    if (moved) return carryingOn(title, moved);
    const { best, models } = await this.limits.alternativesFor(pickle);
    // A model of the same provider may have a limit of its own.
    const choices = best.length > 0 ? best : models.map((model) => ({ agent: pickle.segment.agent, model }));
    const offers = choices
      .slice(0, MAX_LIMIT_OFFERS)
      .map((choice) =>
        this.offer(pickle, alternativeLabel(choice), () =>
          this.limits.carryOn(pickle, choice.agent, choice.model),
        ),
      );
    const more = this.core.desktop?.limitOffers(pickle.id) ?? [];
    return { title: t('At a limit: {{title}}', { title }), body, offers: [...offers, ...more] };
  }
}
