import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type {
  JsonAgentSessionEvent,
  RpcCommand,
  RpcExtensionUIRequest,
  RpcExtensionUIResponse,
  RpcResponse,
} from '@earendil-works/pi-coding-agent';
import { appFile } from '../../../../native/app-files.ts';
import { causeOf } from '../../../api/language.ts';
import { excerpt } from '../../../api/wording/words.ts';
import { parseObject } from '../../../base/json.ts';
import { LineSplitter } from '../../../base/line-splitter.ts';
import { RunExit } from '../../runner.ts';
import { EXIT_GRACE_MS } from './bridge.ts';

const STDERR_CHARS = 4000;
const CAUSE_CHARS = 300;

export type PiEvent =
  | JsonAgentSessionEvent
  | RpcExtensionUIRequest
  | { type: 'extension_error'; extensionPath: string; error: string };

type Success<Type> = Extract<RpcResponse, { command: Type; success: true }>;
export type ResponseData<Type> = Success<Type> extends { data: infer Data } ? Data : undefined;

export interface PiLaunch {
  cwd: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

function tellingLine(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => line.trim() && !line.startsWith('Warning:'));
  return excerpt(lines.findLast((line) => /^\w*Error\b/.test(line)) ?? lines.at(-1) ?? '', CAUSE_CHARS);
}

/** One Pi in RPC mode: requests, events and its end. */
export class PiProcess {
  /** Resolves when the process is gone, for whatever reason. */
  readonly exited: Promise<RunExit>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly pending = new Map<string, (response: RpcResponse) => void>();
  private exit: RunExit | undefined;
  private readonly exitListeners = new Set<(exit: RunExit) => void>();
  private nextId = 0;
  private stderr = '';

  constructor({ cwd, args, env }: PiLaunch, onEvent: (event: PiEvent) => void) {
    this.child = spawn(process.execPath, [appFile('dist', 'pi-entry.js'), '--driven', ...args], {
      cwd,
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
      // Its own process group, so that Control-C on the host lets the host end it in order.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    const deliver = (event: PiEvent): void => {
      try {
        onEvent(event);
      } catch (error) {
        // Extensions are untyped and can send anything. That must not cost the lines after it, or the host.
        console.error(`Passed over an event from Pi: ${causeOf(error)}`);
      }
    };
    const lines = new LineSplitter({
      line: (text) => {
        const record = parseObject(text) as RpcResponse | PiEvent | undefined;
        if (record?.type === 'response') this.pending.get(record.id ?? '')?.(record);
        else if (record) deliver(record);
      },
      // Only events repeat that much of the conversation, and the file has it too.
      oversized: () => undefined,
    });
    this.child.stdout.on('data', (chunk: Buffer) => lines.push(chunk));
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-STDERR_CHARS);
    });
    // A broken pipe means an exit, which is reported below.
    this.child.stdin.on('error', () => undefined);

    this.exited = new Promise((resolve) => {
      const ended = (how: string): void => {
        const cause = [how, tellingLine(this.stderr)].filter(Boolean).join(': ');
        const exit = (this.exit ??= new RunExit('Pi stopped unexpectedly ({{cause}}).', { cause }));
        resolve(exit);
        for (const listener of this.exitListeners) listener(exit);
      };
      this.child.on('error', (error) => ended(error.message));
      // Not `close`: a command that Pi started may keep the pipes open. One more turn lets them drain.
      this.child.on('exit', (code, signal) => setImmediate(ended, signal ?? `exit code ${code ?? 0}`));
    });
  }

  get pid(): number | null {
    return this.child.pid ?? null;
  }

  request<Command extends RpcCommand>(command: Command): Promise<ResponseData<Command['type']>> {
    if (this.exit) return Promise.reject(this.exit);
    const id = String(this.nextId++);
    return new Promise((resolve, reject) => {
      this.exitListeners.add(reject);
      this.pending.set(id, (response) => {
        this.pending.delete(id);
        this.exitListeners.delete(reject);
        if (!response.success) reject(new Error(response.error));
        else resolve(('data' in response ? response.data : undefined) as ResponseData<Command['type']>);
      });
      this.write({ ...command, id });
    });
  }

  write(record: RpcCommand | RpcExtensionUIResponse): void {
    this.child.stdin.write(`${JSON.stringify(record)}\n`);
  }

  /** Asks Pi to leave, and kills it if it lingers. */
  async close(): Promise<void> {
    this.child.stdin.end();
    // At a second signal it would leave at once.
    if (!this.child.killed) this.child.kill('SIGTERM');
    const deadline = setTimeout(() => this.child.kill('SIGKILL'), EXIT_GRACE_MS);
    await this.exited;
    clearTimeout(deadline);
  }
}
