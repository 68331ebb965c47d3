import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { watchOver } from '../../agents/kit/run/agent-process.ts';
import { causeOf } from '../../api/language.ts';
import type { Chore } from '../../api/model/worktrees.ts';
import { finishesWithin } from '../../base/timing.ts';

const KEPT_CHARS = 64_000;
const GRACE_MS = 2000;
/** What it left running in the background may hold the pipes open for good. */
const DRAIN_MS = 300;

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
  const hasGroup = process.platform !== 'win32';
  const child = spawn(chore.command, {
    ...{ cwd, env, shell: true, detached: hasGroup, windowsHide: true },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  watchOver(child, { graceMs: 1000 });
  const keep = (text: string): void => void (chore.output = (chore.output + text).slice(-KEPT_CHARS));
  const pipes = [child.stdout, child.stderr].map((pipe) => pipe.setEncoding('utf8').on('data', keep));
  const drained = new Promise((resolve) => child.on('close', resolve));

  const signal = (name: NodeJS.Signals): void => {
    try {
      if (child.pid) process.kill(hasGroup ? -child.pid : child.pid, name);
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
  for (const pipe of pipes) pipe.off('data', keep);
  chore.exitCode = exitCode;
  // A command that is told to stop may still exit with 0.
  chore.outcome = (stopped.aborted as boolean) ? 'interrupted' : exitCode === 0 ? 'ok' : 'failed';
}
