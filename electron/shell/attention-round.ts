import { phrase } from '../api/language.ts';
import type { Snapshot } from '../api/methods/host.ts';
import { type Need, needingAttention, needOf } from '../api/model/attention.ts';
import { isBusy } from '../api/model/availability.ts';
import type { PickleSummary } from '../api/model/pickle.ts';
import { excerpt, statusLabel } from '../api/wording/words.ts';
import type { HostLink } from './host-link.ts';
import type { Cards } from './windows/cards.ts';
import type { Dock } from './windows/dock.ts';

/** After this long away from the round's card, the shortcut begins at the first again. */
const ROUND_MS = 15_000;

/** A Pickle that asks anew has not been visited. */
const visitOf = ({ id, question, status }: PickleSummary): string => `${id} ${status} ${question?.id ?? ''}`;

/** Goes through what needs the person, one card at a time. */
export class AttentionRound {
  private readonly visited = new Set<string>();
  private current: { id: string; need: Need | null } | undefined;
  /** The card that the round opened, and so may close again. */
  private opened: string | undefined;
  private movedAt = -Infinity;

  constructor(
    private readonly link: HostLink,
    private readonly cards: Cards,
    private readonly dock: Dock,
  ) {
    link.onChange((before) => this.follow(before));
  }

  /** False when nothing needs the person. */
  showNext(): boolean {
    const { cards, current, opened } = this;
    const goesOn = performance.now() - this.movedAt < ROUND_MS || (current && cards.isFocused(current.id));
    if (!goesOn || !this.next()) this.visited.clear();
    const pickle = this.next();
    if (!pickle) return false;
    const { id } = pickle;
    this.visited.add(visitOf(pickle));
    this.current = { id, need: needOf(pickle) };
    this.movedAt = performance.now();
    this.dock.hideToast();
    if (opened !== id) this.opened = cards.has(id) ? undefined : id;
    if (goesOn && opened && opened !== id) cards.replace(opened, id);
    else cards.show(id);
    return true;
  }

  private next(): PickleSummary | undefined {
    return needingAttention(this.link.pickles).find((pickle) => !this.visited.has(visitOf(pickle)));
  }

  private follow(before: Snapshot): void {
    const { current, link } = this;
    const isClosed = (id: string): boolean =>
      id in before.shared.settings.openCards && !(id in link.shared.settings.openCards);
    if (this.opened && isClosed(this.opened)) this.opened = undefined;
    if (!current) return;
    const pickle = link.pickle(current.id);
    // A result has no need left as soon as it is open, but the person is still reading.
    const isAnswered = pickle && !needOf(pickle) && (current.need !== 'result' || isBusy(pickle.status));
    if (!isAnswered && !isClosed(current.id)) return;
    this.current = undefined;
    if (pickle && current.need === 'trouble' && !isAnswered)
      link.call('dismiss', { id: pickle.id }).catch(console.error);
    // Archiving has a toast of its own, with Undo.
    if (pickle?.archived === false) this.offerNext();
  }

  /** It is not opened unasked: the person may be typing. */
  private offerNext(): void {
    const next = this.next();
    this.movedAt = performance.now();
    if (!next) return;
    const values = { title: excerpt(next.title, 48), status: statusLabel(next.status) };
    this.dock.showToast({ words: phrase('Next: “{{title}}” · {{status}}', values), offer: 'next' });
  }
}
