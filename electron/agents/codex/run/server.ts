// Codex's app server: JSON-RPC without the `jsonrpc` field. `codex app-server generate-ts` describes the messages.
import { execFile } from 'node:child_process';
import { findProgram, spawnable } from '../../../../native/os/programs.ts';
import manifest from '../../../../package.json' with { type: 'json' };
import { Refusal } from '../../../api/language.ts';
import { asObject, asString, isObject, type JsonObject } from '../../../base/json.ts';
import { AgentProcess } from '../../kit/run/agent-process.ts';
import { didNotStart, notInstalled, tooOld } from '../../kit/run/refusals.ts';
import type { Places } from '../../places.ts';
import { RunExit } from '../../runner.ts';

export const EXIT_GRACE_MS = 3000;
const OLDEST_VERSION = '0.177.0';
const VERSION_TIMEOUT_MS = 5000;

export interface Server {
  call(method: string, params: object): Promise<JsonObject>;
  write(record: object): void;
}

/** A notification, or with an `id` a request that waits for our reply. */
export interface Message {
  id?: unknown;
  method: string;
  params: JsonObject;
}

export function messageIn({ id, method, params }: JsonObject): Message | undefined {
  return typeof method === 'string' ? { id, method, params: asObject(params) } : undefined;
}

export function resultOf({ result, error }: JsonObject): JsonObject {
  if (isObject(error)) throw new Error(asString(error.message) ?? JSON.stringify(error));
  return asObject(result);
}

export function senseless(): Refusal {
  return new Refusal('Codex gave an answer that makes no sense. Update or reinstall it, then retry.');
}

function isTooOld(version: string): boolean {
  const [found] = /\d+\.\d+\.\d+/.exec(version) ?? [];
  // A build from source calls itself 0.0.0.
  if (found === undefined || found === '0.0.0') return false;
  return found.localeCompare(OLDEST_VERSION, 'en', { numeric: true }) < 0;
}

export async function introduce(server: Server): Promise<void> {
  const { userAgent } = await server.call('initialize', {
    // The name reaches OpenAI's logs, and their terms ask for the real one.
    clientInfo: { name: 'pickle_hud', title: 'Pickle HUD', version: manifest.version },
    capabilities: { experimentalApi: true },
  });
  if (typeof userAgent !== 'string') throw senseless();
  if (isTooOld(userAgent)) throw tooOld('Codex', OLDEST_VERSION);
  server.write({ method: 'initialized' });
}

/** A server of our own, on the person's own `codex`. It leaves, with its commands, when its pipes close. */
export class OwnServer implements Server {
  readonly child: AgentProcess;
  private readonly program: string;

  constructor(
    cwd: string,
    private readonly env: Places['env'],
    onMessage: (message: Message) => void,
  ) {
    const program = findProgram('codex', env);
    if (!program) throw notInstalled('Codex', 'codex');
    this.program = program;
    const launch = { name: 'Codex', program, args: ['app-server'], cwd, env, graceMs: EXIT_GRACE_MS };
    this.child = new AgentProcess(launch, (record) => {
      const message = messageIn(record);
      if (message) onMessage(message);
      else this.child.settle(String(record.id), record);
    });
  }

  async call(method: string, params: object): Promise<JsonObject> {
    return resultOf(await this.child.request((id) => ({ id, method, params })));
  }

  write(record: object): void {
    this.child.write(record);
  }

  async greet(): Promise<void> {
    try {
      await introduce(this);
    } catch (error) {
      if (!(error instanceof RunExit)) throw error;
      // One from before the app server takes the word for a prompt, and fails for want of a terminal.
      throw isTooOld(await this.version()) ? tooOld('Codex', OLDEST_VERSION) : didNotStart(error, 'codex');
    }
  }

  private version(): Promise<string> {
    const options = { env: this.env, timeout: VERSION_TIMEOUT_MS, killSignal: 'SIGKILL' as const };
    return new Promise((resolve) => {
      const command = spawnable(this.program, ['--version'], this.env);
      execFile(...command, options, (_error, stdout) => resolve(stdout)).stdin?.end();
    });
  }
}
