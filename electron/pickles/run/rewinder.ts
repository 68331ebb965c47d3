import type { RestoreOutcome, RestorePreview } from '../../api/model/file-restore.ts';
import { isAnswerRow } from '../../agents/kit/answers.ts';
import { runningElsewhere } from '../../agents/kit/run/refusals.ts';
import { capabilitiesIn } from '../../agents/registry.ts';
import { AGENT_NAMES } from '../../api/model/agents.ts';
import { Refusal } from '../../api/language.ts';
import { isBusy } from '../../api/model/availability.ts';
import { beginsWith } from '../../api/model/draft.ts';
import type { RewindPoint } from '../../api/model/pickle.ts';
import type { EarlierBranch, UserRow } from '../../api/model/session.ts';
import type { Segment } from '../../store/pickles.ts';
import { addressOf, isSameSession, segmentIndexOf } from '../../store/segments.ts';
import type { PickleModel } from '../state/model.ts';
import { statusOf } from '../state/state.ts';
import type { Driver } from './driver.ts';
import { noteCopyOf, segmentsOnBranch, segmentsUpTo, sessionsAfter } from './switching.ts';

/** Moves a conversation back to an earlier message, or over to a branch that it left. */
export class Rewinder {
  constructor(
    private readonly model: PickleModel,
    private readonly driver: Driver,
  ) {}

  private get prompts(): UserRow[] {
    return this.model.state.rows.filter((row) => row.kind === 'user');
  }

  async history(): Promise<{ points: RewindPoint[]; branches: EarlierBranch[] }> {
    if (this.model.state.record.segments.length === 1) this.model.require('sync');
    const points = this.prompts
      .filter((row) => !isAnswerRow(row))
      .map(({ id, text, at }) => ({ id, text, at }));
    return { points, branches: await this.branches() };
  }

  async rewind(messageId: string, withFiles: boolean): Promise<RestoreOutcome | undefined> {
    const { driver } = this;
    this.model.require('rewind');
    const prompt = this.promptNamed(messageId);
    const place = this.prompts.indexOf(prompt);
    const { segments } = this.model.state.record;
    const index = segmentIndexOf(this.model.state.rows, prompt.id);
    const { agent, nativeId } = segments[index] ?? this.model.segment;
    if (!capabilitiesIn({ agent, nativeId })?.rewind)
      throw new Refusal('{{agent}} does not offer that to other programs.', { agent: AGENT_NAMES[agent] });
    const restoreFiles = withFiles ? await driver.files.prepare(prompt.id) : undefined;
    let restored: RestoreOutcome | undefined;
    const goBack = async (): Promise<void> => {
      if (restoreFiles && driver.files.remakeFolder()) driver.supervisor.outdated = true;
      const goesBack = index < segments.length - 1;
      const before = this.model.state.record;
      let rewound: Segment;
      try {
        if (goesBack)
          await driver.moveToSegments(await segmentsUpTo(index, this.model), segments[index]?.leftIn);
        const left = segments[index];
        if (left && !left.borrowed && !isSameSession(left, this.model.segment)) noteCopyOf(left, this.model);
        const run = await driver.readyRun();
        rewound = this.model.segment;
        // An agent may give new ids to the entries of an old file when it opens one.
        const target = this.prompts.find(({ id }) => id === prompt.id) ?? this.prompts[place] ?? prompt;
        await run.perform({ name: 'rewind', messageId: target.id, keep: (copy) => this.keep(copy) });
      } catch (error) {
        if (goesBack) await driver.moveToSegments(before.segments, before);
        throw error;
      }
      this.putInComposer(prompt);
      for (const dropped of sessionsAfter(index, before))
        await this.model.services.archiveCopy(before.id, dropped);
      await this.afterMove();
      if (rewound.nativeId !== this.model.segment.nativeId) await this.leaveBehind(rewound);
      restored = await restoreFiles?.();
    };
    await driver.interrupt('rewound', () => this.model.whileCopying(agent, goBack));
    return restored;
  }

  previewFiles(messageId: string): Promise<RestorePreview | null> {
    return this.driver.files.preview(this.promptNamed(messageId).id);
  }

  async switchBranch(branchId: string): Promise<void> {
    this.model.require('rewind');
    await this.branchNamed(branchId);
    return this.driver.interrupt('rewound', async () => {
      // Another switch may have come first.
      const branch = await this.branchNamed(branchId);
      await this.moveTo(branchId);
      // An agent stops before a last prompt that nobody answered.
      if (branch.text !== (this.prompts.at(-1)?.text ?? '')) this.putInComposer(branch);
    });
  }

  /** Reads the file afresh, and brings back the branch of a rewind that nothing has been sent since. */
  sync(): Promise<void> {
    const { model, driver } = this;
    model.require('sync');
    return driver.inOrder(async () => {
      await driver.reader.read(true);
      const left = model.state.transcript?.driving?.rewoundFrom;
      if (left && !isBusy(statusOf(model.state))) await this.moveTo(left);
    });
  }

  private async branches(): Promise<EarlierBranch[]> {
    const { state, segment, runner, services } = this.model;
    const { transcript, record, rows, earlier } = state;
    if (!transcript) return [];
    const found = await runner.earlierBranches?.(addressOf(segment, record.cwd), rows, services.places);
    // One from before the Pickle came back to this session has no place for the other agents' turns.
    const cameBackAt = (segment.after && earlier.rows.findLast(({ at }) => at !== null)?.at) ?? 0;
    return (found ?? transcript.driving?.branches ?? []).filter(({ at }) => (at ?? 0) >= cameBackAt);
  }

  private async branchNamed(id: string): Promise<EarlierBranch> {
    const branch = (await this.branches()).find((one) => one.id === id);
    if (!branch) throw new Refusal('“{{id}}” is not an earlier branch of this conversation.', { id });
    return branch;
  }

  /** By its id, or a unique prefix of it. */
  private promptNamed(id: string): UserRow {
    const prompts = this.prompts.filter((prompt) => prompt.id.startsWith(id));
    const named = prompts.length === 1 ? prompts[0] : prompts.find((prompt) => prompt.id === id);
    if (!named) throw new Refusal('“{{id}}” does not name one message of this conversation.', { id });
    return named;
  }

  private keep(copy: Pick<Segment, 'nativeId' | 'file'>): Promise<void> {
    const { services, state, segment, runner } = this.model;
    const kept = { agent: segment.agent, ...copy, written: true, ownsFile: runner.sessionIsFile };
    return services.archiveCopy(state.record.id, kept);
  }

  /** The rewind went on in a copy that we made. Its source would otherwise pass for a session of nobody's. */
  private leaveBehind(source: Segment): Promise<void> {
    const { model } = this;
    model.applyDurably({ type: 'session_changed', segment: { ownsFile: model.runner.sessionIsFile } });
    noteCopyOf(source, model);
    return this.archive(source);
  }

  private archive(whole: Segment): Promise<void> {
    return this.model.services.archiveCopy(this.model.state.record.id, { ...whole, after: undefined });
  }

  private async moveTo(branchId: string): Promise<void> {
    const { model, driver } = this;
    const shown = new Set(this.prompts.map(({ id }) => id));
    if (model.runner.copyBranch)
      await model.whileCopying(model.segment.agent, () => this.goOnInCopy(branchId));
    else await (await driver.readyRun()).perform({ name: 'switchBranch', branchId });
    await this.afterMove();
    for (const prompt of this.prompts) if (!shown.has(prompt.id)) this.takeOutOfComposer(prompt);
  }

  private async goOnInCopy(branchId: string): Promise<void> {
    const { model, driver } = this;
    if (await driver.reader.isOpenElsewhere()) throw runningElsewhere();
    const segments = await segmentsOnBranch(branchId, model);
    await driver.rest();
    // First, so that a crash leaves no turns that belong to no Pickle.
    const source = model.segment;
    await this.archive(source);
    await driver.moveToSegments(segments, model.state.record);
    noteCopyOf(source, model);
  }

  private async afterMove(): Promise<void> {
    const { supervisor, reader } = this.driver;
    // Some agents go on in another file.
    if (supervisor.run) await supervisor.catchUp(supervisor.run);
    await reader.read();
    this.model.apply({ type: 'branch_moved' });
  }

  private putInComposer({ text, images = [] }: Pick<UserRow, 'text' | 'images'>): void {
    const { drafts } = this.model.services.store;
    this.model.draft.insert({ text, images: images.map((image) => drafts.addImage(image)) });
  }

  /** A prompt that is back in the conversation, if it is still as its rewind left it. */
  private takeOutOfComposer({ text, images = [] }: UserRow): void {
    const { draft, services } = this.model;
    const ids = draft.current.images.slice(0, images.length);
    const same = ids.filter((id, index) => services.store.drafts.image(id).data === images[index]?.data);
    if (beginsWith(draft.current, text)) draft.insert({ text, images: same, withdrawn: true });
  }
}
