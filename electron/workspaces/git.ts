// Runs git for all but the person's own commits and pushes (as-person.ts). It takes no optional lock, and starts no monitor that a repository names.
import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { delimiter } from 'node:path';
import { promisify } from 'node:util';
import { isFinderFile, realFolder, withAncestors } from '../base/paths.ts';

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const TIMEOUT_MS = 30_000;
/** For an answer that a person is waiting for, and can do without. */
const QUICK_TIMEOUT_MS = 5_000;
const OPTIONS = ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false'];

/** These say how git is set up. Any other `GIT_` variable may come from a git hook, and point at its repository. */
const SET_UP = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|EXEC_PATH)$/;

function environmentOf(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !/^GIT_/i.test(name) || SET_UP.test(name))),
    // A dotfiles repository in the home folder would otherwise claim every plain folder below it.
    GIT_CEILING_DIRECTORIES: withAncestors(realFolder(env.HOME ?? homedir())).join(delimiter),
  };
}

/** Node's message begins with our whole command line, which tells the person nothing. */
function failInItsWords(error: Error & { stderr?: Buffer }): never {
  error.message = error.stderr?.toString().trim() || error.message;
  throw error;
}

/** Git's output. Rejects unless it succeeds. */
export async function git(
  cwd: string,
  env: NodeJS.ProcessEnv,
  args: string[],
  { input, timeout = TIMEOUT_MS }: { input?: string; timeout?: number } = {},
): Promise<Buffer> {
  const running = promisify(execFile)('git', [...OPTIONS, ...args], {
    cwd,
    env: environmentOf(env),
    encoding: 'buffer',
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout,
  });
  running.child.stdin?.on('error', () => undefined).end(input);
  return (await running.catch(failInItsWords)).stdout;
}

/** Null when git fails or is slow. Exit code 1 is no failure: with it `check-ignore` says “none”. */
export function gitText(
  cwd: string,
  env: NodeJS.ProcessEnv,
  args: string[],
  input?: string,
): Promise<string | null> {
  return git(cwd, env, args, { input, timeout: QUICK_TIMEOUT_MS }).then(String, (error: unknown) => {
    const { code, stdout } = error as { code: unknown; stdout: Buffer };
    return code === 1 ? stdout.toString() : null;
  });
}

export function workTreeOf(cwd: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  return git(cwd, env, ['rev-parse', '--show-toplevel']).then(
    (output) => output.toString().slice(0, -1) || null,
    () => null,
  );
}

/** Of a line of `git status --porcelain`. Finder neither stages nor removes its file. */
export function isFindersChange(line: string): boolean {
  return /^(\?\?|!!| M)/.test(line) && isFinderFile(line.slice(3));
}
