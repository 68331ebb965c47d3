import { randomUUID } from 'node:crypto';
import { Refusal } from '../../../api/language.ts';
import type { Answer, Model, Question, SlashCommand } from '../../../api/model/pickle.ts';
import type { Transcript } from '../../../api/model/session.ts';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { carryOnMessage } from '../../kit/preface.ts';
import { killCommandsSince } from '../../kit/run/left-commands.ts';
import { didNotStart, tooOld } from '../../kit/run/refusals.ts';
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
} from '../../runner.ts';
import { EventTranslator } from './events.ts';
import { Options } from './options.ts';
import { Outbox } from './outbox.ts';
import { ClaudeProcess, NAME, PROGRAM } from './process.ts';
import { Replies } from './replies.ts';
import { HOOKS, Requests } from './requests.ts';
import { rewindInPlace } from './rewind.ts';
import { copyBefore, type SessionFile, sessionIn, sourceOf } from './session-file.ts';
import { guardFor } from './trust.ts';

const TESTED_VERSION = '2.1.358';
/** It writes its file a tenth of a second late. Before a tool and before a result it catches up. */
const WRITE_LAG_MS = 150;
/** These leave their record in another session. */
const CLEARING = /^\/(clear|reset|new)(\s|$)/;

function sessionToOpen({ session, cwd, places }: RunRequest): {
  session: SessionFile | null;
  args: string[];
} {
  if (!session) return { session, args: ['--no-session-persistence'] };
  const { nativeId, file, transcript } = session;
  if (transcript && file) return { session: { nativeId, file }, args: ['--resume', file] };
  // Killed during a first message, it leaves a file with no conversation, and refuses that id both ways.
  const wished = sessionIn(cwd, places, nativeId);
  const fresh = sourceOf(wished, places) ? sessionIn(cwd, places) : wished;
  return { session: fresh, args: ['--session-id', fresh.nativeId] };
}

function commandsIn({ commands }: JsonObject): SlashCommand[] {
  const under = (key: 'name' | 'aliases'): SlashCommand[] =>
    asObjects(commands).flatMap((command) =>
      [command[key]].flat().map((name) => ({
        name: asString(name) ?? '',
        description: asString(command.description) ?? '',
      })),
    );
  const named = under('name');
  // A command of the person's may have taken an alias.
  const aliases = under('aliases').filter(
    ({ name }) => !CLEARING.test(`/${name}`) && !named.some((command) => command.name === name),
  );
  return [...named, ...aliases].filter(({ name }) => /^[^\s_]\S*$/.test(name));
}

/** The person's own Claude Code, on one session. */
export class ClaudeRun implements Run {
  readonly ready: Promise<void>;
  pid: number | null;
  slashCommands: SlashCommand[] = [];
  private readonly process: ClaudeProcess;
  private readonly translator = new EventTranslator();
  private readonly replies = new Replies();
  private readonly outbox: Outbox;
  private readonly requests: Requests;
  private readonly options: Options;
  private session: SessionFile | null;
  private transcript: Transcript | null;
  /** The last message that it is known to have. Undefined after a rewind, until the file says. */
  private knownLeaf: string | null | undefined;
  private isLoggedIn = true;
  /** The conversation has gone on in a copy, which needs a process of its own. */
  private isLeftBehind = false;
  /** When each of its background tasks began. */
  private taskStarts: number[] = [];
  private readonly gone: Promise<void>;
  private lagTimer: NodeJS.Timeout | undefined;
  private resting: PromiseWithResolvers<void> = Promise.withResolvers();

  constructor(private readonly request: RunRequest) {
    const { session, args } = sessionToOpen(request);
    const guard = guardFor(request);
    this.session = session;
    this.transcript = request.session?.transcript ?? null;
    this.knownLeaf = this.transcript?.driving?.leaf ?? null;
    this.process = new ClaudeProcess(request, [...args, ...guard.args], (message) => this.receive(message));
    this.pid = this.process.child.pid;
    this.outbox = new Outbox(this.process);
    this.requests = new Requests(this.process, request);
    this.options = new Options(this.process);
    this.gone = this.process.child.exited.then(async (exit) => {
      clearTimeout(this.lagTimer);
      // Killed outright, it leaves them running.
      const pickleId = request.places.env[PICKLE_VARIABLE];
      if (pickleId && this.taskStarts.length > 0)
        await killCommandsSince(Math.min(...this.taskStarts), pickleId).catch(console.error);
      request.onEvent({ type: 'exit', exit });
    });
    this.ready = this.greet(guard.asksTrust);
  }

  worksInBackground(): Promise<boolean> {
    return Promise.resolve(this.taskStarts.length > 0);
  }

  async status(): Promise<RunStatus> {
    return { ...(await this.options.status()), isInTurn: this.translator.isInTurn, session: this.session };
  }

  knows(transcript: Transcript): Promise<boolean> {
    const leaf = transcript.driving?.leaf ?? null;
    const isKnown =
      this.knownLeaf === undefined || leaf === this.knownLeaf || this.outbox.hasSent(leaf ?? '');
    this.transcript = transcript;
    if (isKnown) this.knownLeaf = leaf;
    return Promise.resolve(isKnown);
  }

  hasWritten(replyId: string, transcript: Transcript): boolean {
    return this.replies.hasWritten(replyId, transcript);
  }

  isCommand(text: string): boolean {
    return CLEARING.test(text);
  }

  prepare({ id }: Prompt): Promise<boolean> {
    this.requireLogin();
    return Promise.resolve(!this.isLeftBehind && this.outbox.idFor(id) !== undefined);
  }

  async prompt(prompt: Prompt): Promise<Disposition> {
    const disposition = await this.outbox.send(
      prompt,
      this.translator.isInTurn && !this.isCommand(prompt.text),
    );
    this.options.isStale ||= prompt.text.startsWith('/');
    return disposition;
  }

  recall(): Promise<boolean> {
    return this.outbox.recall();
  }

  async cancel(): Promise<void> {
    await this.process.request('interrupt', { cancel_queued: true });
    if (this.translator.isBusy) await Promise.race([this.resting.promise, this.process.child.exited]);
  }

  answer({ id }: Question, answer: Answer): void {
    // As Esc does in its terminal. After a bare refusal, the turn would go on.
    if (answer.value === null) this.cancel().catch(() => undefined);
    this.requests.answer(id, answer);
  }

  models(): Promise<Model[]> {
    return Promise.resolve(this.options.models());
  }

  async setOption({ name, value }: RunOption): Promise<void> {
    if (name === 'standingNote') this.requests.note.text = value;
    else if (name === 'model') await this.options.setModel(value);
    else if (name === 'mode') await this.options.setMode(value);
    else await this.options.setEffort(value);
  }

  async perform(operation: Operation): Promise<void> {
    if (operation.name === 'rewind') await this.rewind(operation.messageId);
    else if (operation.name === 'retry') await this.say(carryOnMessage());
    else if (operation.name === 'compact') {
      this.requireLogin();
      this.announce(this.translator.expectCompaction());
      await this.say(`/compact ${operation.instructions ?? ''}`.trim());
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.process.child.close(), this.gone]);
  }

  private async greet(asksTrust: boolean): Promise<void> {
    const greeting = await this.process.request('initialize', { hooks: HOOKS }).catch((error: unknown) => {
      if (!(error instanceof RunExit)) throw tooOld(NAME, TESTED_VERSION);
      throw /unknown option|is invalid/.test(error.message)
        ? tooOld(NAME, TESTED_VERSION)
        : didNotStart(error, PROGRAM);
    });
    if (greeting.hooks_applied !== true || greeting.session_state === undefined)
      throw tooOld(NAME, TESTED_VERSION);
    // The program on the PATH may be a script that starts it.
    this.pid = asNumber(greeting.pid) ?? this.pid;
    this.slashCommands = commandsIn(greeting);
    const { tokenSource, apiKeySource = 'none', apiProvider } = asObject(greeting.account);
    this.isLoggedIn = tokenSource !== 'none' || apiKeySource !== 'none' || apiProvider !== 'firstParty';
    // The login may be in the folder's settings, and only a run that has started can be told to trust them.
    if (asksTrust) this.request.onEvent({ type: 'asks_trust' });
    else this.requireLogin();
    await this.options.restore(greeting, this.request);
  }

  private requireLogin(): void {
    if (!this.isLoggedIn) throw new Error('Not logged in');
  }

  private async say(text: string): Promise<void> {
    await this.outbox.send({ id: randomUUID(), text, images: [] }, false);
  }

  private async rewind(messageId: string): Promise<void> {
    const { cwd, places, onEvent } = this.request;
    const { session, transcript } = this;
    const file = session && sourceOf(session, places)?.file;
    if (file && transcript && (await rewindInPlace(this.process, file, transcript, messageId))) {
      this.knownLeaf = undefined;
      this.requests.note.forgetTold();
      return;
    }
    const copy = file && (await copyBefore(messageId, { ...session, file }, cwd, places));
    if (!copy) throw new Refusal('{{agent}} cannot go back to that message.', { agent: NAME });
    this.session = copy;
    this.isLeftBehind = true;
    onEvent({ type: 'outdated' });
  }

  private receive(message: JsonObject): void {
    const { type, request_id: requestId = '' } = message;
    if (type === 'stream_event') {
      if (!message.parent_tool_use_id)
        this.announce([...this.translator.modelAnswers(), ...this.replies.stream(asObject(message.event))]);
      return;
    }
    if (type === 'control_request') this.requests.take(String(requestId), asObject(message.request));
    else if (type === 'control_cancel_request') this.requests.withdraw(String(requestId));
    else if (type === 'command_lifecycle') this.outbox.advance(message.command_uuid, message.state);
    else if (type === 'user') {
      for (const { tool_use_id: callId } of asObjects(asObject(message.message).content))
        this.requests.callEnded(asString(callId) ?? '');
    } else if (type === 'assistant') {
      if (!message.parent_tool_use_id) this.announce(this.replies.finish(message));
    } else {
      this.noteState(message);
      this.announce(this.translator.translate(message));
    }
    this.expectWrite();
  }

  private noteState(message: JsonObject): void {
    const { subtype, session_id: nativeId } = message;
    const { cwd, places } = this.request;
    if (subtype === 'init' || subtype === 'status')
      this.options.mode = asString(message.permissionMode) ?? this.options.mode;
    if (subtype === 'init') {
      this.options.noteModel(message.model);
      if (
        this.session &&
        !this.isLeftBehind &&
        typeof nativeId === 'string' &&
        nativeId !== this.session.nativeId
      ) {
        this.session = sessionIn(cwd, places, nativeId);
        this.transcript = null;
        this.knownLeaf = undefined;
      }
    } else if (subtype === 'commands_changed') this.slashCommands = commandsIn(message);
    else if (subtype === 'background_tasks_changed')
      this.taskStarts = asObjects(message.tasks).flatMap(({ ambient, start_time: at }) =>
        ambient ? [] : (asNumber(at) ?? Date.now()),
      );
    else if (message.status === 'requesting') this.outbox.modelAsked();
    else if (message.type === 'result') this.outbox.remark = asString(message.result) ?? '';
    else if (message.state === 'idle') {
      this.resting.resolve();
      this.resting = Promise.withResolvers();
    }
  }

  /** Nobody watches a file that is not there yet. */
  private expectWrite(): void {
    if (this.lagTimer || this.transcript || !this.translator.isInTurn) return;
    this.lagTimer = setTimeout(() => {
      this.lagTimer = undefined;
      this.request.onEvent({ type: 'wrote' });
      this.expectWrite();
    }, WRITE_LAG_MS);
  }

  private announce(events: RunEvent[]): void {
    for (const event of events) this.request.onEvent(event);
  }
}
