import { type Disposition, type Prompt, type Run, RunExit } from '../../agents/runner.ts';
import { phrase, Refusal } from '../../api/language.ts';
import { parseComposer } from '../../api/model/draft.ts';
import type { QueueItem } from '../../api/model/pickle.ts';
import type { PickleModel } from '../state/model.ts';
import { nextToSend } from '../state/state.ts';
import { commandRow } from '../transcript/streaming-tail.ts';
import type { FileRewind } from './file-rewind.ts';

export interface Delivery {
  item: QueueItem;
  answer?: Disposition | Error;
  answered: Promise<void>;
}

/** Hands queue items to the run, one at a time. An item stays in the queue until its receipt is in the file. */
export class Sender {
  private last: Delivery | undefined;

  constructor(
    private readonly model: PickleModel,
    private readonly files: FileRewind,
    private readonly onAnswer: () => void,
  ) {}

  get current(): Delivery | undefined {
    return this.last?.item.id === this.model.state.sending?.id ? this.last : undefined;
  }

  /** False when the run has to be replaced first. */
  async send(run: Run, item: QueueItem): Promise<boolean> {
    const { model, files } = this;
    const { id, text } = item;
    const typed = parseComposer(text);
    const images = item.images.map((imageId) => model.services.store.drafts.image(imageId));
    const prompt: Prompt = { ...item, images, shell: typed.kind === 'shell' ? typed : undefined };
    if (model.state.activity.turn === 'none') await files.snapshotBefore(id);
    if (!(await run.prepare(prompt))) return false;
    if (nextToSend(model.state)?.id !== id) return true;

    const isCommand = prompt.shell !== undefined || run.isCommand(text);
    if (isCommand) model.applyDurably({ type: 'send_began', itemId: id, isCommand });
    else model.apply({ type: 'send_began', itemId: id, isCommand });
    model.apply({ type: 'work_noted', pid: run.pid });
    model.tail.shell = prompt.shell ? commandRow(id, text) : null;
    if (model.tail.shell) await files.callBegins(model.tail.shell);
    // A command answers only when it is done, so nothing waits here.
    const delivery: Delivery = {
      item,
      answered: run
        .prompt(prompt)
        .catch((error: unknown) => error as Error)
        .finally(() => files.callEnded(id))
        .then((answer) => {
          delivery.answer = answer;
          this.onAnswer();
        }),
    };
    this.last = delivery;
    return true;
  }

  /**
   * Deals with an item that the run has answered for and that is still not in the file, which the caller has read
   * since that answer. Throws when it cannot be delivered.
   */
  async settle(
    item: QueueItem,
    answer: Disposition | Error,
    run: Run | null,
    isInTurn: boolean,
  ): Promise<void> {
    const { model } = this;
    if (isInTurn && (answer === 'started' || answer === 'queued')) return;
    if (answer === 'queued') await run?.recall();
    model.apply({ type: 'send_ended', refused: answer instanceof Error && !(answer instanceof RunExit) });
    if (answer === 'handled') {
      model.note('system', phrase('Ran {{command}}', { command: item.text }));
      model.apply({ type: 'items_finished', itemIds: [item.id] });
    }
    // An exit is reported on its own, and a compaction that the agent began is simply waited out.
    if (answer instanceof RunExit || run === null || model.state.activity.compaction !== 'none') return;
    if (answer instanceof Error) throw answer;
    if (answer === 'started' || answer === 'ran') {
      throw new Refusal('{{agent}} could not write the message to its session file ({{cause}}).', {
        agent: model.agentName,
        cause: model.tail.lastError ?? '?',
      });
    }
  }

  /** Takes a steer back from the run. The caller reads the file next, in case it was too late. */
  async recall(run: Run | null): Promise<boolean> {
    if (this.current?.answer !== 'queued' || !(await run?.recall())) return false;
    this.model.apply({ type: 'send_ended' });
    return true;
  }
}
