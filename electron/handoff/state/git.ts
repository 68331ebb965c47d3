import { execFile } from 'node:child_process';
import type { Places } from '../../agents/agent.ts';

const TIMEOUT_MS = 5_000;

export type Environment = Places['env'];

/** Null when git fails. It takes no lock, and starts no monitor that the repository names. */
export function git(cwd: string, args: string[], env: Environment, input = ''): Promise<string | null> {
  return new Promise((resolve) => {
    const child = execFile(
      'git',
      ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false', ...args],
      { cwd, env, timeout: TIMEOUT_MS, maxBuffer: 2 ** 26 },
      // `check-ignore` exits with 1 when nothing is ignored.
      (error, stdout) => resolve(!error || error.code === 1 ? stdout : null),
    );
    child.stdin?.on('error', () => undefined).end(input);
  });
}
