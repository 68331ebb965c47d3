import { isBusy } from '../api/model/availability.ts';
import { parseComposer } from '../api/model/draft.ts';
import { phraseOf, Refusal } from '../api/language.ts';
import type { PauseReason } from '../api/model/pickle.ts';
import { Courier } from './courier.ts';
import { presentExtensionEvent } from './extension-ui.ts';
import { FileRewind } from './file-rewind.ts';
import { Follower } from './follower.ts';
import { outlast } from './other-writer.ts';
import { Outcomes } from './outcomes.ts';
import type { PiConnection } from '../agents/pi/run/connection.ts';
import { type PiEvent, PiExit } from '../agents/pi/run/process.ts';
import { createEmptySession } from './session-file.ts';
import type { PickleState } from './state.ts';
import { Supervisor } from './supervisor.ts';
import { finishesWithin, SerialQueue } from '../base/timing.ts';

/** A Pi that has not obeyed Stop by then is ended. */
const STOP_DEADLINE_MS = 5000;
/** Pi takes a steer at once, but answers a command only when it is done. */
const STEER_ANSWER_MS = 2000;
const MAX_STARTS = 3;

/** Everything that one Pickle does with its Pi and its file, in one serial order. */
export class Driver {
  readonly supervisor: Supervisor;
  readonly files: FileRewind;
  private readonly serial = new SerialQueue();
  private readonly follower: Follower;
  private readonly courier: Courier;
  private readonly outcomes: Outcomes;
  /** Background steps that are queued and have not begun: asking again adds nothing. */
  private readonly scheduled = new Set<string>();
  private idleTimer: NodeJS.Timeout | undefined;
  private compactionBegan: (() => void) | undefined;
  /** An exit that nobody asked for, until it has been dealt with. */
  private crash: PiExit | undefined;
  private closed = false;

  constructor(private readonly state: PickleState) {
    this.supervisor = new Supervisor(state, {
      event: (event) => this.onEvent(event),
      crash: (exit) => {
        this.crash = exit;
        this.background(null, () => Promise.resolve());
      },
    });
    this.follower = new Follower(state, this.supervisor, () =>
      this.background('absorb', () => this.absorb()),
    );
    this.files = new FileRewind(state);
    this.courier = new Courier(state, this.files, () => this.background('reconcile', () => this.reconcile()));
    this.outcomes = new Outcomes(state);
  }

  run<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    return this.serial.run(async () => {
      if (this.closed) throw new Refusal('Pickle HUD is closing.');
      try {
        await this.afterCrash();
        return await task();
      } finally {
        this.moveOn();
      }
    });
  }

  /** Reads the file for the first time, and works out what became of work that a dead host left. */
  load(): void {
    this.background('load', async () => {
      const { state } = this;
      const { working } = state.record;
      await state.around.firstPaint;
      if (working) await outlast(working.pid);
      await this.absorb();
      state.concludeUnfinishedWork();
    });
  }

  /** Delivers what can be delivered, and does the housekeeping of a Pickle at rest. */
  moveOn(): void {
    const { state } = this;
    if (this.closed) return;
    state.changed();
    if (this.courier.next()) this.background('deliver', () => this.deliver());
    if (!state.loaded) return;
    this.trackWork();
    clearTimeout(this.idleTimer);
    if (state.working) return;
    if (!isBusy(state.status)) {
      this.outcomes.announce();
      state.remember({ lastSeen: state.glance() });
      state.around.rested(state.record.id);
    }
    if (!this.supervisor.current) return;
    const release = (): void => this.background('release', () => this.releaseIfIdle());
    if (this.supervisor.stale) release();
    else this.idleTimer = setTimeout(release, state.around.piIdleMs);
  }

  /** Only within `run`. */
  absorb(): Promise<void> {
    return this.follower.absorb();
  }

  /** Only within `run`. A Pi that has all that is in the file, started if need be. */
  async readyPi(): Promise<PiConnection> {
    const { state, supervisor } = this;
    for (let starts = 0; starts <= MAX_STARTS && !this.closed; starts++) {
      await this.absorb();
      await this.afterCrash();
      if (state.elsewhere) throw new Refusal('Another program is running this session.');
      supervisor.checkFolder();
      const inHand = state.activity.turn !== 'none' || state.sending !== undefined;
      if (supervisor.stale && !inHand) await supervisor.release();
      if (supervisor.current) return supervisor.current;
      await supervisor.start();
    }
    throw new Refusal(
      'The session file keeps changing while Pi starts. Close the other program that writes to it.',
    );
  }

  /** Only within `run`. Makes the item that Pi holds ours to change again, where it is not too late. */
  async recall(): Promise<void> {
    const delivery = this.courier.current;
    if (delivery && this.state.activity.turn === 'running')
      await finishesWithin(STEER_ANSWER_MS, delivery.answered);
    if (await this.courier.recall(this.supervisor.current)) await this.absorb();
  }

  /** Pauses the queue at once and stops whatever runs. `next` follows before any new message. */
  async interrupt(reason: PauseReason, next?: () => Promise<void>): Promise<void> {
    const { state, supervisor } = this;
    const wasBusy = isBusy(state.status);
    state.pauseQueue(reason);
    state.interruptions++;
    for (const question of state.activity.questions) this.answer(question.id, null);

    const halted = this.run(async () => {
      try {
        // Either fails only when Pi is gone, which stops it too.
        await this.abort().catch(() => this.courier.current?.answered);
        await this.reconcile().catch(() => this.reconcile());
      } finally {
        this.outcomes.cancelAlert();
        if (wasBusy && !state.elsewhere) state.conclude('stopped');
        state.interruptions--;
      }
    });
    const done = Promise.all([halted, next && this.run(next)]);
    void finishesWithin(STOP_DEADLINE_MS, halted).then((obeyed) =>
      obeyed ? undefined : supervisor.release(),
    );
    await done;
    // Lets the events that the abort caused be dealt with first.
    await this.run(() => undefined);
  }

  /** Resolves once compaction has begun. Input is held from this call on. */
  compact(instructions: string | undefined): Promise<void> {
    this.state.happen({ type: 'compaction_requested' });
    return this.run(async () => {
      try {
        const pi = await this.readyPi();
        if (this.state.interruptions > 0) return;
        const began = new Promise<void>((resolve) => (this.compactionBegan = resolve));
        await Promise.race([
          began,
          pi.process.request({ type: 'compact', customInstructions: instructions || undefined }),
        ]);
      } finally {
        this.state.happen({ type: 'compaction_refused' });
      }
    });
  }

  /** Only within `run`. Pi begins a run that our extension asked for a moment after it has answered. */
  async awaitRun(): Promise<void> {
    const now = await this.supervisor.current?.state();
    if (now?.isStreaming && this.state.activity.turn === 'none') this.state.happen({ type: 'agent_start' });
  }

  /** Compares what Pi was given and what it says with what is in the file. */
  private async reconcile(): Promise<void> {
    const { state, supervisor } = this;
    const settled = state.activity.turn === 'settling';
    const { item, answer } = this.courier.current ?? {};
    const pi = supervisor.current;
    if (answer === 'handled') await this.awaitRun();
    const streaming = pi !== null && (await supervisor.catchUp(pi)).isStreaming;
    await this.absorb();
    if (settled || pi === null) await this.files.allCallsEnded();
    try {
      if (settled && state.activity.turn === 'settling') this.outcomes.turnEnded();
    } catch (error) {
      this.fail(error, true);
    }
    if (pi === null) state.live.drain();
    if (item && answer && state.sending === item.id) await this.courier.account(item, answer, pi, streaming);
  }

  answer(questionId: string, value: string | boolean | null): void {
    const question = this.state.activity.questions.find(({ id }) => id === questionId);
    if (!question) throw new Refusal('That question is no longer waiting for an answer.');
    this.supervisor.current?.answer(question, value);
    this.state.happen({ type: 'question_closed', id: questionId });
  }

  /** Only within `run`. */
  async rest(): Promise<void> {
    await Promise.all([this.supervisor.release(), this.follower.stop()]);
    await this.files.allCallsEnded();
  }

  /** Work in hand stays on record, so that the next start reports it as interrupted. */
  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.idleTimer);
    await this.supervisor.release();
    await this.serial.run(() => this.rest());
  }

  /** A step that nobody waits for. Its failure shows on the card. */
  private background(name: string | null, step: () => Promise<void>): void {
    if (name !== null && this.scheduled.has(name)) return;
    if (name !== null) this.scheduled.add(name);
    this.run(async () => {
      if (name !== null) this.scheduled.delete(name);
      await step().catch((error: unknown) => this.fail(error));
    }).catch(() => undefined);
  }

  private fail(error: unknown, midTurn: boolean = false): void {
    // Ending Pi on purpose fails whatever was waiting on it.
    if (this.closed || (this.state.interruptions > 0 && error instanceof PiExit)) return;
    this.supervisor.stale = true;
    this.outcomes.failed(error, midTurn);
  }

  private onEvent(event: PiEvent): void {
    const { state } = this;
    state.live.take(event);
    state.happen(event);
    switch (event.type) {
      case 'compaction_start':
        this.compactionBegan?.();
        this.trackWork();
        break;
      case 'agent_start':
        this.trackWork();
        break;
      case 'message_end':
      case 'turn_start':
        this.background('written', async () => {
          await this.supervisor.current?.state().catch(() => undefined);
          await this.absorb();
        });
        break;
      case 'tool_waiting':
        void (event.call ? this.files.callBegins(event.call) : this.files.callEnded(event.callId)).then(
          event.proceed,
        );
        break;
      case 'tool_execution_end':
        void this.files.callEnded(event.toolCallId);
        break;
      case 'agent_settled':
        this.background('reconcile', () => this.reconcile());
        break;
      case 'compaction_end':
        this.background(null, () => this.absorb().finally(() => this.outcomes.compactionEnded(event)));
        break;
      default:
        if (state.interruptions > 0)
          for (const question of state.activity.questions) this.answer(question.id, null);
        presentExtensionEvent(state, event);
    }
  }

  private async deliver(): Promise<void> {
    const { state, courier } = this;
    if (!courier.next()) return;
    await this.absorb();
    if (!courier.next()) return;
    state.remember({ problem: null, written: state.file.exists });
    let pi: PiConnection;
    try {
      pi = await this.readyPi();
    } catch (error) {
      if (state.elsewhere) return;
      throw error;
    }
    const item = courier.next();
    if (!item) return;
    const { file, nativeId, cwd } = state.record;
    if (parseComposer(item.text).kind === 'shell' && !state.file.exists && file) {
      await this.supervisor.release();
      await createEmptySession(file, nativeId, cwd);
      return;
    }
    if (state.activity.turn === 'none') await this.files.snapshotBefore(item.id);
    state.remember({ filesRestored: false });
    await courier.deliver(pi, item, () => this.trackWork());
  }

  private async abort(): Promise<void> {
    const pi = this.supervisor.current;
    if (!pi || !this.state.working) return;
    await pi.abort();
    // A prompt that Pi was still preparing starts its run only now.
    await this.courier.current?.answered;
    await pi.abort();
  }

  /** Comes before any other step, so that a new Pi never inherits the old one's work. */
  private async afterCrash(): Promise<void> {
    const { state, crash } = this;
    if (!crash) return;
    this.crash = undefined;
    await this.absorb().catch((error: unknown) => state.note('error', phraseOf(error)));
    const wasWorking = state.working;
    const midTurn = state.activity.turn !== 'none';
    await this.files.allCallsEnded();
    state.sending = undefined;
    state.dropInterruptedCommand();
    state.live.drain();
    state.live.endShell();
    state.happen({ type: 'pi_gone' });
    if (wasWorking) this.fail(crash, midTurn);
  }

  private async releaseIfIdle(): Promise<void> {
    if (!this.state.working) await this.supervisor.release();
  }

  private trackWork(): void {
    const { state } = this;
    const pid = this.supervisor.current?.process.pid;
    if (!state.working) state.remember({ working: null });
    else if (pid && state.record.working?.pid !== pid)
      state.remember({ working: { pid, entry: state.turnEntry } });
  }
}
