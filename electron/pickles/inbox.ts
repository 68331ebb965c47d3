import { randomUUID } from 'node:crypto';
import { EMPTY_DRAFT, parseComposer } from '../api/model/draft.ts';
import { Refusal } from '../api/language.ts';
import type { DraftContent, QueueItem, SendMode } from '../api/model/pickle.ts';
import type { Driver } from './driver.ts';
import { type Queue, resumed, withItem } from './queue.ts';
import type { PickleState } from './state.ts';

export interface Submission extends DraftContent {
  /** Without one, it steers a running turn and follows up otherwise. */
  mode?: SendMode;
  /** Stores the message in a transaction of the sender's, such as the one that empties a draft. */
  within?: (write: () => void) => void;
  automatic?: boolean;
}

function requireMessage({ text, images }: DraftContent): void {
  if (!text.trim() && images.length === 0) throw new Refusal('The message is empty.');
  if (parseComposer(text).kind === 'shell' && images.length)
    throw new Refusal('A shell command cannot carry images.');
}

/** The person's side of a Pickle's queue: adding, changing and taking back. */
export class Inbox {
  constructor(
    private readonly state: PickleState,
    private readonly driver: Driver,
  ) {}

  /** Stored when this returns, however busy Pi is. */
  submit({ text, images, mode, within, automatic = false }: Submission): void {
    const { state } = this;
    requireMessage({ text, images });
    for (const imageId of images) state.around.store.drafts.image(imageId);
    const { turn, compaction } = state.activity;
    const steerable = turn === 'running' && compaction === 'none' && state.interruptions === 0;
    const underWay = turn === 'running' || (state.status === 'running' && !state.elsewhere);
    // Pi records a shell command only between turns.
    const chosen =
      parseComposer(text).kind === 'shell' ? 'followUp' : (mode ?? (underWay ? 'steer' : 'followUp'));
    const item: QueueItem = { id: randomUUID(), text, images, mode: chosen, paused: null, automatic };
    state.commitQueue(withItem(state.queue, item, { steerable, sending: state.sending }), within);
    this.driver.moveOn();
  }

  /** The transaction in which a sent message leaves the composer. */
  emptyingDraft(seenInserts: number): (write?: () => void) => void {
    return (write) => this.state.draft.replace(EMPTY_DRAFT, seenInserts, write);
  }

  edit(itemId: string, text: string): Promise<void> {
    return this.change(itemId, (item) => {
      const { kind } = parseComposer(text);
      if (kind !== 'message' && kind !== 'shell') throw new Refusal('That command cannot be queued.');
      requireMessage({ ...item, text });
      // A new id: should the old text reach the file after all, its receipt must not cancel this one.
      return [{ ...item, id: randomUUID(), text, mode: kind === 'shell' ? 'followUp' : item.mode }];
    });
  }

  remove(itemId: string): Promise<void> {
    return this.change(itemId, () => []);
  }

  clear(): Promise<void> {
    return this.takeAll(
      (item) => item.id !== this.state.sending,
      (_taken, rest) => this.state.commitQueue(rest),
    );
  }

  /** Moves what the person queued back into the composer, all or nothing. */
  pullBack(): Promise<void> {
    const { state } = this;
    return this.takeAll(
      (item) => item.id !== state.sending && !item.automatic,
      (taken, rest) => {
        if (taken.some(({ images }) => images.length > 0)) {
          throw new Refusal(
            'A queued message has screenshots, which cannot go back into the composer. Edit or remove it in the queue.',
          );
        }
        if (taken.length === 0) return;
        const joinsOthers = taken.length > 1 || state.draft.current.text.trim() !== '';
        if (joinsOthers && taken.some(({ text }) => parseComposer(text).kind === 'shell')) {
          throw new Refusal(
            'A queued shell command would run the text that follows it in the composer. Edit or remove it in the queue.',
          );
        }
        const text = taken.map((item) => item.text).join('\n\n');
        state.commitQueue(rest, (write) => state.draft.insert({ text, images: [] }, write));
      },
    );
  }

  resume(): void {
    this.state.require('send');
    this.state.commitQueue(resumed(this.state.queue));
    this.driver.moveOn();
  }

  private change(itemId: string, replace: (item: QueueItem) => QueueItem[]): Promise<void> {
    const { state } = this;
    return this.driver.run(async () => {
      if (state.sending === itemId) await this.driver.recall();
      const item = state.queue.find(({ id }) => id === itemId);
      if (!item || state.sending === itemId) throw new Refusal('Pi already has that message.');
      state.commitQueue(state.queue.flatMap((other) => (other === item ? replace(item) : other)));
    });
  }

  /** Leaves alone what is submitted after the call. */
  private takeAll(
    wanted: (item: QueueItem) => boolean,
    use: (taken: Queue, rest: Queue) => void,
  ): Promise<void> {
    const present = new Set(this.state.queue.map(({ id }) => id));
    return this.driver.run(async () => {
      await this.driver.recall();
      const taken = this.state.queue.filter((item) => present.has(item.id) && wanted(item));
      use(
        taken,
        this.state.queue.filter((item) => !taken.includes(item)),
      );
    });
  }
}
