import { setTimeout as delay } from 'node:timers/promises';
import type { ContentBlock, PromptResponse, SessionNotification } from '@agentclientprotocol/sdk';
import { causeOf, currentLanguage, phrase, verbatim } from '../../api/language.ts';
import { AGENT_NAMES } from '../../api/model/agents.ts';
import type { Answer, Model, Question, SlashCommand } from '../../api/model/pickle.ts';
import type { Image, Transcript } from '../../api/model/session.ts';
import { inert } from '../../api/wording/words.ts';
import { finishesWithin } from '../../base/timing.ts';
import { addToPreface, carryOnMessage } from '../kit/preface.ts';
import {
  type Disposition,
  type Operation,
  PICKLE_VARIABLE,
  type Prompt,
  type Run,
  type RunEvent,
  RunExit,
  type RunOption,
  type RunRequest,
  type RunStatus,
  UnfitMessage,
} from '../runner.ts';
import { BackgroundCommands, type Response } from './background-commands.ts';
import type { Connection } from './connection.ts';
import { Launch, notUnderstood } from './launch.ts';
import { guarded, isPrompt } from './messages.ts';
import type { AcpProfile, SideServer } from './profile.ts';
import { Requests } from './requests.ts';
import { type OpenedSession, Settings } from './settings.ts';
import { refuseIfCutShort, Turn, type TurnKind } from './turn.ts';

/** Some agents announce their commands just after the session has opened. */
const COMMANDS_MS = 2000;
/** ACP does not say when the store is written. */
const STORE_CHECK_MS = 100;
const SERVER_CHECK_MS = 500;
const SUMMARY_MS = 2000;
const LAST_CANCEL_MS = 2000;
/** A cancel that comes before the agent has begun the turn is passed over. */
const CANCEL_AGAIN_MS = 250;
const AT_WORK = /^(usage_update|agent_\w+_chunk|tool_call)$/;
const COMMAND_ENDED =
  'At least one command that you left in the background has ended. List your shells, and read the output that you were waiting for.';

function blocksOf(text: string, images: Image[] = []): ContentBlock[] {
  return [
    ...(text ? [{ type: 'text' as const, text }] : []),
    ...images.map((image) => ({ type: 'image' as const, ...image })),
  ];
}

/** An agent on one session, with at most one prompt in flight: a second would cancel the first. */
export class AcpRun implements Run {
  readonly ready: Promise<void>;
  slashCommands: SlashCommand[] = [];
  private readonly settings: Settings;
  private readonly commandsKnown = Promise.withResolvers<null>();
  private readonly requests: Requests;
  private readonly commands: BackgroundCommands;
  private launch: Launch | undefined;
  private server: SideServer | undefined;
  private sessionId = '';
  private file: string | undefined;
  private transcript: Transcript | null;
  private turn: Turn | undefined;
  private lastTurn: Turn | undefined;
  private turnOver: Promise<unknown> = Promise.resolve();
  /** The process has every prompt that was stored up to this time. */
  private knownUntil: number;
  private gone: Promise<void> | undefined;
  private closed = false;

  constructor(
    private readonly profile: AcpProfile,
    private readonly request: RunRequest,
  ) {
    this.transcript = request.session?.transcript ?? null;
    this.knownUntil = this.transcript?.rows.findLast(isPrompt)?.at ?? 0;
    this.settings = new Settings(profile.agent, (method, params) => this.call(method, params));
    this.requests = new Requests(profile, this.emit, () => this.interrupt());
    this.commands = new BackgroundCommands(profile, request.places.env[PICKLE_VARIABLE], {
      pid: () => this.pid,
      transcript: () => this.transcript,
      tellOfEnd: () => void this.begin('message', blocksOf(addToPreface(COMMAND_ENDED, ''))),
    });
    this.ready = this.open();
  }

  get pid(): number | null {
    return this.connection?.child.pid ?? null;
  }

  private get connection(): Connection | undefined {
    return this.launch?.connection;
  }

  /** Such a command ends with the agent. */
  worksInBackground(): Promise<boolean> {
    return Promise.resolve(this.commands.areRunning());
  }

  status(): Promise<RunStatus> {
    const { sessionId: nativeId, file } = this;
    return Promise.resolve({
      isInTurn: this.turn?.kind === 'message',
      session: file === undefined ? null : { nativeId, file },
      ...this.settings.status(this.transcript?.model ?? null),
    });
  }

  knows(transcript: Transcript): Promise<boolean> {
    this.transcript = transcript;
    this.turn?.summaries.endIfStored(transcript);
    // With no prompt of ours open, the agent sends no updates.
    if (this.commands.heldResponse && this.commands.hasWrittenSince(this.knownUntil)) this.woken();
    if (this.turn || this.profile.rereadsSession) return Promise.resolve(true);
    return Promise.resolve((transcript.rows.findLast(isPrompt)?.at ?? 0) <= this.knownUntil);
  }

  hasWritten(replyId: string, transcript: Transcript): boolean {
    return this.lastTurn?.replies.hasWritten(replyId, transcript) ?? true;
  }

  isCommand(text: string): boolean {
    const word = /^\/(\S+)/.exec(text)?.[1];
    return this.slashCommands.some(({ name }) => name === word);
  }

  prepare({ text, images }: Prompt): Promise<boolean> {
    this.requireLaterClock();
    // Copilot would not run the command, and the others would drop the images without a word.
    if (images.length > 0 && this.isCommand(text))
      return Promise.reject(new UnfitMessage('That command cannot carry images.'));
    return Promise.resolve(true);
  }

  async prompt({ text, images }: Prompt): Promise<Disposition> {
    if (!this.isCommand(text)) {
      void this.begin('message', blocksOf(guarded(text, this.profile.misread), images));
      return 'started';
    }
    const failure = await this.begin(this.profile.commandsArePrompts ? 'message' : 'command', blocksOf(text));
    if (failure) throw failure;
    return 'handled';
  }

  recall(): Promise<boolean> {
    return Promise.resolve(false);
  }

  async cancel(): Promise<void> {
    const { turn } = this;
    if (turn?.kind === 'compaction' && this.profile.compaction?.ignoresCancel) {
      this.emit({ type: 'outdated' });
      turn.givenUp.resolve(null);
    }
    while (turn && this.turn === turn) {
      turn.cancelled = true;
      this.interrupt();
      await finishesWithin(CANCEL_AGAIN_MS, this.turnOver);
    }
  }

  answer(question: Question, answer: Answer): void {
    if (!this.server?.answer(question, answer)) this.requests.answer(question.id, answer);
  }

  models(): Promise<Model[]> {
    return Promise.resolve(this.settings.models());
  }

  async setOption({ name, value }: RunOption): Promise<void> {
    if (name === 'model') await this.settings.setModel(value);
    else if (name !== 'standingNote')
      await this.settings.choose(name === 'mode' ? 'mode' : 'thought_level', value);
  }

  async perform(operation: Operation): Promise<void> {
    if (operation.name === 'rewind') {
      const { sessionId, file = '' } = this;
      await this.server?.rewind(sessionId, operation.messageId, (nativeId) =>
        operation.keep({ nativeId, file }),
      );
    } else if (operation.name === 'retry') {
      this.requireLaterClock();
      if (!this.turn) void this.begin('message', blocksOf(carryOnMessage()));
    } else if (operation.name === 'compact') {
      const { instructions = '' } = operation;
      if (instructions && !this.profile.compaction?.takesInstructions) {
        const agent = AGENT_NAMES[this.profile.agent];
        const words = phrase(
          '{{agent}} takes no instructions for a compaction, so these went unused: {{text}}',
          {
            agent,
            text: instructions,
          },
        );
        this.emit({ type: 'notice', kind: 'system', phrase: words });
      }
      void this.compactAfterTurn(blocksOf(`/compact ${instructions}`.trim()));
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    // After an end in mid-turn, Kilo stalls on its next snapshot. Gemini would forget a turn that was cancelled.
    if (this.server) await finishesWithin(LAST_CANCEL_MS, this.cancel());
    await this.commands.endWith(() => this.launch?.close());
    await this.gone;
  }

  private readonly emit = (event: RunEvent): void => this.request.onEvent(event);

  private requireLaterClock(): void {
    const last = this.transcript?.updatedAt ?? 0;
    if (!this.profile.ordersByClock || last <= Date.now()) return;
    throw new UnfitMessage(
      '{{agent}} orders messages by the clock, which is behind this session’s last one ({{time}}). Correct the clock or wait until then, and retry.',
      { agent: AGENT_NAMES[this.profile.agent], time: new Date(last).toLocaleString(currentLanguage()) },
    );
  }

  private call<Result = OpenedSession>(method: string, params: object): Promise<Partial<Result>> {
    if (!this.connection) throw new Error('The agent has not started.');
    return this.connection.request<Result>(method, { sessionId: this.sessionId, ...params });
  }

  private async open(): Promise<void> {
    const { profile, settings } = this;
    const { cwd, places, session, model, mode, thinkingLevel, trusted } = this.request;
    const server = (this.server = await profile.server?.(cwd, places, this.emit));
    if (this.closed) return;
    const launch = (this.launch = new Launch(
      profile,
      { cwd, places, server, trusted },
      {
        update: (said) => this.takeUpdate(said),
        permission: (request, respond) => this.requests.ask(request, respond, { turn: this.turn, server }),
      },
    ));
    const { connection, sessionCapabilities } = await launch.start();

    const loaded = await this.load(sessionCapabilities?.resume ? 'session/resume' : 'session/load');
    const opened =
      loaded ?? (await connection.request<OpenedSession>('session/new', { cwd, mcpServers: [] }));
    const sessionId = loaded ? session?.nativeId : opened.sessionId;
    // Its password has left the environment by now, which a later version might take for having none.
    if (typeof sessionId !== 'string' || (await server?.isLocked()) === false) throw notUnderstood(profile);
    this.sessionId = sessionId;
    this.file = (loaded && session?.file) || profile.fileOf(sessionId, places);
    settings.take(opened);

    // What the card shows is what runs. A choice that is no longer on offer leaves the agent's own in place.
    if (model?.provider) await settings.setModel(model).catch(() => undefined);
    else if (model) await settings.setModel(model);
    if (mode) await settings.choose('mode', mode).catch(() => undefined);
    if (thinkingLevel) await settings.choose('thought_level', thinkingLevel).catch(() => undefined);
    if (model && 'contextWindow' in model) settings.contextWindow = Number(model.contextWindow);
    this.showLoosened();
    await finishesWithin(COMMANDS_MS, this.commandsKnown.promise);
    this.gone = connection.child.exited.then(async (exit) => {
      await this.commands.kill().catch(console.error);
      this.emit({ type: 'exit', exit });
    });
  }

  /** Undefined where there is nothing to load. Not every agent can load a session that holds no prompt. */
  private async load(method: string): Promise<OpenedSession | undefined> {
    const { session, cwd } = this.request;
    if (!session?.transcript) return undefined;
    try {
      return await this.call(method, { sessionId: session.nativeId, cwd, mcpServers: [] });
    } catch (error) {
      const { rows, ending } = session.transcript;
      if (ending === 'completed' || rows.some((row) => row.kind === 'user' && !row.takenBack)) throw error;
      return undefined;
    }
  }

  private takeUpdate({ update }: SessionNotification): void {
    const { settings } = this;
    if (update.sessionUpdate === 'available_commands_update') {
      this.slashCommands = update.availableCommands
        .filter(({ name }) => name !== 'compact')
        .map(({ name, description }) => ({ name, description }));
      this.commandsKnown.resolve(null);
    } else if (update.sessionUpdate === 'config_option_update') {
      settings.take(update);
      this.showLoosened();
    } else if (update.sessionUpdate === 'current_mode_update') settings.modeChanged(update.currentModeId);
    else if (update.sessionUpdate === 'usage_update') settings.contextWindow = update.size;
    else if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      const mode = this.profile.remark?.exec(update.content.text)?.groups?.mode;
      // At any other time these could be the model's words, and the next start would put that mode into effect.
      if (mode && this.turn?.isInToolCall) settings.modeChanged(mode);
    } else if (update.sessionUpdate === 'tool_call_update' && update.status === 'failed')
      this.requests.withdraw(update.toolCallId);
    if (AT_WORK.test(update.sessionUpdate)) this.woken();
    this.turn?.take(update);
  }

  /** The end of a command in the background has set the model to work. */
  private woken(): void {
    if (this.commands.heldResponse && !this.turn) void this.follow('message', this.commands.heldResponse);
  }

  private showLoosened(): void {
    this.emit({ type: 'status_lines', key: 'permissions', lines: this.settings.loosened });
  }

  private begin(kind: TurnKind, prompt: ContentBlock[]): Promise<Error | undefined> {
    const send = (): Response => this.call<PromptResponse>('session/prompt', { prompt });
    const { ending, updatedAt } = this.transcript ?? {};
    const endsInOurReply =
      this.lastTurn?.kind === 'message' && ending === 'completed' && (updatedAt ?? 0) <= this.knownUntil;
    const mending = endsInOurReply ? undefined : this.server?.dropUnfinishedCompaction(this.sessionId);
    // If the agent has gone, the prompt's own failure says so.
    return this.follow(kind, mending?.then(send, send) ?? send());
  }

  /** Resolves at the end, to the error if no event could carry it. */
  private follow(kind: TurnKind, response: Response): Promise<Error | undefined> {
    const { profile, file = '', emit } = this;
    const turn = new Turn(kind, { profile, cwd: this.request.cwd, file, emit });
    this.turn = this.lastTurn = turn;
    const hadCommands = this.commands.heldResponse !== undefined;
    const conversation = kind === 'compaction' ? this.compact(turn, response) : this.converse(turn, response);
    const answered = conversation.catch((error: unknown) => error as Error);
    if (kind !== 'command') this.emit({ type: kind === 'message' ? 'turn_started' : 'compaction_started' });
    void this.watch(turn);
    const over = answered.then((failure) => {
      // A slash command takes the held prompt's place and is answered at once, so no response will tell of their end.
      if (hadCommands && turn.kind !== 'message' && this.connection)
        this.commands.hold(this.connection.child.exited.then((exit) => Promise.reject(exit)));
      return this.end(turn, failure);
    });
    this.turnOver = over;
    return over;
  }

  /** ACP's refusal has no place for a reason, so that follows as a prompt in what is to us the same turn. */
  private async converse(turn: Turn, response: Response): Promise<undefined> {
    const { stopReason } = await this.commands.responseTo(turn, response, this.knownUntil);
    if (turn.cancelled || turn.reasons.length === 0) {
      turn.cancelled ||= stopReason === 'cancelled';
      if (!turn.refused) refuseIfCutShort(stopReason);
      return undefined;
    }
    const reasons = turn.reasons.splice(0);
    turn.refused = false;
    const note = `The user refused this, for the reason below: ${reasons.map(({ request }) => request).join('; ')}`;
    const prompt = blocksOf(addToPreface(note, reasons.map(({ reason }) => reason).join('\n')));
    return this.converse(turn, this.call<PromptResponse>('session/prompt', { prompt }));
  }

  /** The end of a background command may have begun a turn since the person asked, which a prompt would cancel. */
  private async compactAfterTurn(prompt: ContentBlock[]): Promise<void> {
    const { turn } = this;
    if (turn) {
      this.emit({ type: 'compaction_started' });
      if ((await this.turnOver) instanceof RunExit) return;
    }
    if (turn?.cancelled) this.emit({ type: 'compaction_ended', compacted: false });
    else await this.begin('compaction', prompt);
  }

  /** Copilot answers before it has written the summary, and the next message depends on seeing that. */
  private async compact(turn: Turn, response: Response): Promise<undefined> {
    const latest = (): unknown => this.transcript?.rows.findLast(({ kind }) => kind === 'compaction')?.id;
    const before = latest();
    await Promise.race([this.converse(turn, response), turn.givenUp.promise]);
    if (turn.cancelled) return;
    if (this.profile.compaction?.succeeded?.test(turn.said) === false) throw new Error(turn.said);
    const deadline = Date.now() + SUMMARY_MS;
    while (latest() === before && Date.now() < deadline) await delay(STORE_CHECK_MS);
  }

  private end(turn: Turn, failure: Error | undefined): Error | undefined {
    this.turn = undefined;
    this.knownUntil = Date.now();
    if (failure instanceof RunExit) return failure;
    this.requests.withdrawAll();
    turn.summaries.end(!failure && !turn.cancelled);
    const error = turn.cancelled ? undefined : failure && inert(causeOf(failure));
    const said = inert(turn.said).trim();
    if (turn.kind === 'message')
      this.emit({ type: 'turn_ended', aborted: turn.cancelled || turn.refused, error });
    else if (turn.kind === 'compaction') {
      if (error) this.emit({ type: 'notice', kind: 'error', phrase: verbatim(error) });
      this.emit({ type: 'compaction_ended', compacted: !failure && !turn.cancelled });
    } else if (said) this.emit({ type: 'notice', kind: 'system', phrase: verbatim(said) });
    return turn.kind === 'command' && !turn.cancelled ? failure : undefined;
  }

  private async watch(turn: Turn): Promise<void> {
    const { profile, server, sessionId: nativeId } = this;
    const { cwd, places } = this.request;
    const look = (): Promise<void> | undefined => server && this.requests.look(server, nativeId);
    let stamp: string | undefined;
    let lookedAt = performance.now();
    while (await delay(STORE_CHECK_MS).then(() => this.turn === turn)) {
      const before = stamp;
      stamp = profile.sourceOf({ nativeId, file: this.file ?? '', cwd }, places)?.stamp;
      if (stamp !== before) this.emit({ type: 'wrote' });
      if (performance.now() - lookedAt < SERVER_CHECK_MS) continue;
      await look();
      lookedAt = performance.now();
    }
    await look();
  }

  /** Gemini does not finish a cancel while a request is open. */
  private interrupt(): void {
    this.connection?.notify('session/cancel', { sessionId: this.sessionId });
    this.requests.withdrawAll();
  }
}
