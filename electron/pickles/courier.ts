import { parseComposer } from '../api/model/draft.ts';
import { phrase, Refusal } from '../api/language.ts';
import type { QueueItem } from '../api/model/pickle.ts';
import type { FileRewind } from './file-rewind.ts';
import { commandRow } from './live-rows.ts';
import type { PiConnection } from '../agents/pi/run/connection.ts';
import { PiExit } from '../agents/pi/run/process.ts';
import { headOf } from './queue.ts';
import type { PickleState } from './state.ts';

type Answer = 'started' | 'queued' | 'handled' | 'ran' | Error;

export interface Delivery {
  item: QueueItem;
  answer?: Answer;
  answered: Promise<void>;
}

/** Hands queue items to Pi, one at a time. An item stays in the queue until its receipt is in the file. */
export class Courier {
  private last: Delivery | undefined;

  constructor(
    private readonly state: PickleState,
    private readonly files: FileRewind,
    private readonly onAnswer: () => void,
  ) {}

  get current(): Delivery | undefined {
    return this.last?.item.id === this.state.sending ? this.last : undefined;
  }

  /** The item that may go now. */
  next(): QueueItem | undefined {
    const { queue, activity, sending, elsewhere, interruptions, record } = this.state;
    if (
      sending !== undefined ||
      elsewhere ||
      interruptions > 0 ||
      record.archived ||
      activity.compaction !== 'none'
    )
      return undefined;
    const head = headOf(queue);
    return activity.turn === 'none' || (activity.turn === 'running' && head?.mode === 'steer')
      ? head
      : undefined;
  }

  async deliver(pi: PiConnection, item: QueueItem, onSending: () => void): Promise<void> {
    const { id, text, automatic } = item;
    const typed = parseComposer(text);
    const shell = typed.kind === 'shell' ? typed : undefined;
    const images = item.images.map((imageId) => ({
      type: 'image' as const,
      ...this.state.around.store.drafts.image(imageId),
    }));
    await pi.perform(shell ? { op: 'shell', id } : { op: 'expect', id, typed: text, automatic });
    if (this.next()?.id !== id) return;

    if (shell ?? pi.runsAsCommand(text)) this.state.commit({ begun: id });
    this.state.sending = id;
    this.state.sendingAsSteer = this.state.activity.turn === 'running';
    onSending();
    if (shell) {
      const row = commandRow(id, text);
      this.state.live.startShell(row);
      await this.files.callBegins(row);
    }
    // Pi ignores the behaviour when it is idle. Naming one covers a run that an extension has just begun.
    const request: Promise<Answer> = shell
      ? pi.process
          .request({ type: 'bash', command: shell.command, excludeFromContext: shell.hidden })
          .finally(() => this.files.callEnded(id))
          .then(() => 'ran')
      : pi.process
          .request({ type: 'prompt', message: text, images, streamingBehavior: item.mode })
          .then((data) => data.disposition);
    // A command answers only when it is done, so nothing waits here.
    const delivery: Delivery = {
      item,
      answered: request
        .catch((error: unknown) => error as Error)
        .then((answer) => {
          delivery.answer = answer;
          this.onAnswer();
        }),
    };
    this.last = delivery;
  }

  /**
   * Deals with an item that Pi has answered for and that is still not in the file, which the caller has read
   * since that answer. Throws when it cannot be delivered.
   */
  async account(item: QueueItem, answer: Answer, pi: PiConnection | null, streaming: boolean): Promise<void> {
    const { state } = this;
    if (streaming && (answer === 'started' || answer === 'queued')) return;
    if (answer === 'queued') await pi?.process.request({ type: 'clear_queue' });
    state.sending = undefined;
    state.live.endShell();
    // Pi turned it down, so it has not run.
    if (answer instanceof Error && !(answer instanceof PiExit)) state.remember({ begun: null });
    if (answer === 'handled') {
      state.note('system', phrase('Ran {{command}}', { command: item.text }));
      state.rememberQueue(state.queue.filter(({ id }) => id !== item.id));
    }
    state.dropInterruptedCommand();
    // An exit is reported on its own, and a compaction that an extension began is simply waited out.
    if (answer instanceof PiExit || pi === null || state.activity.compaction !== 'none') return;
    if (answer instanceof Error) throw answer;
    if (answer === 'started' || answer === 'ran') {
      throw new Refusal('Pi could not write the message to its session file ({{cause}}).', {
        cause: state.live.lastError ?? '?',
      });
    }
  }

  /** Takes a steer back out of Pi's own queue. The caller reads the file next, in case it was too late. */
  async recall(pi: PiConnection | null): Promise<boolean> {
    if (this.current?.answer !== 'queued' || !pi) return false;
    const { steering, followUp } = await pi.process.request({ type: 'clear_queue' });
    if (steering.length + followUp.length === 0) return false;
    this.state.sending = undefined;
    return true;
  }
}
