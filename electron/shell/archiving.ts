import { phrase } from '../api/language.ts';
import type { Snapshot } from '../api/methods/host.ts';
import { isFinished } from '../api/model/attention.ts';
import type { PickleSummary } from '../api/model/pickle.ts';
import type { HostLink } from './host-link.ts';
import type { Dock } from './windows/dock.ts';

/** Says what was archived, whoever did it, and takes the last archiving back. */
export class Archiving {
  /** As they were before. */
  private last: PickleSummary[] = [];
  private readonly underWay = new Set<string>();

  constructor(
    private readonly link: HostLink,
    private readonly dock: Dock,
  ) {
    link.onChange((before) => this.follow(before));
  }

  /** Of all, or of those ids. */
  finished(ids?: readonly string[]): PickleSummary[] {
    return this.link.pickles.filter((pickle) => (ids?.includes(pickle.id) ?? true) && isFinished(pickle));
  }

  async archiveFinished(ids?: readonly string[]): Promise<void> {
    const pickles = this.finished(ids);
    for (const { id } of pickles) this.underWay.add(id);
    const outcomes = await Promise.allSettled(pickles.map(({ id }) => this.link.call('archive', { id })));
    for (const { id } of pickles) this.underWay.delete(id);
    this.announce(pickles.filter(({ id }) => this.link.pickle(id)?.archived));
    const refused = outcomes.find((outcome) => outcome.status === 'rejected');
    if (refused) throw refused.reason;
  }

  get canUndo(): boolean {
    return this.last.some(({ id }) => this.link.pickle(id)?.archived);
  }

  /** Returns the ids of those that are back. A result that had not been read is still unread. */
  undo(): Promise<string[]> {
    const { link } = this;
    const restore = async ({ id, unread }: PickleSummary): Promise<string> => {
      await link.call('restore', { id });
      if (unread) await link.call('markUnread', { id });
      return id;
    };
    this.dock.hideToast();
    return Promise.all(this.last.filter(({ id }) => link.pickle(id)?.archived).map(restore));
  }

  private follow({ pickles }: Snapshot): void {
    this.announce(
      pickles.filter(
        ({ id, archived }) => !archived && !this.underWay.has(id) && this.link.pickle(id)?.archived,
      ),
    );
    // They have been restored or deleted elsewhere.
    if (!this.canUndo) this.dock.withdrawOffer('undo');
  }

  private announce(pickles: PickleSummary[]): void {
    const [first, ...more] = pickles;
    if (!first) return;
    this.last = pickles;
    this.dock.hidePreview();
    const words =
      more.length > 0
        ? phrase('Archived {{number}} Pickles', { number: pickles.length })
        : phrase('Archived “{{title}}”', { title: first.title });
    this.dock.showToast({ words, offer: 'undo' });
  }
}
