import { type Phrase, phrase, verbatim } from '../api/language.ts';
import type { CardState, PauseReason, PickleSummary, Problem } from '../api/model/pickle.ts';
import type { Row, Status } from '../api/model/session.ts';
import { excerpt, folderName } from '../api/wording/words.ts';
import { actionsOf, settleActions, titleOf } from '../agents/kit/describe.ts';
import type { Note } from '../store/notes.ts';
import type { PickleRecord } from '../store/pickles.ts';
import { type Activity, advance, AT_REST, type Happening, statusOf } from './activity.ts';
import { Annotations } from './annotations.ts';
import { Docked, type Glance, previewOf } from './docked.ts';
import { LiveRows } from './live-rows.ts';
import { headOf, isPaused, paused, type Queue } from './queue.ts';
import { SessionFile } from './session-file.ts';
import type { Surroundings } from './surroundings.ts';

/** Everything that is true of one driven Pickle now, and how it looks from outside. */
export class PickleState extends Docked {
  readonly file = new SessionFile();
  readonly live = new LiveRows();
  readonly annotations: Annotations;
  queue: Queue;
  activity: Activity = AT_REST;
  /** Of the file as last taken in, like `transcript`; `file.log` runs ahead of both during a read. */
  turnEntry: string | null = null;
  loaded = false;
  /** The queue item that Pi has been given and has not yet written. */
  sending: string | undefined;
  /** That item went into a running turn, where it waits. */
  sendingAsSteer = false;
  /** Stops and rewinds under way. */
  interruptions = 0;
  elsewhere = false;

  /** `watched` is what showed this session until now. */
  constructor(record: PickleRecord, around: Surroundings, watched?: Docked) {
    super(record, around, watched?.draft);
    this.transcript = watched?.transcript ?? null;
    this.annotations = new Annotations(around.store, record.id);
    this.queue = around.store.queue.of(record.id);
  }

  happen(happening: Happening): void {
    this.activity = advance(this.activity, happening);
    this.changed();
  }

  /** `within` runs the write in a transaction of the caller's. */
  commitQueue(
    queue: Queue,
    within: (write: () => void) => void = (write) => this.around.store.commit(write),
  ): void {
    within(() => this.around.store.queue.replace(this.record.id, queue));
    this.queue = queue;
    this.changed();
  }

  rememberQueue(queue: Queue): void {
    this.commitQueue(queue, (write) => this.around.store.remember(write));
  }

  pauseQueue(reason: PauseReason): void {
    if (headOf(this.queue)) this.rememberQueue(paused(this.queue, reason));
  }

  note(kind: Note['kind'], words: Phrase): void {
    this.annotations.add(kind, words, this.transcript?.rows ?? []);
    this.changed();
  }

  conclude(status: Status): void {
    this.remember({ verdict: { status, entry: this.turnEntry } });
  }

  /** Only once the file has been read: a command that left no trace there, and no longer runs, was cut short. */
  dropInterruptedCommand(): void {
    const { begun } = this.record;
    if (!begun || begun === this.sending) return;
    const item = this.queue.find(({ id }) => id === begun);
    if (item) this.note('interrupted', verbatim(item.text));
    if (item) this.rememberQueue(this.queue.filter((other) => other !== item));
    this.remember({ begun: null });
  }

  /** Works out from the file what became of the work that an earlier host left. */
  concludeUnfinishedWork(): void {
    const { working } = this.record;
    if (!working) return;
    const { ending, turnIsOurs } = this.file.log.branch;
    const cutShort =
      this.turnEntry === working.entry || (turnIsOurs && (ending === 'open' || ending === 'stopped'));
    if (cutShort) this.conclude('interrupted');
    this.remember({ unread: true });
  }

  get verdict(): Status | null {
    const { verdict } = this.record;
    return verdict?.entry === this.turnEntry ? verdict.status : null;
  }

  /** Our own Pi has work in hand. */
  get working(): boolean {
    const { turn, compaction, questions } = this.activity;
    return turn !== 'none' || compaction !== 'none' || questions.length > 0 || this.sending !== undefined;
  }

  get status(): Status {
    const delivering = this.sending !== undefined || headOf(this.queue) !== undefined;
    if (!this.loaded && !delivering)
      return this.record.working ? 'interrupted' : (this.record.lastSeen?.status ?? 'idle');
    const { activity, elsewhere, verdict } = this;
    return statusOf({ activity, delivering, elsewhere, verdict, ending: this.transcript?.ending ?? 'empty' });
  }

  get problem(): Problem | null {
    const { written, file, problem } = this.record;
    if (problem || !this.loaded || !written || this.file.exists) return problem;
    return {
      kind: 'file-gone',
      phrase: phrase('The session file {{file}} is gone. A new message starts a fresh conversation.', {
        file: file ?? '',
      }),
    };
  }

  get unfinished(): boolean {
    const ending = this.transcript?.ending ?? 'empty';
    const { problem } = this.record;
    // Retrying a message that never started must not revive the turn before it.
    return ending !== 'empty' && ending !== 'completed' && (!problem || problem.midTurn === true);
  }

  /** The last thing that the agent said in the last turn. */
  get answer(): string {
    const row = this.transcript?.rows.findLast(
      ({ kind }) => kind === 'assistant' || kind === 'error' || kind === 'user',
    );
    return row?.kind === 'assistant' || row?.kind === 'error' ? row.text : '';
  }

  glance(): Glance {
    const { transcript, record, status } = this;
    if (!this.loaded && record.lastSeen) return { ...record.lastSeen, status };
    const rows = transcript?.rows ?? [];
    return {
      title:
        (transcript && titleOf(transcript)) ??
        (excerpt(this.queue[0]?.text ?? '', 80) || folderName(record.cwd)),
      status,
      updatedAt: new Date(transcript?.updatedAt ?? record.createdAt).toISOString(),
      actionCount: actionsOf(rows).length,
      preview: this.activity.questions[0]?.title ?? previewOf(rows),
    };
  }

  summary(): PickleSummary {
    const { record, queue, elsewhere } = this;
    const file = (this.loaded ? this.file.exists : record.written) ? record.file : null;
    return this.summaryWith(this.glance(), {
      file,
      elsewhere,
      queued: queue.length,
      queuePaused: isPaused(queue),
    });
  }

  card(): CardState {
    const { model, thinkingLevel, thinkingLevels } = this.record;
    const { questions, retrying, asksTrust, extensionLines } = this.activity;
    const recorded = this.loaded ? this.file.log.branch : undefined;
    const unknownModel = recorded?.model
      ? { ...recorded.model, name: recorded.model.id, contextWindow: 0 }
      : null;
    return this.cardWith({
      queue: this.queue.map((item) => {
        const sending = item.id === this.sending;
        return { ...item, sending, underWay: sending && !this.sendingAsSteer };
      }),
      questions: [...questions],
      problem: this.problem,
      retrying,
      unfinished: this.unfinished,
      asksTrust,
      model: model ?? unknownModel,
      thinkingLevel: thinkingLevel ?? recorded?.thinkingLevel ?? null,
      thinkingLevels,
      contextTokens: recorded?.contextTokens ?? this.estimateAfterCompaction(),
      extensionLines: Object.values(extensionLines).flat(),
    });
  }

  writtenRows(): Row[] {
    const written = this.transcript?.rows ?? [];
    const running = this.activity.turn !== 'none' || this.elsewhere;
    return this.annotations.over(
      running || this.transcript?.ending !== 'open' ? written : settleActions(written),
    );
  }

  override rows(): Row[] {
    const rows = this.writtenRows();
    for (const [callId, rowId] of this.loaded ? this.file.log.branch.openCalls : []) {
      const output = this.live.outputOf(callId);
      const index = output ? rows.findLastIndex(({ id }) => id === rowId) : -1;
      const row = rows[index];
      if (row?.kind === 'action') rows[index] = { ...row, output };
    }
    return rows.concat(this.live.rows());
  }

  private estimateAfterCompaction(): number | null {
    const compaction = this.transcript?.rows.findLast(({ kind }) => kind === 'compaction');
    return compaction ? this.annotations.estimateAfter(compaction.id) : null;
  }
}
