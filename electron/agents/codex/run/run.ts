import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { causeOf, Refusal, t } from '../../../api/language.ts';
import type { Answer, Model, Question, SlashCommand } from '../../../api/model/pickle.ts';
import type { Transcript } from '../../../api/model/session.ts';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { carryOnMessage } from '../../kit/preface.ts';
import {
  type Disposition,
  type Operation,
  type Prompt,
  type Run,
  type RunOption,
  type RunRequest,
  type RunStatus,
  UnfitMessage,
} from '../../runner.ts';
import { ACCEPTS_PLAN, CLIENT_ID_PREFIX } from '../marks.ts';
import { EventTranslator } from './events.ts';
import { Requests, tellModel } from './requests.ts';
import { type Message, OwnServer } from './server.ts';
import { Settings } from './settings.ts';
import { Steering } from './steering.ts';
import { Subagents } from './subagents.ts';
import {
  listAll,
  openThread,
  revertTo,
  type Thread,
  threadIn,
  trustFolders,
  undecidedFolders,
} from './thread.ts';

export const NO_LOGIN = 'Codex has no login';

/** Codex runs a compaction and a shell command as turns too. To a Pickle they are none. */
interface Turn {
  purpose: 'conversation' | 'compaction' | 'shell';
  /** Undefined if it was refused. */
  id: PromiseWithResolvers<string | undefined>;
  ended: PromiseWithResolvers<void>;
  plan?: string;
}

function newTurn(purpose: Turn['purpose']): Turn {
  return { purpose, id: Promise.withResolvers(), ended: Promise.withResolvers() };
}

/** One app server with one thread. It writes each record before it announces it, and locks out other writers. */
export class CodexRun implements Run {
  readonly ready: Promise<void>;
  slashCommands: SlashCommand[] = [];
  private readonly server: OwnServer;
  private readonly requests: Requests;
  private readonly subagents: Subagents;
  private readonly translator: EventTranslator;
  private readonly steering = new Steering((prompt) => this.steer(prompt));
  private readonly answers = new Map<string, (answer: Answer) => void>();
  /** The items, of any thread, whose commands still run. One can go on after its turn. */
  private readonly commands = new Set<unknown>();
  private thread: Thread = { nativeId: '', file: '' };
  /** Of each rollout, when we first saw it. */
  private readonly inodes = new Map<string, number>();
  private settings!: Settings;
  private skills: JsonObject[] = [];
  private turn: Turn | undefined;
  /** A plan ends Codex's turn. The Pickle's stays open until the person has spoken, so that its queue waits. */
  private planning: AbortController | undefined;
  private note: string;
  private noteSent = '';

  constructor(private readonly request: RunRequest) {
    const { cwd, places, onEvent } = request;
    this.note = request.standingNote;
    this.translator = new EventTranslator(cwd);
    this.server = new OwnServer(cwd, places.env, (message) => this.receive(message));
    this.requests = new Requests(this.server, {
      cwd,
      ask: (question, gone, callId) => this.ask(question, gone, callId),
    });
    this.subagents = new Subagents(this.server);
    void this.server.child.exited.then((exit) => onEvent({ type: 'exit', exit }));
    this.ready = this.open();
  }

  get pid(): number | null {
    return this.server.child.pid;
  }

  worksInBackground(): Promise<boolean> {
    return Promise.resolve(this.subagents.areAtWork || this.commands.size > 0);
  }

  status(): Promise<RunStatus> {
    return Promise.resolve({
      isInTurn: this.turn?.purpose === 'conversation' || this.planning !== undefined,
      session: this.thread.file ? this.thread : null,
      ...this.settings.status(),
    });
  }

  /** It keeps its rollout open, so once a sync tool has put a copy in its place, all that it writes is lost. */
  knows(): Promise<boolean> {
    const { file } = this.thread;
    const inode = statSync(file, { throwIfNoEntry: false })?.ino;
    if (inode !== undefined && !this.inodes.has(file)) this.inodes.set(file, inode);
    return Promise.resolve(inode === this.inodes.get(file));
  }

  hasWritten(replyId: string, { rows, driving }: Transcript): boolean {
    return driving?.replyIds?.includes(replyId) || rows.findLast(({ id }) => id === replyId) !== undefined;
  }

  isCommand(): boolean {
    return false;
  }

  async prepare({ shell }: Prompt): Promise<boolean> {
    if (shell?.hidden)
      throw new UnfitMessage(
        'Codex shows every shell command to the model. Use one “!”, or run it in a terminal.',
      );
    await this.sideTurnOver();
    return true;
  }

  async prompt(prompt: Prompt): Promise<Disposition> {
    if (prompt.shell) {
      this.translator.shellId = prompt.id;
      const turn = await this.begin('shell', 'thread/shellCommand', { command: prompt.shell.command });
      await this.unlessGone(turn.ended.promise);
      return 'ran';
    }
    if (this.turn) {
      this.steering.hold(prompt);
      return 'queued';
    }
    this.stopPlanning();
    await this.begin('conversation', 'turn/start', this.inputOf(prompt));
    return 'started';
  }

  recall(): Promise<boolean> {
    return Promise.resolve(this.steering.recall());
  }

  async cancel(): Promise<void> {
    const { turn } = this;
    this.steering.recall();
    if (this.stopPlanning() && !turn) this.request.onEvent({ type: 'turn_ended', aborted: true });
    if (turn) {
      const turnId = await this.unlessGone(turn.id.promise);
      // Refused when the turn has just ended.
      if (this.turn === turn) this.call('turn/interrupt', { turnId }).catch(() => undefined);
      await this.unlessGone(turn.ended.promise);
    }
    await this.unlessGone(this.subagents.stop());
    // An interrupt leaves the command running.
    await this.call('thread/backgroundTerminals/clean');
    this.commands.clear();
  }

  answer({ id }: Question, answer: Answer): void {
    this.answers.get(id)?.(answer);
  }

  models(): Promise<Model[]> {
    return Promise.resolve(this.settings.models());
  }

  async setOption({ name, value }: RunOption): Promise<void> {
    if (name === 'standingNote') this.note = value;
    else if (name === 'model') await this.settings.setModel(value);
    else if (name === 'mode') await this.settings.setMode(value);
    else await this.settings.setEffort(value);
  }

  async perform(operation: Operation): Promise<void> {
    const { server, request } = this;
    if (operation.name !== 'trust') await this.sideTurnOver();
    switch (operation.name) {
      case 'compact':
        return this.compact(operation.instructions);
      case 'rewind':
        this.thread = await revertTo(server, this.thread.nativeId, operation.messageId);
        return;
      case 'retry':
        return this.say(carryOnMessage());
      case 'trust':
        if (operation.trusted) await trustFolders(server, await undecidedFolders(server, request.cwd));
        return;
      case 'switchBranch':
        throw new Refusal('{{agent}} does not offer that to other programs.', { agent: 'Codex' });
    }
  }

  close(): Promise<void> {
    return this.server.child.close();
  }

  private async open(): Promise<void> {
    const { server, request } = this;
    const { cwd } = request;
    await server.greet();
    const { account, requiresOpenaiAuth } = await server.call('account/read', {});
    if (requiresOpenaiAuth && !account) throw new Error(NO_LOGIN);
    const [opened, models, profiles, undecided] = await Promise.all([
      openThread(server, request).then((answer) => ((this.thread = threadIn(answer)), answer)),
      listAll(server, 'model/list', { includeHidden: true }),
      listAll(server, 'permissionProfile/list', { cwd }),
      undecidedFolders(server, cwd),
      this.listSkills(),
    ]);
    this.settings = new Settings(opened, { models, profiles }, server, this.thread.nativeId);
    await this.settings.restore(request);
    if (undecided.length > 0 && request.trusted === null) request.onEvent({ type: 'asks_trust' });
  }

  private async listSkills(): Promise<void> {
    const { data } = await this.server.call('skills/list', { cwds: [this.request.cwd] });
    this.skills = asObjects(asObjects(data)[0]?.skills).filter(({ enabled }) => enabled);
    this.slashCommands = this.skills.map(({ name, description }) => ({
      name: String(name),
      description: asString(description) ?? '',
    }));
  }

  private call(method: string, params: object = {}): Promise<JsonObject> {
    return this.server.call(method, { threadId: this.thread.nativeId, ...params });
  }

  private unlessGone<Result>(awaited: Promise<Result>): Promise<Result> {
    return Promise.race([awaited, this.server.child.exited.then((exit) => Promise.reject(exit))]);
  }

  /** A command's or a compaction's result is in the file before its turn ends. That end must not pass for the next turn's. */
  private async sideTurnOver(): Promise<void> {
    if (this.turn && this.turn.purpose !== 'conversation') await this.unlessGone(this.turn.ended.promise);
  }

  private async begin(purpose: Turn['purpose'], method: string, params: object = {}): Promise<Turn> {
    const turn = (this.turn = newTurn(purpose));
    try {
      await this.call(method, params);
    } catch (error) {
      this.finish(turn);
      throw error;
    }
    return turn;
  }

  private finish(turn: Turn): void {
    if (this.turn === turn) this.turn = undefined;
    turn.id.resolve(undefined);
    turn.ended.resolve();
  }

  private inputOf({ id, text, images }: Pick<Prompt, 'id' | 'text' | 'images'>): object {
    const [word] = text.split(/\s/, 1);
    const skill = this.skills.find(({ name }) => word === `/${String(name)}`);
    this.noteSent = this.note;
    return {
      clientUserMessageId: CLIENT_ID_PREFIX + id,
      input: [
        ...(text ? [{ type: 'text', text }] : []),
        ...images.map(({ mimeType, data }) => ({ type: 'image', url: `data:${mimeType};base64,${data}` })),
        ...(skill ? [{ type: 'skill', name: skill.name, path: skill.path }] : []),
      ],
      // Codex tells the model when this changes, and carries it over each compaction.
      additionalContext: this.note ? { pinned: { kind: 'application', value: this.note } } : {},
    };
  }

  /** A message that is in no queue. */
  private async say(text: string): Promise<void> {
    await this.begin('conversation', 'turn/start', this.inputOf({ id: randomUUID(), text, images: [] }));
  }

  private async steer(prompt: Prompt): Promise<unknown> {
    return this.call('turn/steer', { ...this.inputOf(prompt), expectedTurnId: await this.turn?.id.promise });
  }

  private async compact(instructions: string | undefined): Promise<void> {
    // The call takes none, but the model that writes the summary reads the whole thread.
    if (instructions?.trim()) {
      const words = `If you are asked to summarize this conversation next, follow this: ${instructions}`;
      await tellModel(this.server, this.thread.nativeId, 'developer', words);
    }
    const turn = await this.begin('compaction', 'thread/compact/start');
    await this.unlessGone(turn.ended.promise);
  }

  private ask(question: Question, withdrawn: AbortSignal, callId?: string): Promise<Answer | null> {
    const { promise, resolve } = Promise.withResolvers<Answer | null>();
    this.answers.set(question.id, resolve);
    withdrawn.addEventListener('abort', () => {
      this.request.onEvent({ type: 'question_closed', id: question.id });
      resolve(null);
    });
    this.request.onEvent({ type: 'question', question });
    if (callId) this.request.onEvent({ type: 'tool_waiting', callId, questionId: question.id });
    return promise.finally(() => this.answers.delete(question.id));
  }

  /** Returns whether a plan was waiting. */
  private stopPlanning(): boolean {
    const { planning } = this;
    this.planning = undefined;
    planning?.abort();
    return planning !== undefined;
  }

  private async offerPlan(message: string): Promise<void> {
    const { signal } = (this.planning = new AbortController());
    const question = { id: randomUUID(), kind: 'plan' as const, title: t('Carry out this plan?'), message };
    const answer = await this.ask(question, signal);
    const words = answer?.value === true ? ACCEPTS_PLAN : answer?.reason?.trim();
    try {
      if (answer?.value === true) await this.settings.leavePlanning();
      if (signal.aborted) return;
      this.planning = undefined;
      if (words) await this.say(words);
      else this.request.onEvent({ type: 'turn_ended', aborted: answer?.value === null });
    } catch (error) {
      this.planning = undefined;
      this.request.onEvent({ type: 'turn_ended', aborted: false, error: causeOf(error) });
    }
  }

  private receive(message: Message): void {
    const { id, method, params } = message;
    const item = asObject(params.item);
    this.requests.take(message);
    if (method === 'skills/changed') this.listSkills().catch(() => undefined);
    if (id !== undefined || params.threadId === undefined) return;
    if (method === 'item/started' && item.type === 'commandExecution') this.commands.add(item.id);
    else if (method === 'item/completed') this.commands.delete(item.id);
    // Subagents' threads are announced here too. Their words are their own, but a rewind takes back their edits.
    const isOurs = params.threadId === this.thread.nativeId;
    const events = isOurs
      ? this.translator.translate(message, this.turn?.purpose === 'compaction')
      : this.translator.toolEvents(message);
    for (const event of events) this.request.onEvent(event);
    if (!isOurs) {
      this.subagents.take(message);
      return;
    }
    if (method === 'turn/started') this.turnStarted(asObject(params.turn));
    if (!this.turn) return;
    if (this.turn.purpose === 'conversation') this.steering.take(message);
    if (method === 'turn/completed') this.turnEnded(this.turn, asObject(params.turn));
    else if (method === 'item/completed' && item.type === 'plan')
      this.turn.plan = asString(item.text)?.trim();
    else if (method === 'item/started' && item.type === 'contextCompaction')
      this.compactionStarted(this.turn);
    else if (method === 'thread/tokenUsage/updated')
      this.settings.contextWindow = asNumber(asObject(params.tokenUsage).modelContextWindow) ?? 0;
  }

  private turnStarted({ id }: JsonObject): void {
    // Codex begins turns of its own, as towards a goal.
    this.turn ??= newTurn('conversation');
    this.turn.id.resolve(asString(id));
    this.subagents.allow();
    this.stopPlanning();
    if (this.turn.purpose === 'conversation') this.request.onEvent({ type: 'turn_started' });
  }

  /** What was pinned since the last message would otherwise wait for the next. Codex adds it after the summary. */
  private compactionStarted({ purpose }: Turn): void {
    if (purpose !== 'conversation' || !this.note || this.note === this.noteSent) return;
    tellModel(this.server, this.thread.nativeId, 'developer', this.note).catch(console.error);
  }

  private turnEnded(turn: Turn, { status, error }: JsonObject): void {
    const { onEvent } = this.request;
    this.finish(turn);
    if (turn.purpose !== 'conversation') onEvent({ type: 'wrote' });
    else if (turn.plan && status === 'completed' && !this.steering.isWaiting) void this.offerPlan(turn.plan);
    else
      onEvent({
        type: 'turn_ended',
        aborted: status === 'interrupted',
        error: status === 'failed' ? asString(asObject(error).message) : undefined,
      });
  }
}
