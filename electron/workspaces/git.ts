// Read-only questions to the person's repository.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const TIMEOUT_MS = 30_000;

/** Inherited from a git hook, these would point git at another repository than the folder's. */
const REDIRECTS = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

export async function git(cwd: string, env: NodeJS.ProcessEnv, args: string[]): Promise<Buffer> {
  const { stdout } = await promisify(execFile)(
    'git',
    ['--no-optional-locks', '-c', 'core.fsmonitor=false', ...args],
    {
      cwd,
      env: { ...env, ...REDIRECTS },
      encoding: 'buffer',
      maxBuffer: MAX_OUTPUT_BYTES,
      timeout: TIMEOUT_MS,
    },
  );
  return stdout;
}

export function workTreeOf(cwd: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  return git(cwd, env, ['rev-parse', '--show-toplevel']).then(
    (output) => output.toString().slice(0, -1) || null,
    () => null,
  );
}
