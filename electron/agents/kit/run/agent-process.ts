import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { findProcesses, isAlive } from '../../../../native/os/processes.ts';
import { spawnable } from '../../../../native/os/programs.ts';
import { causeOf } from '../../../api/language.ts';
import { excerpt, inert } from '../../../api/wording/words.ts';
import { type JsonObject, parseObject } from '../../../base/json.ts';
import { LineSplitter } from '../../../base/line-splitter.ts';
import { RunExit } from '../../runner.ts';

const STDERR_CHARS = 4000;
const CAUSE_CHARS = 300;
const ORPHAN_CHECK_MS = 50;
/** A script that starts an agent may print a line of its own first. */
const NONSENSE_PATIENCE_MS = 10_000;

export interface AgentLaunch {
  /** For messages. */
  name: string;
  program: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** How long it may take to leave once asked. */
  graceMs: number;
  /** For an agent that would go on with its turn after its host has died. */
  needsWatchdog?: boolean;
  /** For an agent that leaves in order at the end of its input, but not at a signal. */
  leavesAtEndOfInput?: boolean;
}

function tellingLine(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => line.trim() && !line.startsWith('Warning:'));
  return excerpt(lines.findLast((line) => /^\w*Error\b/.test(line)) ?? lines.at(-1) ?? '', CAUSE_CHARS);
}

/** Its input is a pipe from the host, which closes however the host ends. Then it ends the agent, as `close` does. */
const WATCHDOG =
  'read _; kill -"$2" "$0"; for _ in $(seq "$1"); do sleep 1; kill -0 -"$0" || exit; done; kill -9 -"$0"';

function watchOver(agent: ChildProcess, { graceMs, leavesAtEndOfInput }: AgentLaunch): void {
  if (agent.pid === undefined || process.platform === 'win32') return;
  const args = [
    '-c',
    WATCHDOG,
    String(agent.pid),
    String(Math.ceil(graceMs / 1000)),
    leavesAtEndOfInput ? '0' : 'TERM',
  ];
  const watchdog = spawn('/bin/sh', args, {
    env: { PATH: '/usr/bin:/bin' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watchdog.on('error', console.error);
  agent.on('exit', () => watchdog.kill('SIGKILL'));
}

/** Waits for the agent of a dead host to go. `programs` tell it from whatever has taken its pid since. */
export async function outlast(pid: number, programs: readonly string[], graceMs: number): Promise<void> {
  const orphan = isAlive(pid) && (await findProcesses(programs)).some((found) => found.pid === pid);
  const deadline = Date.now() + graceMs + 2000;
  while (orphan && isAlive(pid) && Date.now() < deadline) await delay(ORPHAN_CHECK_MS);
}

/** An agent that speaks one JSON object to a line, each way. */
export class AgentProcess {
  /** Resolves when the process is gone, for whatever reason. */
  readonly exited: Promise<RunExit>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly waiting = new Map<string, PromiseWithResolvers<JsonObject>>();
  private exit: RunExit | undefined;
  private nextId = 0;
  private stderr = '';
  /** The first line that it printed, while it has printed no record. Null once it has. */
  private nonsense: string | null = '';
  private patience: NodeJS.Timeout | undefined;

  constructor(
    private readonly launch: AgentLaunch,
    onRecord: (record: JsonObject) => void,
  ) {
    const { name, program, args, cwd, env } = launch;
    // Its own process group, so that Control-C on the host lets the host end it in order.
    this.child = spawn(...spawnable(program, args, env), {
      cwd,
      env,
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    if (launch.needsWatchdog) watchOver(this.child, launch);
    const lines = new LineSplitter({
      line: (text) => {
        try {
          const record = parseObject(text);
          this.noteLine(record ? null : text.trim());
          if (record) onRecord(record);
        } catch (error) {
          // An agent or its plug-in can send anything. That must not cost the lines after it, or the host.
          console.error(`Passed over a message from ${name}: ${causeOf(error)}`);
        }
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
        clearTimeout(this.patience);
        const printed = this.nonsense && `it printed “${excerpt(inert(this.nonsense), CAUSE_CHARS)}”`;
        // A process that is killed outright has no last words.
        const words = how === 'SIGKILL' ? '' : tellingLine(this.stderr);
        const cause = [how, words || printed].filter(Boolean).join(': ');
        const exit = (this.exit ??= new RunExit('{{agent}} stopped unexpectedly ({{cause}}).', {
          agent: name,
          cause,
        }));
        resolve(exit);
        for (const { reject } of this.waiting.values()) reject(exit);
      };
      this.child.on('error', (error) => ended(error.message));
      // Not `close`: a command that it started may keep the pipes open. One more turn lets them drain.
      this.child.on('exit', (code, signal) => setImmediate(ended, signal ?? `exit code ${code ?? 0}`));
    });
  }

  get pid(): number | null {
    return this.child.pid ?? null;
  }

  write(record: object): void {
    this.child.stdin.write(`${JSON.stringify(record)}\n`);
  }

  /** Sends the record that `withId` makes, and resolves to what `settle` is given for that id. */
  request(withId: (id: string) => object): Promise<JsonObject> {
    if (this.exit) return Promise.reject(this.exit);
    const id = String(this.nextId++);
    const answer = Promise.withResolvers<JsonObject>();
    this.waiting.set(id, answer);
    this.write(withId(id));
    return answer.promise;
  }

  settle(id: string, response: JsonObject): void {
    this.waiting.get(id)?.resolve(response);
    this.waiting.delete(id);
  }

  /** Asks it to leave, and kills it if it lingers. */
  async close(): Promise<void> {
    this.child.stdin.end();
    // At a second signal it may leave at once, with its work unsaved.
    if (!this.child.killed && !this.launch.leavesAtEndOfInput) this.child.kill('SIGTERM');
    const deadline = setTimeout(() => this.child.kill('SIGKILL'), this.launch.graceMs);
    await this.exited;
    clearTimeout(deadline);
  }

  /** A program that prints words and never a record is not the agent, and would be waited for in vain. */
  private noteLine(nonsense: string | null): void {
    if (nonsense === null) {
      this.nonsense = null;
      clearTimeout(this.patience);
    } else if (this.nonsense === '' && nonsense) {
      this.nonsense = nonsense;
      this.patience = setTimeout(() => void this.close(), NONSENSE_PATIENCE_MS);
    }
  }
}
