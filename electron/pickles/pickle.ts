import { randomUUID } from 'node:crypto';
import { runningElsewhere } from '../agents/kit/run/refusals.ts';
import { carryOnMessage } from '../agents/kit/preface.ts';
import { addUsage } from '../agents/kit/rows.ts';
import type { AgentId } from '../api/model/agents.ts';
import { settleActions } from '../agents/kit/describe.ts';
import type { RunOption } from '../agents/runner.ts';
import { type Phrase, Refusal } from '../api/language.ts';
import { isBusy, obstacleTo, type PickleAction } from '../api/model/availability.ts';
import { EMPTY_DRAFT, parseComposer } from '../api/model/draft.ts';
import type { UndoOutcome } from '../api/model/file-restore.ts';
import type {
  Answer,
  ModelChoice,
  Question,
  CardState,
  DraftContent,
  Model,
  PickleSummary,
  SessionDetail,
  SlashCommand,
} from '../api/model/pickle.ts';
import type { Row, Status } from '../api/model/session.ts';
import type { PickleRecord, Segment } from '../store/pickles.ts';
import { resumed } from './queue/queue.ts';
import { Driver } from './run/driver.ts';
import { isWithFolder, problemOf } from './run/problems.ts';
import { QueueEditor, type Submission } from './run/queue-editor.ts';
import { moveToFolder } from './run/relocation.ts';
import { Rewinder } from './run/rewinder.ts';
import { newSegment, segmentsEndingIn, segmentsOfCopy } from './run/switching.ts';
import { leaveForTerminal } from './run/terminal-hand-over.ts';
import type { PickleServices } from './services.ts';
import { PickleModel, refuseIf, type Transaction } from './state/model.ts';
import { modelNamed, type Preferences } from './state/transition.ts';
import {
  isUnfinished,
  isWorking,
  leavesWork,
  type PickleState,
  type Sighting,
  statusOf,
} from './state/state.ts';
import { cardOf, summaryOf } from './state/views.ts';
import { detailOf } from './transcript/detail.ts';
import { pinTo, standingNoteOf } from './transcript/pinned.ts';

/** A piece of work with a place in the dock: what can be asked of it, and the guard on each. Watched, it has no run. */
export class Pickle {
  readonly queue: QueueEditor;
  readonly rewinder: Rewinder;
  private readonly model: PickleModel;
  private readonly driver: Driver;
  private settled: { of: readonly Row[]; rows: Row[] } | undefined;

  constructor(record: PickleRecord, services: PickleServices) {
    this.model = new PickleModel(record, services);
    this.driver = new Driver(this.model);
    this.queue = new QueueEditor(this.model, this.driver);
    this.rewinder = new Rewinder(this.model, this.driver);
    this.model.apply({ type: 'host_started' });
  }

  /** Read only: it changes through this class's methods. */
  get state(): PickleState {
    return this.model.state;
  }

  get record(): PickleRecord {
    return this.state.record;
  }

  get id(): string {
    return this.record.id;
  }

  get segment(): Segment {
    return this.model.segment;
  }

  get status(): Status {
    return statusOf(this.state);
  }

  summary(): PickleSummary {
    return summaryOf(this.state);
  }

  card(): CardState {
    const { draft, annotations, pinned } = this.model;
    const card = cardOf(this.state);
    const compaction =
      card.contextTokens === null &&
      this.state.transcript?.rows.findLast(({ kind }) => kind === 'compaction');
    const contextTokens = compaction ? annotations.estimateAfter(compaction.id) : card.contextTokens;
    return { ...card, contextTokens, pinned, draft: draft.current };
  }

  /** With what is still streaming. */
  rows(): Row[] {
    const { transcript, sending } = this.state;
    return this.model.tail.appendTo(this.writtenRows(), transcript, sending?.id);
  }

  /** The JSON of `pickle show`. */
  detail(): PickleSummary & SessionDetail {
    const summary = this.summary();
    const segments = this.record.segments.map(({ agent, nativeId, file, written }) => ({
      agent,
      nativeId,
      file: written ? file : null,
    }));
    const card = this.card();
    const detail = detailOf(this.writtenRows(), this.state.transcript, card);
    return {
      ...summary,
      ...detail,
      usage: addUsage(detail.usage, this.state.earlier.usage),
      cost: card.cost,
      segments,
    };
  }

  require(action: PickleAction): void {
    this.model.require(action);
  }

  /** Begins to follow a driven Pickle's file, and to deliver. */
  start(): void {
    if (!this.record.driven) this.driver.answers.returnUnheard();
    else if (!this.record.archived) this.driver.load();
  }

  /** Resolves when all that is in the file now is in the state. */
  refresh(): Promise<void> {
    return this.driver.inOrder(() => this.driver.reader.read());
  }

  /** For whatever is decided from the file, which may not have been read yet. */
  async whenLoaded(): Promise<this> {
    if (!this.state.loaded) await this.refresh();
    return this;
  }

  /** For a command that runs with no host: nothing is delivered or watched. */
  async readOnce(): Promise<void> {
    await this.driver.reader.read();
    this.model.apply({ type: 'earlier_work_reviewed' });
  }

  /** Lets go of a watched Pickle's rows, which only an open card needs. */
  releaseRows(): Promise<void> {
    return this.driver.inOrder(async () => {
      if (this.record.driven || !this.state.transcript) return;
      this.model.apply({ type: 'rows_released' });
      this.settled = undefined;
      await this.driver.reader.release();
    });
  }

  /** Refuses unless it is on the disk. */
  configure(preferences: Preferences, within?: Transaction): void {
    this.model.applyDurably({ type: 'configured', preferences }, within);
  }

  /** For bookkeeping, which a full disk must not stop. */
  mark(preferences: Preferences): void {
    this.model.apply({ type: 'configured', preferences });
  }

  /** A line of ours in the conversation, which the agent never sees. */
  note(words: Phrase): void {
    this.model.note('system', words);
  }

  sight(sighting: Partial<Sighting>): void {
    this.model.apply({ type: 'sighted', sighting });
  }

  seeWorkspace(facts: Partial<Pick<PickleState, 'gitBranch' | 'conflicts'>>): void {
    this.model.apply({ type: 'workspace_seen', facts });
  }

  saveDraft(content: DraftContent, seenInserts: number): void {
    this.model.draft.replace(content, seenInserts);
  }

  addToDraft(text: string): void {
    this.model.draft.insert({ text, images: [] });
  }

  /** The transaction in which a sent message leaves the composer. */
  emptyingDraft(seenInserts: number): Transaction {
    return (write) => this.model.draft.replace(EMPTY_DRAFT, seenInserts, write);
  }

  /** A message to a watched Pickle makes it a driven one. Every refusal comes before any change. */
  async send(submission: Submission): Promise<void> {
    const { within, images } = submission;
    const typed = parseComposer(submission.text);
    const wasDriven = this.record.driven;
    this.require('send');
    if (typed.kind === 'tree')
      throw new Refusal('/tree opens the picker in a card. From a terminal, use “pickle rewind”.');
    if (typed.kind === 'message' || typed.kind === 'shell') {
      this.queue.add(submission);
      if (wasDriven) this.driver.moveOn();
      else this.beginDriving();
      return;
    }
    if (images.length > 0) throw new Refusal('That command cannot carry images.');
    if (typed.kind === 'name') {
      this.configure({ title: typed.title.trim() || null }, within);
      return;
    }
    refuseIf(obstacleTo('compact', { ...this.summary(), driven: true }));
    if (!wasDriven && (await this.driver.reader.isOpenElsewhere())) throw runningElsewhere();
    this.driver.supervisor.checkFolder();
    this.drive(within);
    await this.driver.compact(typed.instructions);
  }

  /** Makes a watched Pickle a driven one, with nothing to send yet. */
  drive(within?: Transaction): void {
    const wasDriven = this.record.driven;
    this.model.applyDurably({ type: 'taken_over' }, within);
    if (!wasDriven) this.beginDriving();
  }

  compact(instructions?: string): Promise<void> {
    this.require('compact');
    return this.driver.compact(instructions);
  }

  stop(): Promise<void> {
    this.require('stop');
    return this.driver.interrupt('stopped');
  }

  answer(questionId: string, answer: Answer, within?: Transaction): void {
    this.driver.answer(questionId, answer, within);
  }

  /** Puts the question of an agent in a terminal to the person. Null if it is withdrawn first. */
  ask(question: Question, withdrawn: AbortSignal, alerts = true): Promise<Answer | null> {
    return this.driver.ask(question, withdrawn, alerts);
  }

  /** The catalog saw the session change. */
  readSoon(): void {
    if (!this.record.archived) this.driver.readSoon();
  }

  /** The new agent gets a brief with the next message. To `carryOn`, that message is ours, and the queue follows it. */
  switchTo(
    agent: AgentId,
    { model: modelName, carryOn = false }: { model?: string; carryOn?: boolean },
  ): Promise<void> {
    const { model, driver } = this;
    return this.guarded('switch', async () => {
      await driver.reader.read();
      this.require('switch');
      const { rows, earlier, transcript } = this.state;
      const unfinished = rows.length > earlier.rows.length ? leavesWork(transcript) : earlier.leftWork;
      const isSame = agent === this.segment.agent && this.record.driven;
      const choices = modelName ? { model: modelNamed(modelName) } : {};
      if (!isSame) {
        const segments = await segmentsEndingIn(agent, model);
        await driver.moveToSegments(segments, { ...segments.at(-1)?.leftIn, ...choices });
      } else if (modelName) await this.chooseModel({ provider: '', id: modelName });
      if (!carryOn) return;
      const first = {
        id: randomUUID(),
        text: carryOnMessage(),
        images: [],
        mode: 'followUp' as const,
        paused: null,
        automatic: true,
      };
      const waiting = resumed(this.state.queue, ['failed', 'interrupted']);
      // One may be left over for an agent that did not start.
      const isNeeded = unfinished && !waiting.some(({ text }) => text === first.text);
      model.applyDurably({ type: 'queue_changed', queue: isNeeded ? [first, ...waiting] : waiting });
    });
  }

  /** Goes on in a new session with the same choices. The old one stays on the disk, as a past session. */
  startOver(): Promise<void> {
    return this.guarded('retry', async () => {
      this.require('retry');
      await this.driver.moveToSegments([newSegment(this.segment.agent)], this.record);
    });
  }

  /** Runs the last turn again without repeating its prompt, then whatever its failure held up. */
  retry(): Promise<void> {
    const { driver } = this;
    return this.guarded('retry', async () => {
      this.require('retry');
      if (isUnfinished(this.state)) {
        await (await driver.readyRun()).perform({ name: 'retry' });
        await driver.noteTurnInProgress();
      }
      this.model.apply({ type: 'problem_cleared' });
      const queue = resumed(this.state.queue, ['failed', 'interrupted']);
      this.model.applyDurably({ type: 'queue_changed', queue });
    });
  }

  undoFiles(): Promise<UndoOutcome> {
    return this.driver.inOrder(() => {
      this.require('retry');
      return this.driver.files.undo();
    });
  }

  /** The person knows better than our evidence that nobody else is running the turn. */
  assumeNobodyElse(): Promise<void> {
    return this.driver.inOrder(async () => {
      await this.driver.reader.read();
      this.model.apply({ type: 'other_program_gone' });
    });
  }

  copySegments(cwd: string = this.record.cwd): Promise<Segment[]> {
    return this.model.whileCopying(this.segment.agent, () => segmentsOfCopy(this.model, cwd));
  }

  isPastOf(other: Pickle | undefined): boolean {
    return other !== undefined && this.record.pastOf?.id === other.id;
  }

  mayBeCopying(agent: AgentId): boolean {
    return this.model.copying.includes(agent);
  }

  /** What we know of the conversation beyond its file. */
  copyNotesTo(other: Pickle): void {
    const { services, pinned } = this.model;
    services.store.writeDurably(() => pinTo(services.store, other.segment, pinned));
    other.model.pinnedChanged();
    this.model.annotations.copyEstimatesTo(other.model.annotations);
  }

  /** Our notes go with the conversation that it has left. One may be a reply that is in no file. */
  leaveNotesTo(past: Pickle | undefined): void {
    this.model.annotations.moveTo(past?.model.annotations);
    this.model.announce();
  }

  /** A watched Pickle becomes a driven one. */
  relocate(cwd: string): Promise<void> {
    return this.guarded('relocate', async () => {
      await this.driver.reader.read();
      this.require('relocate');
      if (isWorking(this.state) || this.state.held) throw new Refusal('This Pickle is still running.');
      // As when the folder has been put back.
      if (cwd === this.record.cwd) this.folderChanged();
      else await moveToFolder(cwd, this.model, this.driver, () => this.drive());
    });
  }

  /** For a command that we run in its folder. Meanwhile it is running, and its messages wait. */
  hold<Result>(work: (stopped: AbortSignal) => Promise<Result>): Promise<Result> {
    return this.driver.hold(work);
  }

  /** Its folder was removed, made again or set up, which a run that has started does not notice. */
  folderChanged(): void {
    this.model.apply({ type: 'folder_changed' });
    this.driver.supervisor.outdated = true;
    this.driver.moveOn();
  }

  /** For a session whose file the person has moved. */
  pointTo(file: string): void {
    this.model.applyDurably({ type: 'session_changed', segment: { file } });
  }

  /** Input is refused from this call on; a running turn has stopped when it resolves. */
  async archive(): Promise<void> {
    this.require('archive');
    this.configure({ archived: true, unread: false, resumeAt: null });
    if (!this.record.driven) return;
    await this.driver.interrupt('stopped', async () => {
      this.model.apply({ type: 'other_program_gone' });
      await this.driver.rest();
    });
  }

  async restore(): Promise<void> {
    this.require('restore');
    // A watched one would otherwise leave again at once.
    this.configure({ archived: false, pastOf: null, kept: !this.record.driven });
    this.start();
    if (this.record.driven) await this.refresh();
  }

  /** Starts the run ahead of need. Most failures can wait until there is a message to send. */
  async warm({ isNeeded = false } = {}): Promise<void> {
    const { model, driver } = this;
    if (this.record.archived || !this.record.driven) return;
    await driver.inOrder(async () => {
      if (driver.supervisor.leftForTerminal && !isNeeded) return;
      try {
        await driver.readyRun();
        driver.files.warm();
        if (isWithFolder(this.record.problem)) model.apply({ type: 'problem_cleared' });
        if (!this.record.model && model.runner.bundled) model.services.onLoginMissing();
      } catch (error) {
        const problem = problemOf(error, model);
        if (isWithFolder(problem)) model.apply({ type: 'folder_problem', problem });
      }
    });
  }

  leaveForTerminal(): Promise<void> {
    return leaveForTerminal(this.model, this.driver);
  }

  models(): Promise<Model[]> {
    return this.guarded('configure', async () => (await this.driver.readyRun()).models());
  }

  async slashCommands(): Promise<SlashCommand[]> {
    const { supervisor } = this.driver;
    if (!supervisor.run) await this.warm({ isNeeded: true });
    return this.driver.inOrder(() => [...supervisor.slashCommands]);
  }

  setOption(option: RunOption): Promise<void> {
    return this.guarded('configure', async () => {
      if (option.name === 'model') return this.chooseModel(option.value);
      const run = await this.driver.readyRun();
      await run.setOption(option);
      await this.driver.supervisor.catchUp(run);
    });
  }

  async trust(trusted: boolean): Promise<void> {
    // An agent that cannot leave the folder's code out has not started.
    const isHeldUp = this.record.problem?.kind === 'untrusted';
    await this.guarded('configure', async () => {
      if (!isHeldUp) await (await this.driver.readyRun()).perform({ name: 'trust', trusted });
      this.configure({ trusted, trustedAt: Date.now() });
      if (isHeldUp && trusted) this.model.applyDurably({ type: 'folder_trusted' });
      this.model.apply({ type: 'trust_decided' });
      this.driver.supervisor.outdated ||= trusted;
    });
    if (isHeldUp && trusted) this.warm().catch(console.error);
  }

  /** The run hears of it at once, since it may compact at any moment. */
  pinnedChanged(): Promise<void> {
    const { model, driver } = this;
    model.pinnedChanged();
    return driver.inOrder(() =>
      driver.supervisor.run?.setOption({ name: 'standingNote', value: standingNoteOf(model.pinned) }),
    );
  }

  /** An agent reads its logins when it starts. */
  loginChanged(): void {
    if (this.record.problem?.kind === 'no-model') this.model.apply({ type: 'problem_cleared' });
    this.driver.supervisor.outdated = true;
    this.driver.moveOn();
  }

  close(): Promise<void> {
    return this.driver.close();
  }

  private guarded<Result>(action: PickleAction, task: () => Promise<Result>): Promise<Result> {
    this.require(action);
    return this.driver.inOrder(task);
  }

  /** Only `inOrder`. A model that keeps the run from starting can be replaced too. */
  private async chooseModel(choice: ModelChoice): Promise<void> {
    const { model, driver } = this;
    if (this.record.model?.contextWindow === 0 && !driver.supervisor.run)
      model.apply({ type: 'model_named', model: choice });
    const run = await driver.readyRun();
    await run.setOption({ name: 'model', value: choice });
    await driver.supervisor.catchUp(run);
  }

  private beginDriving(): void {
    this.driver.load();
    // The catalog saw its process go, which a fresh look at the file cannot.
    if (this.state.sighting.session?.status === 'interrupted') this.assumeNobodyElse().catch(console.error);
  }

  /** Without what is still streaming. Once nobody runs the session, an action without a result never gets one. */
  private writtenRows(): Row[] {
    const { rows, activity, elsewhere, record } = this.state;
    const isRunning = record.driven ? activity.turn !== 'none' || elsewhere : isBusy(this.status);
    if (!isRunning && this.settled?.of !== rows) this.settled = { of: rows, rows: settleActions(rows) };
    return this.model.annotations.over(isRunning ? rows : (this.settled?.rows ?? rows));
  }
}
