// JSON-RPC with one agent's process. The SDK gives only types: every `pickle` command loads this file.
import type { RequestPermissionRequest, SessionNotification } from '@agentclientprotocol/sdk';
import { killIfAlive } from '../../../native/os/processes.ts';
import { asNumber, asObject, asString, type JsonObject, parseObject } from '../../base/json.ts';
import { type AgentLaunch, AgentProcess } from '../kit/run/agent-process.ts';

/** These agents end their commands and leave within five seconds of the end of their input. */
export const EXIT_GRACE_MS = 5000;
const METHOD_NOT_FOUND = -32601;
const NEEDS_LOGIN = -32000;

export interface Listener {
  update(notification: SessionNotification): void;
  permission(request: RequestPermissionRequest, respond: (result: object) => void): void;
}

/** The provider's own words, which an agent may have wrapped. A status is kept, as it tells a limit or a login. */
function errorOf({ code, message, data }: JsonObject): Error {
  const said =
    (asString(message) ?? '').replace(/^Internal error:? ?/, '') || asString(asObject(data).details);
  const text =
    asString(asObject(parseObject(said ?? '')?.error).message) ?? said ?? JSON.stringify(data ?? code);
  if (code === NEEDS_LOGIN) return new Error(`Authentication required: ${text}`);
  return new Error((asNumber(code) ?? 0) > 0 ? `${String(code)} ${text}` : text);
}

export class Connection {
  readonly child: AgentProcess;

  constructor(
    launch: Omit<AgentLaunch, 'graceMs'>,
    private readonly listener: Listener,
  ) {
    const whole = { ...launch, graceMs: EXIT_GRACE_MS, leavesAtEndOfInput: true, needsWatchdog: true };
    this.child = new AgentProcess(whole, (record) => this.receive(record));
    void this.child.exited.then(() => this.endGroup());
  }

  async request<Result>(method: string, params: object): Promise<Partial<Result>> {
    const { result, error } = await this.child.request((id) => ({ jsonrpc: '2.0', id, method, params }));
    if (error) throw errorOf(asObject(error));
    return asObject(result) as Partial<Result>;
  }

  notify(method: string, params: object): void {
    this.child.write({ jsonrpc: '2.0', method, params });
  }

  /** What we started may be only a launcher, whose child would go on writing after it was killed. */
  private endGroup(): void {
    const { pid } = this.child;
    if (pid) killIfAlive(-pid, 'SIGKILL');
  }

  private receive(record: JsonObject): void {
    const { id, method, params } = record;
    const respond = (response: object): void => this.child.write({ jsonrpc: '2.0', id, ...response });
    if (method === undefined) this.child.settle(asString(id) ?? '', record);
    else if (method === 'session/update') this.listener.update(params as SessionNotification);
    else if (method === 'session/request_permission') {
      try {
        this.listener.permission(params as RequestPermissionRequest, (result) => respond({ result }));
      } catch (error) {
        // What cannot be shown must not be left to hold the turn.
        respond({ result: { outcome: { outcome: 'cancelled' } } });
        throw error;
      }
    } else if (id !== undefined) respond({ error: { code: METHOD_NOT_FOUND, message: 'Method not found' } });
  }
}
