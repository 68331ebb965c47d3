import { randomUUID } from 'node:crypto';
import { Refusal } from '../../api/language.ts';
import { parseComposer } from '../../api/model/draft.ts';
import type { DraftContent, QueueItem, SendMode } from '../../api/model/pickle.ts';
import { type Queue, resumed, withItem } from '../queue/queue.ts';
import type { PickleModel, Transaction } from '../state/model.ts';
import { statusOf } from '../state/state.ts';
import type { Driver } from './driver.ts';
import { requireAbility } from './sender.ts';

export interface Submission extends DraftContent {
  /** Without one, it steers a running turn and follows up otherwise. */
  mode?: SendMode;
  /** The sender's transaction, such as the one that empties a draft. */
  within?: Transaction;
  automatic?: boolean;
}

const isShell = (text: string): boolean => parseComposer(text).kind === 'shell';

/** The person's side of a Pickle's queue: adding, changing and taking back. */
export class QueueEditor {
  constructor(
    private readonly model: PickleModel,
    private readonly driver: Driver,
  ) {}

  /** Stored when this returns, however busy the agent is. */
  add({ text, images, mode, within, automatic = false }: Submission): void {
    const { model } = this;
    this.requireMessage({ text, images });
    for (const imageId of images) model.services.store.drafts.image(imageId);
    const { activity, interruptions, elsewhere, queue, sending, record } = model.state;
    const steerable = activity.turn === 'running' && activity.compaction === 'none' && interruptions === 0;
    const underWay =
      activity.turn === 'running' || (record.driven && statusOf(model.state) === 'running' && !elsewhere);
    // A shell command is recorded only between turns.
    const maySteer = model.runner.capabilities.steer && !isShell(text);
    const chosen = maySteer ? (mode ?? (underWay ? 'steer' : 'followUp')) : 'followUp';
    const item: QueueItem = { id: randomUUID(), text, images, mode: chosen, paused: null, automatic };
    this.store(withItem(queue, item, { steerable, sending: sending?.id }), within);
  }

  edit(itemId: string, text: string, within?: Transaction): Promise<void> {
    const edited = (item: QueueItem): QueueItem[] => {
      const { kind } = parseComposer(text);
      if (kind !== 'message' && kind !== 'shell') throw new Refusal('That command cannot be queued.');
      this.requireMessage({ ...item, text });
      // A new id: should the old text reach the file after all, its receipt must not cancel this one.
      return [{ ...item, id: randomUUID(), text, mode: kind === 'shell' ? 'followUp' : item.mode }];
    };
    return this.change(itemId, edited, within);
  }

  remove(itemId: string): Promise<void> {
    return this.change(itemId, () => []);
  }

  clear(): Promise<void> {
    return this.takeAll(
      () => true,
      (_taken, rest) => this.store(rest),
    );
  }

  /** Moves what the person queued back into the composer, all or nothing. */
  pullBack(): Promise<void> {
    const { draft } = this.model;
    return this.takeAll(
      (item) => !item.automatic,
      (taken, rest) => {
        if (taken.some(({ images }) => images.length > 0)) {
          throw new Refusal(
            'A queued message has images, which cannot go back into the composer. Edit or remove it in the queue.',
          );
        }
        if (taken.length === 0) return;
        const joinsOthers = taken.length > 1 || draft.current.text.trim() !== '';
        if (joinsOthers && taken.some(({ text }) => isShell(text))) {
          throw new Refusal(
            'A queued shell command would run the text that follows it in the composer. Edit or remove it in the queue.',
          );
        }
        const text = taken.map((item) => item.text).join('\n\n');
        this.store(rest, (write) => draft.insert({ text, images: [] }, write));
      },
    );
  }

  resume(): void {
    this.model.require('send');
    this.store(resumed(this.model.state.queue));
    this.driver.moveOn();
  }

  private store(queue: Queue, within?: Transaction): void {
    this.model.applyDurably({ type: 'queue_changed', queue }, within);
  }

  private requireMessage({ text, images }: DraftContent): void {
    if (!text.trim() && images.length === 0) throw new Refusal('The message is empty.');
    if (isShell(text) && images.length > 0) throw new Refusal('A shell command cannot carry images.');
    requireAbility(this.model, { text, images });
  }

  private change(
    itemId: string,
    replace: (item: QueueItem) => QueueItem[],
    within?: Transaction,
  ): Promise<void> {
    const { model, driver } = this;
    return driver.inOrder(async () => {
      if (model.state.sending?.id === itemId) await driver.recall();
      const { queue, sending } = model.state;
      const item = queue.find(({ id }) => id === itemId);
      if (!item || sending?.id === itemId)
        throw new Refusal('{{agent}} already has that message.', { agent: model.agentName });
      model.applyDurably({ type: 'item_replaced', itemId, items: replace(item) }, within);
    });
  }

  /** Leaves alone what the run already has, and what is submitted after the call. */
  private takeAll(
    wanted: (item: QueueItem) => boolean,
    use: (taken: Queue, rest: Queue) => void,
  ): Promise<void> {
    const present = new Set(this.model.state.queue.map(({ id }) => id));
    return this.driver.inOrder(async () => {
      await this.driver.recall();
      const { queue, sending } = this.model.state;
      const taken = queue.filter((item) => present.has(item.id) && item.id !== sending?.id && wanted(item));
      use(
        taken,
        queue.filter((item) => !taken.includes(item)),
      );
    });
  }
}
