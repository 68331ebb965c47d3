import { addToPreface } from '../../agents/kit/preface.ts';
import { type Disposition, type Prompt, type Run, RunExit, UnfitMessage } from '../../agents/runner.ts';
import { phrase, Refusal } from '../../api/language.ts';
import { parseComposer } from '../../api/model/draft.ts';
import type { DraftContent, QueueItem } from '../../api/model/pickle.ts';
import type { Row } from '../../api/model/session.ts';
import { isWithin, realFolder } from '../../base/paths.ts';
import type { Moment, PickleModel } from '../state/model.ts';
import { nextToSend } from '../state/state.ts';
import { standingNoteOf } from '../transcript/pinned.ts';
import { commandRow } from '../transcript/streaming-tail.ts';
import type { FileRewind } from './file-rewind.ts';
import type { OpenCommands } from './open-commands.ts';

export interface Delivery {
  item: QueueItem;
  began: Moment;
  answer?: Disposition | Error;
  answered: Promise<void>;
}

export function requireAbility(
  { runner, agentName: agent }: PickleModel,
  { text, images }: DraftContent,
): void {
  if (parseComposer(text).kind === 'shell' && !runner.capabilities.shell)
    throw new UnfitMessage('{{agent}} runs no shell commands for other programs.', { agent });
  if (images.length > 0 && !runner.capabilities.images)
    throw new UnfitMessage('{{agent}} takes no images.', { agent });
}

function isSlashCommand({ slashCommands }: Run, text: string): boolean {
  const [word] = text.split(/\s/, 1);
  return slashCommands.some(({ name }) => word === `/${name}`);
}

/** Whether the agent has answered a message that could carry a preface. */
function hasAnsweredPlainly(run: Run, rows: readonly Row[]): boolean {
  let isPlain = true;
  return rows.some((row) => {
    if (row.kind === 'user' && !row.answers) isPlain = !isSlashCommand(run, row.text);
    return isPlain && (row.kind === 'assistant' || (row.kind === 'action' && !row.byPerson));
  });
}

/** Hands queue items to the run, one at a time. An item stays in the queue until its receipt is in the file. */
export class Sender {
  private last: Delivery | undefined;

  constructor(
    private readonly model: PickleModel,
    private readonly files: FileRewind,
    private readonly commands: OpenCommands,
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
    const shell = typed.kind === 'shell' ? typed : undefined;
    // It may have been queued for another agent.
    requireAbility(model, item);
    const isCommand = shell !== undefined || run.isCommand(text);
    // A command works only at the start of a message.
    const preface =
      isCommand || isSlashCommand(run, text)
        ? ''
        : [await this.preface(run), this.moveNote(run)].filter(Boolean).join('\n\n');
    const prompt: Prompt = { ...item, images, shell, text: preface ? addToPreface(preface, text) : text };
    const beginsTurn = model.state.activity.turn === 'none';
    const savesFilesFirst = isCommand || !model.runner.holdsTools;
    if (beginsTurn && savesFilesFirst) await files.snapshotBefore(id);
    if (!(await run.prepare(prompt))) return false;
    if (nextToSend(model.state)?.id !== id) return true;

    if (isCommand) model.applyDurably({ type: 'send_began', itemId: id, isCommand });
    else model.apply({ type: 'send_began', itemId: id, isCommand });
    model.apply({ type: 'work_noted', pid: run.pid });
    model.tail.shell = prompt.shell ? commandRow(id, text) : null;
    if (model.tail.shell) await files.callBegins(model.tail.shell);
    if (shell) this.commands.begin(id);
    // A command answers only when it is done, so nothing waits here.
    const delivery: Delivery = {
      item,
      began: model.now(),
      answered: run
        .prompt(prompt)
        .catch((error: unknown) => error as Error)
        .finally(() => files.callEnded(id))
        .then((answer) => {
          if (answer === 'ran') this.commands.end(id);
          delivery.answer = answer;
          this.onAnswer();
        }),
    };
    this.last = delivery;
    if (beginsTurn && !savesFilesFirst) void files.snapshotBefore(id);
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
      model.note('system', phrase('Ran {{command}}', { command: item.text }), this.last?.began);
      model.apply({ type: 'items_finished', itemIds: [item.id] });
    }
    // An exit is reported on its own, and a compaction that the agent began is simply waited out.
    if (answer instanceof RunExit || run === null || model.state.activity.compaction !== 'none') return;
    if (answer instanceof Error) throw answer;
    // An agent may take a prompt back when its turn is stopped or fails, which has paused the item.
    const isPaused = model.state.queue.some(({ id, paused }) => id === item.id && paused);
    if (!isPaused && (answer === 'started' || answer === 'ran')) {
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

  /** A copied conversation is full of paths in the folder that it came from, which the agent would go on using. */
  private moveNote(run: Run): string {
    const { record, transcript } = this.model.state;
    const { movedFrom, cwd, createdAt, movedAt } = record;
    if (!movedFrom) return '';
    const since = transcript?.rows.filter(({ at }) => (at ?? Infinity) >= (movedAt ?? createdAt)) ?? [];
    if (hasAnsweredPlainly(run, since)) return '';
    const paths = `Change nothing in ${movedFrom}: its paths in the conversation so far mean the same files here`;
    if (!movedAt)
      return `You now work in ${cwd}, in a git worktree of your own. ${paths}, as they were last committed.`;
    // Where one folder holds the other, the old paths are still right.
    const [from, to] = [realFolder(movedFrom), realFolder(cwd)];
    return `You now work in ${cwd}.${isWithin(from, to) || isWithin(to, from) ? '' : ` ${paths}.`}`;
  }

  /** What the agent has to hear first: what other agents did, or what its last compaction may have dropped. */
  private async preface(run: Run): Promise<string> {
    const { state, runner, services, pinned } = this.model;
    const rows = state.transcript?.rows ?? [];
    const { segments, id } = state.record;
    if (segments.length > 1 && state.activity.turn === 'none' && !hasAnsweredPlainly(run, rows))
      return services.briefOf(id);
    const compacted = rows.findLastIndex(({ kind }) => kind === 'compaction');
    const isDue = compacted !== -1 && !rows.slice(compacted).some(({ kind }) => kind === 'user');
    return isDue && !runner.takesStandingNote ? standingNoteOf(pinned) : '';
  }
}
