import { existsSync } from 'node:fs';
import type { RpcSessionState } from '@earendil-works/pi-coding-agent';
import { appFile } from '../../../../native/app-files.ts';
import { Refusal } from '../../../api/language.ts';
import type { Answer, Model, ModelChoice, Question, SlashCommand } from '../../../api/model/pickle.ts';
import type { Transcript } from '../../../api/model/session.ts';
import type {
  Disposition,
  Operation,
  Prompt,
  Run,
  RunEvent,
  RunOption,
  RunRequest,
  RunStatus,
} from '../../runner.ts';
import { markedId } from '../../kit/files/sync-copies.ts';
import { typedPart } from '../../kit/preface.ts';
import { unknownModel } from '../../kit/run/refusals.ts';
import { toolCallRow } from '../read/entries.ts';
import { BRIDGE_COMMAND, type BridgeOperation, type HeldTool, ROLE_VARIABLE, TOOL_STATUS } from './bridge.ts';
import { EventTranslator } from './events.ts';
import { type PiEvent, PiProcess } from './process.ts';
import { createEmptySession } from './session-file.ts';

function modelOf({ provider, id, name, contextWindow }: NonNullable<RpcSessionState['model']>): Model {
  return { provider, id, name, contextWindow };
}

function sessionArguments(session: RunRequest['session']): string[] {
  if (!session) return ['--no-session'];
  return session.transcript && session.file
    ? ['--session', session.file]
    : ['--session-id', session.nativeId];
}

/** A Pi in RPC mode with our extension in it. Calls that depend on Pi's version are here. */
export class PiRun implements Run {
  readonly ready: Promise<void>;
  slashCommands: SlashCommand[] = [];
  private readonly process: PiProcess;
  private readonly translator = new EventTranslator();
  /**
   * An extension's question names no call. Pi starts none of a step's calls until all have passed their guards, so any
   * of them may be waiting for it but a command that has begun.
   */
  private readonly mayWait = new Set<string>();
  private extensionCommands: string[] = [];
  /** Why the running operation failed: Pi answers a command that threw as if it had worked. */
  private bridgeError: string | undefined;
  /** Until Pi first answers, it cannot take an answer either. */
  private failStart: ((error: Error) => void) | undefined;
  private knownLeaf: string | null | undefined;

  constructor(private readonly request: RunRequest) {
    const { cwd, places, role, session } = request;
    const args = ['--extension', appFile('dist', 'pi-extension.js'), ...sessionArguments(session)];
    const env = { ...places.env, [ROLE_VARIABLE]: role };
    this.knownLeaf = session?.transcript?.driving?.leaf;
    this.process = new PiProcess({ cwd, args, env }, (event) => this.receive(event));
    void this.process.child.exited.then((exit) => request.onEvent({ type: 'exit', exit }));
    this.ready = new Promise((resolve, reject) => {
      this.failStart = reject;
      this.greet().then(resolve, reject);
    });
  }

  get pid(): number | null {
    return this.process.child.pid;
  }

  async status(): Promise<RunStatus> {
    const [now, { levels }] = await Promise.all([
      this.process.request({ type: 'get_state' }),
      this.process.request({ type: 'get_available_thinking_levels' }),
    ]);
    return {
      isInTurn: now.isStreaming,
      session: now.sessionFile
        ? { nativeId: markedId(now.sessionId, now.sessionFile), file: now.sessionFile }
        : null,
      model: now.model && now.model.provider !== 'unknown' ? modelOf(now.model) : null,
      thinkingLevel: now.thinkingLevel,
      thinkingLevels: levels,
    };
  }

  async knows({ driving }: Transcript): Promise<boolean> {
    if (!driving?.leaf || driving.leaf === this.knownLeaf) return true;
    this.knownLeaf = driving.leaf;
    return this.process.request({ type: 'get_entries', since: driving.leaf }).then(
      () => true,
      () => false,
    );
  }

  hasWritten(replyId: string, { driving }: Transcript): boolean {
    return Number(replyId) <= (driving?.lastReplyAt ?? 0);
  }

  isCommand(text: string): boolean {
    return this.extensionCommands.includes(text.split(' ', 1)[0] ?? '');
  }

  async prepare({ id, text, automatic, shell }: Prompt): Promise<boolean> {
    const session = shell && (await this.status()).session;
    if (session && !existsSync(session.file)) {
      await createEmptySession(session.file, session.nativeId, this.request.cwd);
      return false;
    }
    await this.bridge(shell ? { op: 'shell', id } : { op: 'expect', id, typed: typedPart(text), automatic });
    return true;
  }

  async prompt({ id, text, images, mode, shell }: Prompt): Promise<Disposition> {
    if (shell) {
      this.translator.shell = { id, output: '' };
      this.mayWait.add(id);
      await this.process
        .request({ type: 'bash', command: shell.command, excludeFromContext: shell.hidden })
        .finally(() => this.mayWait.delete(id));
      return 'ran';
    }
    const { disposition } = await this.process.request({
      type: 'prompt',
      message: text,
      images: images.map((image) => ({ type: 'image', ...image })),
      // Pi ignores this when it is idle. Naming one covers a turn that an extension has just begun.
      streamingBehavior: mode,
    });
    return disposition;
  }

  async recall(): Promise<boolean> {
    const { steering, followUp } = await this.process.request({ type: 'clear_queue' });
    return steering.length + followUp.length > 0;
  }

  /** Pi would run what is left in its own queue after an abort, so that goes first. */
  async cancel(): Promise<void> {
    await this.recall();
    await Promise.all([
      this.process.request({ type: 'abort_bash' }),
      this.process.request({ type: 'abort' }),
    ]);
  }

  answer({ id }: Question, { value }: Answer): void {
    const reply =
      value === null
        ? { cancelled: true as const }
        : typeof value === 'boolean'
          ? { confirmed: value }
          : { value: String(value) };
    this.process.answer({ type: 'extension_ui_response', id, ...reply });
  }

  async models(): Promise<Model[]> {
    return (await this.process.request({ type: 'get_available_models' })).models.map(modelOf);
  }

  async setOption({ name, value }: RunOption): Promise<void> {
    if (name === 'standingNote') await this.bridge({ op: 'standing', note: value });
    else if (name === 'model')
      await this.process.request({ type: 'set_model', ...(await this.named(value)) });
    else if (name === 'thinkingLevel')
      await this.process.request({
        type: 'set_thinking_level',
        level: value as RpcSessionState['thinkingLevel'],
      });
  }

  async perform(operation: Operation): Promise<void> {
    switch (operation.name) {
      case 'compact':
        await this.process.request({
          type: 'compact',
          customInstructions: operation.instructions || undefined,
        });
        return;
      case 'rewind':
        return this.bridge({ op: 'rewind', target: operation.messageId });
      case 'switchBranch':
        return this.bridge({ op: 'switch', target: operation.branchId });
      case 'retry':
        return this.bridge({ op: 'retry' });
      case 'trust':
        return this.bridge({ op: 'trust', trusted: operation.trusted });
    }
  }

  close(): Promise<void> {
    return this.process.child.close();
  }

  private async greet(): Promise<void> {
    const now = await this.process.request({ type: 'get_state' });
    this.failStart = undefined;
    const { commands } = await this.process.request({ type: 'get_commands' });
    // Without the extension, our operations would reach the model as prompts.
    if (!commands.some(({ name }) => name === BRIDGE_COMMAND))
      throw new Refusal('Pi did not load the Pickle HUD extension.');
    this.extensionCommands = commands.flatMap(({ name, source }) =>
      source === 'extension' ? `/${name}` : [],
    );
    this.slashCommands = commands
      .filter(({ name }) => name !== BRIDGE_COMMAND)
      .map(({ name, description = '' }) => ({ name, description }));

    const { session, model, thinkingLevel, standingNote } = this.request;
    if (standingNote) await this.setOption({ name: 'standingNote', value: standingNote });
    const { leaf, parents = {} } = session?.transcript?.driving ?? {};
    if (leaf && Object.keys(parents).length > 0) await this.bridge({ op: 'relink', parents, leaf });
    if (model && !model.provider) await this.setOption({ name: 'model', value: model });
    if (session?.transcript || !model?.provider) return;
    // A model that has since lost its login leaves Pi's default in place.
    if (model.id !== now.model?.id || model.provider !== now.model.provider)
      await this.setOption({ name: 'model', value: model }).catch(() => undefined);
    if (thinkingLevel) await this.setOption({ name: 'thinkingLevel', value: thinkingLevel });
  }

  private async named({ provider, id }: ModelChoice): Promise<{ provider: string; modelId: string }> {
    if (provider) return { provider, modelId: id };
    const model = (await this.models()).find((one) => one.id === id || `${one.provider}/${one.id}` === id);
    if (!model) throw unknownModel('Pi', id);
    return { provider: model.provider, modelId: model.id };
  }

  private sendToBridge(operation: BridgeOperation): Promise<unknown> {
    return this.process.request({
      type: 'prompt',
      message: `/${BRIDGE_COMMAND} ${JSON.stringify(operation)}`,
    });
  }

  private async bridge(operation: BridgeOperation): Promise<void> {
    await this.sendToBridge(operation);
    const error = this.bridgeError;
    this.bridgeError = undefined;
    if (error !== undefined) throw new Error(error);
  }

  private receive(event: PiEvent): void {
    if (event.type === 'extension_error' && event.extensionPath === `command:${BRIDGE_COMMAND}`)
      this.bridgeError = event.error;
    else if (
      event.type === 'extension_ui_request' &&
      event.method === 'setStatus' &&
      event.statusKey === TOOL_STATUS
    )
      this.holdTool(JSON.parse(event.statusText ?? '') as HeldTool);
    else for (const translated of this.translator.translate(event)) this.announce(translated, event);
  }

  private announce(event: RunEvent, from: PiEvent): void {
    const { onEvent } = this.request;
    if (event.type === 'question' && this.failStart) {
      this.failStart(
        new Refusal(
          'A Pi extension asks “{{title}}” while Pi starts, when Pi cannot take an answer from an app. Answer it once in a terminal, or turn that extension off.',
          { title: event.question.title },
        ),
      );
      return;
    }
    onEvent(event);
    // A command's first output is empty, and comes as it begins. Another tool may report and then ask.
    const isCommandsOutput =
      event.type === 'tool_output' && (!('toolName' in from) || from.toolName === 'bash');
    if (isCommandsOutput || event.type === 'tool_ended') this.mayWait.delete(event.callId);
    if (event.type !== 'question') return;
    const { id } = event.question;
    for (const callId of this.mayWait) onEvent({ type: 'tool_waiting', callId, questionId: id });
    // Pi answers for the person when the time is up, and does not say so.
    if ('timeout' in from && from.timeout)
      setTimeout(onEvent, from.timeout, { type: 'question_closed', id }).unref();
  }

  private holdTool({ ticket, callId, call }: HeldTool): void {
    const { cwd, onEvent } = this.request;
    // It fails only when Pi is gone.
    const proceed = (): void => void this.sendToBridge({ op: 'proceed', ticket }).catch(() => undefined);
    if (call) {
      this.mayWait.add(callId);
      onEvent({ type: 'tool_starting', call: toolCallRow(call, { id: callId, at: null, cwd }), proceed });
    } else onEvent({ type: 'tool_ended', callId, proceed });
  }
}
