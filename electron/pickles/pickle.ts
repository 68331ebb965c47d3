import type { RpcCommand } from '@earendil-works/pi-coding-agent';
import { isBusy } from '../api/model/availability.ts';
import { beginsWith, parseComposer } from '../api/model/draft.ts';
import type { RestoreOutcome, RestorePreview, UndoOutcome } from '../api/model/file-restore.ts';
import { Refusal } from '../api/language.ts';
import type { Model, SlashCommand } from '../api/model/pickle.ts';
import type { UserRow } from '../api/model/session.ts';
import type { PickleRecord } from '../store/pickles.ts';
import type { Docked } from './docked.ts';
import { Driver } from './driver.ts';
import { earlierBranches, leafBeforeRewinds, promptNamed, promptsOf } from './history.ts';
import { Inbox, type Submission } from './inbox.ts';
import { FolderGone, problemOf } from './problems.ts';
import { afterRestart, headOf, resumed } from './queue.ts';
import { copySession } from './session-file.ts';
import { PickleState } from './state.ts';
import type { Surroundings } from './surroundings.ts';

type ModelCommand = Extract<RpcCommand, { type: 'set_model' | 'set_thinking_level' }>;

/** One driven Pickle: what can be asked of it, and the guard on each. */
export class Pickle {
  readonly state: PickleState;
  readonly inbox: Inbox;
  private readonly driver: Driver;

  constructor(record: PickleRecord, around: Surroundings, watched?: Docked) {
    this.state = new PickleState(record, around, watched);
    this.driver = new Driver(this.state);
    this.inbox = new Inbox(this.state, this.driver);
    if (headOf(this.state.queue)) this.state.rememberQueue(afterRestart(this.state.queue));
    if (!record.archived) this.driver.load();
  }

  /** Resolves when all that is in the file now is in the state. */
  refresh(): Promise<void> {
    return this.driver.run(() => this.driver.absorb());
  }

  async send(submission: Submission): Promise<void> {
    this.state.require('send');
    const typed = parseComposer(submission.text);
    if (typed.kind === 'message' || typed.kind === 'shell') {
      this.inbox.submit(submission);
      return;
    }
    if (typed.kind === 'tree')
      throw new Refusal('/tree opens the picker in a card. From a terminal, use “pickle rewind”.');
    if (submission.images.length) throw new Refusal('That command cannot carry images.');
    if (typed.kind === 'name') this.state.commit({ title: typed.title.trim() || null });
    const begun = typed.kind === 'compact' ? this.compact(typed.instructions) : undefined;
    submission.within?.(() => undefined);
    await begun;
  }

  compact(instructions?: string): Promise<void> {
    this.state.require('compact');
    return this.driver.compact(instructions);
  }

  stop(): Promise<void> {
    this.state.require('stop');
    return this.driver.interrupt('stopped');
  }

  answer(questionId: string, value: string | boolean | null): void {
    this.driver.answer(questionId, value);
  }

  /** Runs the last turn again without repeating its prompt, then whatever its failure held up. */
  retry(): Promise<void> {
    const { state, driver } = this;
    this.state.require('retry');
    return driver.run(async () => {
      this.state.require('retry');
      if (state.unfinished) {
        await (await driver.readyPi()).perform({ op: 'retry' });
        await driver.awaitRun();
      }
      state.remember({ problem: null });
      state.commitQueue(resumed(state.queue, ['failed', 'interrupted']));
    });
  }

  async rewind(messageId: string, withFiles: boolean): Promise<RestoreOutcome | undefined> {
    const { state, driver } = this;
    state.require('rewind');
    const prompts = promptsOf(state.file.log);
    const prompt = promptNamed(state.file.log, messageId);
    const restoreFiles = withFiles ? await driver.files.prepare(prompt.id) : undefined;
    let restored: RestoreOutcome | undefined;
    await driver.interrupt('rewound', async () => {
      if (restoreFiles && driver.files.remakeFolder()) driver.supervisor.stale = true;
      const pi = await driver.readyPi();
      // Pi gives new ids to the entries of a version 1 file when it opens one.
      const target = state.file.log.entries.has(prompt.id)
        ? prompt
        : promptsOf(state.file.log)[prompts.indexOf(prompt)];
      await pi.perform({ op: 'rewind', target: (target ?? prompt).id });
      this.putInComposer(prompt);
      await this.afterMove();
      restored = await restoreFiles?.();
    });
    return restored;
  }

  previewFiles(messageId: string): Promise<RestorePreview | null> {
    return this.driver.files.preview(promptNamed(this.state.file.log, messageId).id);
  }

  undoFiles(): Promise<UndoOutcome> {
    return this.driver.run(() => {
      this.state.require('retry');
      return this.driver.files.undo();
    });
  }

  switchBranch(branchId: string): Promise<void> {
    this.state.require('rewind');
    if (!earlierBranches(this.state.file.log).some(({ id }) => id === branchId)) {
      throw new Refusal('“{{id}}” is not an earlier branch of this conversation.', { id: branchId });
    }
    return this.driver.interrupt('rewound', () => this.moveTo(branchId));
  }

  sync(): Promise<void> {
    const { state, driver } = this;
    this.state.require('sync');
    return driver.run(async () => {
      state.file.forget();
      await driver.absorb();
      const left = leafBeforeRewinds(state.file.log);
      if (left !== null && !isBusy(state.status)) await this.moveTo(left);
    });
  }

  /** The person knows better than our evidence that nobody else is running the turn. */
  takeOver(): Promise<void> {
    return this.driver.run(async () => {
      await this.driver.absorb();
      if (this.state.elsewhere) this.state.conclude('interrupted');
      await this.driver.absorb();
    });
  }

  /** A session's folder is fixed in its file, so the conversation goes on in a copy. */
  relocate(cwd: string): Promise<void> {
    const { state, driver } = this;
    this.state.require('configure');
    return driver.run(async () => {
      if (state.working) throw new Refusal('This Pickle is still running.');
      await driver.rest();
      const { file } = state.summary();
      const moved = file === null ? { file } : { ...(await copySession(file, cwd)), ownsFile: true };
      state.commit({ ...moved, cwd, problem: null, verdict: null });
      await driver.absorb();
    });
  }

  /** Stops whatever runs and lets go of Pi and the file. */
  retire(): Promise<void> {
    const { state, driver } = this;
    return driver.interrupt('stopped', async () => {
      state.elsewhere = false;
      await driver.rest();
    });
  }

  revive(): Promise<void> {
    this.driver.load();
    return this.refresh();
  }

  /** Most failures can wait until there is a message to send. */
  async warm(): Promise<void> {
    const { state, driver } = this;
    if (state.record.archived) return;
    await driver.run(async () => {
      try {
        await driver.readyPi();
        if (state.record.problem?.kind === 'folder-gone') state.remember({ problem: null });
        if (!state.record.model) state.around.loginMissing();
      } catch (error) {
        if (error instanceof FolderGone) state.remember({ problem: problemOf(error) });
      }
    });
  }

  async models(): Promise<Model[]> {
    this.state.require('configure');
    return this.driver.run(async () => (await this.driver.readyPi()).models());
  }

  async slashCommands(): Promise<SlashCommand[]> {
    if (!this.driver.supervisor.current) await this.warm();
    return this.driver.run(() => this.driver.supervisor.commands);
  }

  choose(command: ModelCommand): Promise<void> {
    this.state.require('configure');
    return this.driver.run(async () => {
      const pi = await this.driver.readyPi();
      await pi.process.request(command);
      await this.driver.supervisor.catchUp(pi);
    });
  }

  trust(trusted: boolean): Promise<void> {
    this.state.require('configure');
    return this.driver.run(async () => {
      await (await this.driver.readyPi()).perform({ op: 'trust', trusted });
      this.state.happen({ type: 'trust_decided' });
      this.driver.supervisor.stale ||= trusted;
    });
  }

  /** Pi reads its logins when it starts. */
  loginChanged(): void {
    if (this.state.record.problem?.kind === 'no-model') this.state.remember({ problem: null });
    this.driver.supervisor.stale = true;
    this.driver.moveOn();
  }

  close(): Promise<void> {
    return this.driver.close();
  }

  private putInComposer({ text, images = [] }: UserRow): void {
    const { drafts } = this.state.around.store;
    this.state.draft.insert({ text, images: images.map((image) => drafts.addImage(image)) });
  }

  private async moveTo(entryId: string): Promise<void> {
    const pi = await this.driver.readyPi();
    const shown = new Set(promptsOf(this.state.file.log));
    await pi.perform({ op: 'switch', target: entryId });
    // Pi stops before a tip that is a prompt nobody answered.
    const [tip] = this.state.file.log.entries.get(entryId)?.rows ?? [];
    if (tip?.kind === 'user') this.putInComposer(tip);
    await this.afterMove();
    for (const prompt of promptsOf(this.state.file.log))
      if (!shown.has(prompt)) this.takeOutOfComposer(prompt);
  }

  /** A prompt that is back in the conversation, if it is still as its rewind left it. */
  private takeOutOfComposer({ text, images = [] }: UserRow): void {
    const { draft, around } = this.state;
    const ids = draft.current.images.slice(0, images.length);
    const same = ids.filter((id, index) => around.store.drafts.image(id).data === images[index]?.data);
    if (beginsWith(draft.current, text)) draft.insert({ text, images: same, withdrawn: true });
  }

  private async afterMove(): Promise<void> {
    this.state.remember({ verdict: null, problem: null });
    await this.driver.absorb();
    // An earlier success is not news.
    this.state.remember({ reported: this.state.turnEntry });
  }
}
