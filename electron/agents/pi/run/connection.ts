import type { RpcSessionState } from '@earendil-works/pi-coding-agent';
import { appFile } from '../../../../native/app-files.ts';
import { toolCallRow } from '../read/entries.ts';
import { Refusal } from '../../../api/language.ts';
import type { Model, Question, SlashCommand } from '../../../api/model/pickle.ts';
import { BRIDGE_COMMAND, type HeldTool, type Operation, TOOL_STATUS } from './bridge.ts';
import { type PiEvent, type PiLaunch, PiProcess } from './process.ts';

export function modelOf({ provider, id, name, contextWindow }: NonNullable<RpcSessionState['model']>): Model {
  return { provider, id, name, contextWindow };
}

/** A Pi with our extension in it. Calls that depend on Pi's version are here. */
export class PiConnection {
  readonly process: PiProcess;
  /** Why the running operation failed: Pi answers a command that threw as if it had worked. */
  private bridgeError: string | undefined;
  private extensionCommands: string[] = [];

  constructor(launch: PiLaunch, onEvent: (event: PiEvent) => void) {
    const args = ['--extension', appFile('dist', 'pi-extension.js'), ...launch.args];
    this.process = new PiProcess({ ...launch, args }, (event) => {
      if (event.type === 'extension_error' && event.extensionPath === `command:${BRIDGE_COMMAND}`)
        this.bridgeError = event.error;
      else if (
        event.type === 'extension_ui_request' &&
        event.method === 'setStatus' &&
        event.statusKey === TOOL_STATUS
      )
        onEvent(this.toolWaiting(JSON.parse(event.statusText ?? '') as HeldTool, launch.cwd));
      else onEvent(event);
    });
  }

  /** Also a barrier: whatever Pi announced before it answers is in the file by then. */
  state(): Promise<RpcSessionState> {
    return this.process.request({ type: 'get_state' });
  }

  async commands(): Promise<SlashCommand[]> {
    const { commands } = await this.process.request({ type: 'get_commands' });
    // Without the extension, our operations would reach the model as prompts.
    if (!commands.some(({ name }) => name === BRIDGE_COMMAND))
      throw new Refusal('Pi did not load the Pickle HUD extension.');
    this.extensionCommands = commands.flatMap(({ name, source }) =>
      source === 'extension' ? `/${name}` : [],
    );
    return commands
      .filter(({ name }) => name !== BRIDGE_COMMAND)
      .map(({ name, description = '' }) => ({ name, description }));
  }

  /** An extension's command runs at once, and leaves no line in the file. */
  runsAsCommand(text: string): boolean {
    return this.extensionCommands.includes(text.split(' ', 1)[0] ?? '');
  }

  async models(): Promise<Model[]> {
    return (await this.process.request({ type: 'get_available_models' })).models.map(modelOf);
  }

  async perform(operation: Operation): Promise<void> {
    await this.process.request({
      type: 'prompt',
      message: `/${BRIDGE_COMMAND} ${JSON.stringify(operation)}`,
    });
    const error = this.bridgeError;
    this.bridgeError = undefined;
    if (error !== undefined) throw new Error(error);
  }

  /** False for an entry that another program appended. */
  knows(entryId: string): Promise<boolean> {
    return this.process.request({ type: 'get_entries', since: entryId }).then(
      () => true,
      () => false,
    );
  }

  /** Null cancels. */
  answer({ id }: Question, value: string | boolean | null): void {
    const reply =
      value === null
        ? { cancelled: true as const }
        : typeof value === 'string'
          ? { value }
          : { confirmed: value };
    this.process.write({ type: 'extension_ui_response', id, ...reply });
  }

  /** Pi would run what is left in its own queue after an abort, so that goes first. */
  async abort(): Promise<void> {
    await this.process.request({ type: 'clear_queue' });
    await Promise.all([
      this.process.request({ type: 'abort_bash' }),
      this.process.request({ type: 'abort' }),
    ]);
  }

  private toolWaiting({ ticket, callId, call }: HeldTool, cwd: string): PiEvent {
    const message = `/${BRIDGE_COMMAND} ${JSON.stringify({ op: 'proceed', ticket } satisfies Operation)}`;
    return {
      type: 'tool_waiting',
      callId,
      call: call && toolCallRow(call, { id: callId, at: null, cwd }),
      // It fails only when Pi is gone.
      proceed: () => void this.process.request({ type: 'prompt', message }).catch(() => undefined),
    };
  }
}
