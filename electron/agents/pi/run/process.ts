import type {
  JsonAgentSessionEvent,
  RpcCommand,
  RpcExtensionUIRequest,
  RpcExtensionUIResponse,
  RpcResponse,
} from '@earendil-works/pi-coding-agent';
import { appFile } from '../../../../native/app-files.ts';
import { windowlessRuntime } from '../../../../native/os/mac-bundle.ts';
import { asString } from '../../../base/json.ts';
import { type AgentLaunch, AgentProcess } from '../../kit/run/agent-process.ts';
import { EXIT_GRACE_MS } from './bridge.ts';

export type PiEvent =
  | JsonAgentSessionEvent
  | RpcExtensionUIRequest
  | { type: 'extension_error'; extensionPath: string; error: string };

type Success<Type> = Extract<RpcResponse, { command: Type; success: true }>;
type ResponseData<Type> = Success<Type> extends { data: infer Data } ? Data : undefined;

/** One Pi in RPC mode, on the app's own runtime. */
export class PiProcess {
  readonly child: AgentProcess;

  constructor(
    { cwd, args, env }: Pick<AgentLaunch, 'cwd' | 'args' | 'env'>,
    onEvent: (event: PiEvent) => void,
  ) {
    const launch = {
      ...{ name: 'Pi', program: windowlessRuntime(), cwd, graceMs: EXIT_GRACE_MS },
      args: [appFile('dist', 'pi-entry.js'), '--driven', ...args],
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    };
    this.child = new AgentProcess(launch, (record) => {
      if (record.type === 'response') this.child.settle(asString(record.id) ?? '', record);
      else onEvent(record as PiEvent);
    });
  }

  async request<Command extends RpcCommand>(command: Command): Promise<ResponseData<Command['type']>> {
    const response = (await this.child.request((id) => ({ ...command, id }))) as RpcResponse;
    if (!response.success) throw new Error(response.error);
    return ('data' in response ? response.data : undefined) as ResponseData<Command['type']>;
  }

  answer(response: RpcExtensionUIResponse): void {
    this.child.write(response);
  }
}
