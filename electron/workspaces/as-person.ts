// Runs `git` or `gh` as the person would in a terminal, with their hooks, signing and logins, but with nobody to prompt.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { killIfAlive } from '../../native/os/processes.ts';
import { findProgram } from '../../native/os/programs.ts';
import { inert } from '../api/inert.ts';
import { Refusal, t } from '../api/language.ts';
import type { ToolOutcome } from '../api/model/changes.ts';
import { finishesWithin } from '../base/timing.ts';

/** A hook may run a test suite, and a signing key may ask for a touch. */
const SILENCE_MS = 5 * 60_000;
/** A hook may leave a program behind that holds the pipes open. */
const DRAIN_MS = 500;
/** For a hook that was stopped to bring back the edits that it had put aside. */
const KILL_AFTER_MS = 10_000;
const MAX_OUTPUT_CHARS = 64_000;
/** The host may have been started from another repository's hook, or from a terminal that a prompt would land on. */
const NOT_INHERITED = /^(GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)|GPG_TTY|GH_REPO)$/;
const NO_PROMPTS = { GIT_TERMINAL_PROMPT: '0', GIT_EDITOR: ':', GH_PROMPT_DISABLED: '1' };

export interface Errand {
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  silenceMs?: number;
}

export function requireProgram(env: NodeJS.ProcessEnv, name: 'git' | 'gh'): string {
  const program = findProgram(name, env);
  if (!program) throw new Refusal('{{program}} is not installed, or is not on the PATH.', { program: name });
  return program;
}

/** `index` stands in for the repository's own. Rejects only when the program cannot be started. */
export async function runAsPerson(
  [name, ...args]: ['git' | 'gh', ...string[]],
  { cwd, env, signal, silenceMs = SILENCE_MS }: Errand,
  { input, index }: { input?: string | Buffer; index?: string } = {},
): Promise<ToolOutcome & { stdout: string }> {
  if (signal?.aborted) return { ok: false, output: t('Stopped'), stdout: '' };
  const inherited = Object.fromEntries(Object.entries(env).filter(([key]) => !NOT_INHERITED.test(key)));
  const child = spawn(requireProgram(env, name), args, {
    cwd,
    env: { ...inherited, ...NO_PROMPTS, ...(index && { GIT_INDEX_FILE: index }) },
    // A session of its own has no terminal, so whatever would ask on one fails at once.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  let [output, stdout, whyEnded] = ['', '', ''];
  const kill = (how: NodeJS.Signals): void => {
    if (child.pid) killIfAlive(process.platform === 'win32' ? child.pid : -child.pid, how);
  };
  let lastResort: NodeJS.Timeout | undefined;
  const end = (why: string): void => {
    whyEnded = why;
    // As Control-C does: lint-staged and pre-commit tidy up on no other signal.
    kill('SIGINT');
    lastResort ??= setTimeout(kill, KILL_AFTER_MS, 'SIGKILL');
  };
  const stop = (): void => end(t('Stopped'));
  const silence = setTimeout(() => end(t('It printed nothing for too long, so it was stopped.')), silenceMs);
  signal?.addEventListener('abort', stop);
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-MAX_OUTPUT_CHARS);
      if (stream === child.stdout) stdout = (stdout + text).slice(-MAX_OUTPUT_CHARS);
      if (child.exitCode === null) silence.refresh();
    });
  }
  child.stdin.on('error', () => undefined).end(input);

  const closed = new Promise((resolve) => child.once('close', resolve));
  const [code] = (await once(child, 'exit').finally(() => {
    for (const timer of [silence, lastResort]) clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  })) as [number | null];
  // Git does not wait for a hook that is tidying up, which still needs the index that it was given.
  const isOver = await finishesWithin(whyEnded ? KILL_AFTER_MS : DRAIN_MS, closed);
  if (whyEnded && !isOver) kill('SIGKILL');
  return { ok: code === 0, output: inert(`${output.trimEnd()}\n${whyEnded}`).trim(), stdout };
}
