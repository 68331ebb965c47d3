import { type ChildProcess, spawn, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { causeOf } from '../../api/language.ts';
import type { Chore } from '../../api/model/worktrees.ts';
import { finishesWithin } from '../../base/timing.ts';

const KEPT_CHARS = 64_000;
const GRACE_MS = 2000;
/** What it left running in the background may hold the pipes open for good. */
const DRAIN_MS = 300;

/** Descriptor 3 is a pipe from the host. If that closes with no line, the host has died, and the command dies too. */
const WITH_WATCHDOG =
  '( (trap "" TERM; read _ <&3 || kill -KILL 0) >/dev/null 2>&1 & ); exec /bin/sh -c "$0" 3<&-';
const HAS_GROUPS = process.platform !== 'win32';

function start(command: string, cwd: string, env: NodeJS.ProcessEnv): ChildProcess {
  if (!HAS_GROUPS) return spawn(command, { cwd, env, shell: true, windowsHide: true, stdio: ['ignore'] });
  const stdio = ['ignore', 'pipe', 'pipe', 'pipe'] satisfies StdioOptions;
  const child = spawn('/bin/sh', ['-c', WITH_WATCHDOG, command], { cwd, env, detached: true, stdio });
  const watchdog = (child.stdio[3] as Writable).on('error', () => undefined);
  // What a finished command left running, such as a database, stays.
  return child.on('exit', () => watchdog.end('\n'));
}

/** Runs the chore's command in a shell, and fills the chore in as it goes. It ends with the host, however that ends. */
export async function runChore(
  chore: Chore,
  cwd: string,
  env: NodeJS.ProcessEnv,
  stopped: AbortSignal,
): Promise<void> {
  if (stopped.aborted) {
    chore.outcome = 'interrupted';
    return;
  }
  const child = start(chore.command, cwd, env);
  const keep = (text: string): void => void (chore.output = (chore.output + text).slice(-KEPT_CHARS));
  const pipes = [child.stdout, child.stderr].map((pipe) => pipe?.setEncoding('utf8').on('data', keep));
  const drained = new Promise((resolve) => child.on('close', resolve));

  const signal = (name: NodeJS.Signals): void => {
    try {
      if (child.pid) process.kill(HAS_GROUPS ? -child.pid : child.pid, name);
    } catch {
      // It has just ended.
    }
  };
  const stop = (): void => {
    signal('SIGTERM');
    void finishesWithin(GRACE_MS, drained).then(() => signal('SIGKILL'));
  };
  stopped.addEventListener('abort', stop);
  const [exitCode = null] = (await once(child, 'exit').catch((error: unknown) => {
    keep(causeOf(error));
    return [];
  })) as [number?];
  stopped.removeEventListener('abort', stop);
  await finishesWithin(DRAIN_MS, drained);
  for (const pipe of pipes) pipe?.off('data', keep);
  chore.exitCode = exitCode;
  // A command that is told to stop may still exit with 0.
  chore.outcome = (stopped.aborted as boolean) ? 'interrupted' : exitCode === 0 ? 'ok' : 'failed';
}
