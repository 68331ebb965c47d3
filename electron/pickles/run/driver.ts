import { runningElsewhere } from '../../agents/kit/run/refusals.ts';
import { type Run, type RunEvent, RunExit, UnfitMessage } from '../../agents/runner.ts';
import { phraseOf, Refusal, verbatim } from '../../api/language.ts';
import { isBusy } from '../../api/model/availability.ts';
import type { Answer, PauseReason, Question } from '../../api/model/pickle.ts';
import { finishesWithin, SerialQueue } from '../../base/timing.ts';
import type { Segment } from '../../store/pickles.ts';
import type { PickleModel, Transaction } from '../state/model.ts';
import { answerOf, isWorking, missesFile, nextToSend, statusOf } from '../state/state.ts';
import type { AgentChoices } from '../state/transition.ts';
import { summaryOf } from '../state/views.ts';
import { FileWatch } from '../transcript/file-watch.ts';
import { isFailure } from '../../api/model/session.ts';
import { Answers } from './answers.ts';
import { FileRewind } from './file-rewind.ts';
import { problemOf } from './problems.ts';
import { Sender } from './sender.ts';
import { Supervisor } from './supervisor.ts';
import { TranscriptReader } from './transcript-reader.ts';

/** A run that has not obeyed Stop by then is ended. */
const STOP_DEADLINE_MS = 5000;
/** An agent takes a steer at once, but answers a command only when it is done. */
const STEER_ANSWER_MS = 2000;
/** How often to check that the other program of a turn is still there. */
const ELSEWHERE_CHECK_MS = 1500;
const MAX_STARTS = 3;

/** Everything that one Pickle does with its run and its file, in one serial order. */
export class Driver {
  readonly supervisor: Supervisor;
  readonly files: FileRewind;
  readonly reader: TranscriptReader;
  readonly answers: Answers;
  private readonly sender: Sender;
  private readonly serial = new SerialQueue();
  private readonly watch = new FileWatch(() => this.readSoon());
  /** Background steps that are queued and have not begun: asking again adds nothing. */
  private readonly scheduled = new Set<string>();
  private idleTimer: NodeJS.Timeout | undefined;
  private elsewhereTimer: NodeJS.Timeout | undefined;
  private onCompactionStart: (() => void) | undefined;
  /** An exit that nobody asked for, until it has been dealt with. */
  private crash: RunExit | undefined;
  private holding: AbortController | undefined;
  private closed = false;

  constructor(private readonly model: PickleModel) {
    this.supervisor = new Supervisor(model, (event) => this.onEvent(event));
    this.reader = new TranscriptReader(model, this.supervisor);
    this.files = new FileRewind(model);
    this.answers = new Answers(model);
    this.sender = new Sender(model, this.files, this.supervisor.commands, () =>
      this.inBackground('reconcile', () => this.reconcile()),
    );
  }

  inOrder<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    return this.serial.run(async () => {
      if (this.closed) throw new Refusal('Pickle HUD is closing.');
      try {
        await this.recoverFromCrash();
        return await task();
      } finally {
        this.moveOn();
      }
    });
  }

  /** Reads a driven Pickle's file for the first time, and works out what became of work that a dead host left. */
  load(): void {
    this.inBackground('load', async () => {
      const { working } = this.model.state.record;
      if (working) await this.model.runner.outlast(working.pid);
      await this.reader.read();
      this.model.apply({ type: 'earlier_work_reviewed' });
    });
  }

  /** Delivers what can be delivered, and does the housekeeping of a Pickle at rest. */
  moveOn(): void {
    const { model, supervisor } = this;
    if (this.closed || !model.state.record.driven) return;
    if (nextToSend(model.state)) this.inBackground('deliver', () => this.deliver());
    if (!model.state.loaded) return;
    this.keepWatching();
    this.noteWork();
    clearTimeout(this.idleTimer);
    if (isWorking(model.state)) return;
    this.answers.returnUnheard();
    if (!isBusy(statusOf(model.state))) {
      const { alert, record } = model.state;
      model.apply({ type: 'came_to_rest' });
      if (alert) model.services.onAlert({ ...alert, pickle: summaryOf(model.state) });
      model.services.onRest(record.id);
    }
    if (!supervisor.run) return;
    const release = (): Promise<void> | undefined =>
      isWorking(model.state) ? undefined : supervisor.release();
    const whenIdle = async (): Promise<void> => {
      if (!(await supervisor.run?.worksInBackground?.())) await release();
    };
    if (supervisor.outdated) this.inBackground('release', release);
    else this.idleTimer = setTimeout(() => this.inBackground('idle', whenIdle), model.services.idleMs);
  }

  /** Only `inOrder`. A run that has all that is in the file, started if need be. */
  async readyRun(): Promise<Run> {
    const { model, supervisor } = this;
    for (let starts = 0; starts <= MAX_STARTS && !this.closed; starts++) {
      await this.reader.read();
      await this.recoverFromCrash();
      const { elsewhere, activity, sending } = model.state;
      if (elsewhere || (await this.reader.isOpenElsewhere())) throw runningElsewhere();
      supervisor.checkFolder();
      if (supervisor.outdated && activity.turn === 'none' && !sending) await supervisor.release();
      if (supervisor.run) return supervisor.run;
      model.apply({ type: 'run_starting' });
      await supervisor.start();
    }
    throw new Refusal(
      'The session file keeps changing while {{agent}} starts. Close the other program that writes to it.',
      {
        agent: model.agentName,
      },
    );
  }

  /** Only `inOrder`. Makes the item that the run holds ours to change again, where it is not too late. */
  async recall(): Promise<void> {
    const delivery = this.sender.current;
    if (delivery && this.model.state.activity.turn === 'running')
      await finishesWithin(STEER_ANSWER_MS, delivery.answered);
    if (await this.sender.recall(this.supervisor.run)) await this.reader.read();
  }

  /** Pauses the queue at once and stops whatever runs. `next` follows before any new message. */
  async interrupt(reason: PauseReason, next?: () => Promise<void>): Promise<void> {
    const { model } = this;
    const wasBusy = isBusy(statusOf(model.state));
    model.apply({ type: 'interrupt_began', reason });
    this.endHold();
    this.cancelQuestions();
    const halted = this.inOrder(async () => {
      try {
        // Either fails only when the run is gone, which stops it too.
        await this.cancel().catch(() => this.sender.current?.answered);
        await this.reconcile().catch(() => this.reconcile());
      } finally {
        model.apply({ type: 'interrupt_ended', wasBusy });
      }
    });
    const done = Promise.all([halted, next && this.inOrder(next)]);
    void finishesWithin(STOP_DEADLINE_MS, halted).then((obeyed) =>
      obeyed ? undefined : this.supervisor.release(),
    );
    await done;
    // Lets the events that the cancel caused be dealt with first.
    await this.inOrder(() => undefined);
  }

  /** Nothing is delivered from this call until `work` is over. Stop aborts it, and its failure pauses the queue. */
  async hold<Result>(work: (stopped: AbortSignal) => Promise<Result>): Promise<Result> {
    if (this.closed) throw new Refusal('Pickle HUD is closing.');
    if (this.holding) throw new Refusal('This Pickle is still running.');
    const { signal } = (this.holding = new AbortController());
    this.model.apply({ type: 'hold_began' });
    try {
      return await work(signal);
    } catch (error) {
      if (!signal.aborted)
        this.model.apply({ type: 'failed', problem: { kind: 'chore', phrase: phraseOf(error) } });
      throw error;
    } finally {
      if (!signal.aborted) this.endHold();
      this.moveOn();
    }
  }

  /** Resolves once compaction has begun. Input is held from this call on. */
  compact(instructions: string | undefined): Promise<void> {
    const { model } = this;
    model.apply({ type: 'compaction_requested' });
    return this.inOrder(async () => {
      try {
        const run = await this.readyRun();
        if (model.state.interruptions > 0) return;
        const began = new Promise<void>((resolve) => (this.onCompactionStart = resolve));
        await Promise.race([began, run.perform({ name: 'compact', instructions })]);
      } finally {
        model.apply({ type: 'compaction_request_over' });
      }
    });
  }

  /** Only `inOrder`. An agent may announce a turn a moment after it has answered the call that began it. */
  async noteTurnInProgress(): Promise<void> {
    const status = await this.supervisor.run?.status();
    if (status?.isInTurn && this.model.state.activity.turn === 'none')
      this.model.apply({ type: 'turn_started' });
  }

  /** For a question that comes from an agent in the person's terminal. Null if it is withdrawn first. */
  ask(question: Question, withdrawn: AbortSignal, alerts: boolean): Promise<Answer | null> {
    const answer = this.answers.awaitedBy(question, withdrawn);
    if (alerts) this.onEvent({ type: 'question', question });
    else this.model.apply({ type: 'question', question });
    return answer;
  }

  answer(questionId: string, answer: Answer, within?: Transaction): void {
    const { run } = this.supervisor;
    const toRun = (question: Question): void => {
      const saved = this.files.questionClosed(questionId, true);
      // Only leave to run waits for the files. Stop must not overtake a refusal, or the words in a form.
      if (answer.value === null || answer.value === false || question.form) run?.answer(question, answer);
      else void saved.then(() => run?.answer(question, answer));
    };
    this.answers.give(questionId, answer, toRun, within);
  }

  /** The session may have changed. */
  readSoon(): void {
    this.inBackground('read', () => this.reader.read());
  }

  /** Only `inOrder`. Lets go of the run, and stops watching the file. */
  async rest(): Promise<void> {
    clearTimeout(this.elsewhereTimer);
    await Promise.all([this.supervisor.release(), this.watch.point(null)]);
    await this.files.rest();
  }

  /** Only `inOrder`. The Pickle goes on in the last of them. */
  async moveToSegments(segments: Segment[], choices: AgentChoices = {}): Promise<void> {
    await this.rest();
    this.model.applyDurably({ type: 'segments_changed', segments, choices });
    this.supervisor.slashCommands = [];
    await this.reader.read();
  }

  /** Work in hand stays on record, so that the next start reports it as interrupted. */
  async close(): Promise<void> {
    this.closed = true;
    this.endHold();
    clearTimeout(this.idleTimer);
    await this.supervisor.release();
    await this.serial.run(() => this.rest());
  }

  /** A step that nobody waits for. Its failure shows on the card. */
  private inBackground(name: string | null, step: () => Promise<void> | undefined): void {
    if (name !== null && this.scheduled.has(name)) return;
    if (name !== null) this.scheduled.add(name);
    this.inOrder(async () => {
      if (name !== null) this.scheduled.delete(name);
      await step()?.catch((error: unknown) => this.fail(error));
    }).catch(() => undefined);
  }

  private endHold(): void {
    if (!this.holding) return;
    this.holding.abort();
    this.holding = undefined;
    this.model.apply({ type: 'hold_ended' });
  }

  private keepWatching(): void {
    const { record, transcript, elsewhere } = this.model.state;
    clearTimeout(this.elsewhereTimer);
    if (record.archived) return;
    if (transcript && this.model.runner.sessionIsFile) void this.watch.point(this.model.segment.file);
    if (elsewhere) this.elsewhereTimer = setTimeout(() => this.readSoon(), ELSEWHERE_CHECK_MS);
  }

  private noteWork(): void {
    this.model.apply({ type: 'work_noted', pid: this.supervisor.run?.pid ?? null });
  }

  private fail(error: unknown, midTurn = false): void {
    const { model } = this;
    // Ending a run on purpose fails whatever was waiting on it.
    if (this.closed || (model.state.interruptions > 0 && error instanceof RunExit)) return;
    if (!(error instanceof UnfitMessage)) this.supervisor.outdated = true;
    const problem = { ...problemOf(error, model), midTurn };
    model.apply({ type: 'failed', problem });
    if (problem.kind === 'no-model') model.services.onLoginMissing();
  }

  private cancelQuestions(): void {
    // Cancelling one may withdraw the others.
    for (let open; (open = this.model.state.activity.questions[0]);) this.answer(open.id, { value: null });
  }

  private onEvent(event: RunEvent): void {
    const { model, files } = this;
    model.tail.take(event);
    model.apply(event);
    switch (event.type) {
      case 'compaction_started':
        this.onCompactionStart?.();
        this.noteWork();
        break;
      case 'turn_started':
        files.turnStarted();
        this.noteWork();
        break;
      case 'wrote':
        this.inBackground('wrote', async () => {
          await this.supervisor.run?.status().catch(() => undefined);
          await this.reader.read();
        });
        break;
      case 'turn_ended':
        this.inBackground('reconcile', () => this.reconcile());
        break;
      case 'compaction_ended':
        this.inBackground(null, () => this.reader.read().finally(() => this.endCompaction(event)));
        break;
      case 'tool_starting':
        void files.callBegins(event.call, event.proceed !== undefined).then(event.proceed);
        break;
      case 'tool_ended':
        void files.callEnded(event.callId).then(event.proceed);
        break;
      case 'tool_output':
        void files.callGoesOn(event.callId, false);
        break;
      case 'question_closed':
        void files.questionClosed(event.id, false);
        break;
      case 'tool_waiting':
        // The run hears of an answer only once the files are saved.
        if (model.state.activity.questions.some(({ id }) => id === event.questionId))
          files.callWaits(event.callId, event.questionId);
        break;
      case 'question':
        if (model.state.interruptions > 0) this.cancelQuestions();
        else
          model.services.onAlert({
            kind: 'question',
            pickle: summaryOf(model.state),
            text: event.question.title,
          });
        break;
      case 'notice':
        model.note(event.kind, event.phrase);
        break;
      case 'draft_text':
        this.answers.offerText(event.text);
        break;
      case 'exit':
        this.crash = event.exit;
        this.inBackground(null, () => undefined);
    }
  }

  private async deliver(): Promise<void> {
    const { model } = this;
    if (!nextToSend(model.state)) return;
    model.apply({ type: 'problem_cleared' });
    const run = await this.readyRun().catch((error: unknown) => {
      if (!model.state.elsewhere) throw error;
    });
    const item = nextToSend(model.state);
    if (!run || !item) return;
    // The message begins a fresh conversation, so the file that has gone is no longer missed.
    if (missesFile(model.state)) {
      model.apply({ type: 'session_changed', segment: { written: false } });
      await this.supervisor.catchUp(run);
    }
    if (!(await this.sender.send(run, item))) await this.supervisor.release();
  }

  private async cancel(): Promise<void> {
    const { run } = this.supervisor;
    if (!run || !isWorking(this.model.state)) return;
    await run.cancel();
    // A prompt that the agent was still preparing starts its turn only now.
    await this.sender.current?.answered;
    await run.cancel();
  }

  /** Compares what the run was given and what it says with what is in the file. */
  private async reconcile(): Promise<void> {
    const { model, supervisor } = this;
    const hadEnded = model.state.activity.turn === 'ending';
    const { item, answer } = this.sender.current ?? {};
    const { run } = supervisor;
    if (answer === 'handled') await this.noteTurnInProgress();
    const isInTurn = run !== null && (await supervisor.catchUp(run)).isInTurn;
    await this.reader.read();
    if (hadEnded || run === null) await this.files.allCallsEnded();
    if (hadEnded && model.state.activity.turn === 'ending') this.endTurn();
    if (run === null) this.keepUnwritten();
    if (!item || !answer || model.state.sending?.id !== item.id) return;
    await this.sender.settle(item, answer, run, isInTurn).finally(() => this.reader.dropInterruptedCommand());
  }

  /** A reply that the agent finished but did not write is kept as a note. Returns whether it left any such. */
  private keepUnwritten(): boolean {
    const { model } = this;
    const unwritten = model.tail.drain();
    // A run that has gone could not say which replies are in the file.
    const written = this.supervisor.run
      ? []
      : model.state.rows.flatMap((row) => (row.kind === 'assistant' ? row.text : []));
    for (const row of unwritten.flat())
      if (row.kind === 'assistant' && !written.some((text) => text.includes(row.text.trim())))
        model.note('assistant', verbatim(row.text));
    return unwritten.length > 0;
  }

  private endTurn(): void {
    const { model } = this;
    const hadUnwritten = this.keepUnwritten();
    model.apply({ type: 'turn_read' });
    const { activity, transcript } = model.state;
    if (activity.aborted) return;
    if (hadUnwritten) {
      const agent = model.agentName;
      this.fail(
        model.tail.lastError ??
          new Refusal('{{agent}} could not write its reply to the session file.', { agent }),
        true,
      );
      return;
    }
    const isInFile = isFailure(transcript?.ending);
    const error = isInFile ? answerOf(model.state) : activity.error;
    if (error && model.runner.isLoginFailure(error)) this.fail(error, true);
    else if (error && !isInFile) model.note('error', verbatim(error));
  }

  private endCompaction({ compacted, tokensAfter }: Extract<RunEvent, { type: 'compaction_ended' }>): void {
    const { model } = this;
    const row = model.state.transcript?.rows.findLast(({ kind }) => kind === 'compaction');
    if (row && tokensAfter !== undefined) model.annotations.setTokensAfter(row.id, tokensAfter);
    model.apply({ type: 'compaction_read', compacted });
  }

  /** Comes before any other step, so that a new run never inherits the old one's work. */
  private async recoverFromCrash(): Promise<void> {
    const { model, crash } = this;
    if (!crash) return;
    this.crash = undefined;
    await this.reader.read().catch((error: unknown) => model.note('error', phraseOf(error)));
    await this.files.allCallsEnded();
    const wasWorking = isWorking(model.state);
    const midTurn = model.state.activity.turn !== 'none';
    model.apply({ type: 'send_ended' });
    model.apply({ type: 'run_gone' });
    this.keepUnwritten();
    this.reader.dropInterruptedCommand();
    if (wasWorking) this.fail(crash, midTurn);
  }
}
