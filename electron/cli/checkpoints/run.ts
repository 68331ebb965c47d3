// `pickle run`: a command under a checkpoint. It runs, and ends as it ended, whatever state the store is in.
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { dataFolder } from '../../../native/os/data-folder.ts';
import { commandLine } from '../../../native/os/shell-words.ts';
import type { CommandResult } from '../../agents/kit/hooks/hooks.ts';
import { causeOf, t } from '../../api/language.ts';
import { statusOf } from '../../checkpoints/commands/command-log.ts';
import { recordRun } from '../../checkpoints/hooks/handle.ts';
import { logProblem } from '../../checkpoints/hooks/problems.ts';
import { jsonText, warn } from '../kit/output.ts';
import { OutputTap } from './run-output.ts';

const PASSED_ON: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'];
/** Someone ended it. Any other signal is a crash. */
const INTERRUPTING: readonly string[] = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGKILL', 'SIGPIPE'];
const EXIT_NOT_FOUND = 127;
const EXIT_CANNOT_RUN = 126;

interface Exit {
  code: number;
  signal: NodeJS.Signals | null;
  /** Why it never started, or why its output was lost. */
  failure?: string;
}

function runToEnd([program = '', ...args]: string[], env: NodeJS.ProcessEnv, tap: OutputTap): Promise<Exit> {
  // The command is running before `spawn` returns. A signal in between must wait to be passed on, not end us.
  for (const signal of PASSED_ON) process.on(signal, () => undefined);
  const exit = new Promise<Exit>((resolve, reject) => {
    const child = spawn(program, args, { env, stdio: ['inherit', ...tap.descriptors] });
    // A terminal sends these two to the command itself.
    const isTyped = (signal: string): boolean =>
      ['SIGINT', 'SIGQUIT'].includes(signal) && [0, 1, 2].some(isatty);
    for (const signal of PASSED_ON) process.on(signal, () => isTyped(signal) || child.kill(signal));
    child.on('error', reject);
    child.on('exit', (code, signal) =>
      resolve({ code: code ?? 128 + constants.signals[signal ?? 'SIGKILL'], signal }),
    );
  });
  tap.release();
  // `spawn` throws some failures and emits others.
  return exit.catch((error: unknown) => {
    const { code = causeOf(error) } = error as NodeJS.ErrnoException;
    const failure = t('{{program}} could not be started ({{cause}}).', { program, cause: code });
    return { code: code === 'ENOENT' || !program ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, signal: null, failure };
  });
}

/** The command wrote to our pipe, so it saw either no error or a reader that left. */
function withLostOutput(exit: Exit, error: Error): Exit {
  const failure = t('The output could not be written ({{cause}}).', { cause: causeOf(error) });
  return exit.code === 0 || exit.signal === 'SIGPIPE'
    ? { code: 1, signal: null, failure }
    : { ...exit, failure };
}

/** With `json` the command's output goes to standard error, which leaves standard output to the result. */
export async function run(argv: string[], env: NodeJS.ProcessEnv, json: boolean): Promise<void> {
  const folder = dataFolder();
  const call = { id: crypto.randomUUID(), command: commandLine(argv) };
  const record = (result?: CommandResult): Promise<void> =>
    recordRun(folder, { ...call, result }).catch((error: unknown) => logProblem(folder, 'run', error));

  await record();
  const tap = new OutputTap(json ? process.stderr : process.stdout);
  const exit = await runToEnd(argv, env, tap);
  await tap.drain();
  const { code, signal, failure } = tap.failure ? withLostOutput(exit, tap.failure) : exit;
  if (failure) warn(failure);
  const result: CommandResult = {
    status: code === 0 ? 'succeeded' : INTERRUPTING.includes(signal ?? '') ? 'interrupted' : 'failed',
    exitCode: code,
    output: [tap.text(), failure].filter(Boolean).join('\n'),
    outputChars: tap.bytes,
  };
  await record(result);
  const status = statusOf(call.command, result);

  if (json)
    await new Promise((resolve) =>
      process.stdout.write(`${jsonText({ status, exitCode: code, signal }, 2)}\n`, resolve),
    );
  process.exitCode = code;
  if (!signal) return;
  // Node ignores some signals until their last listener has gone.
  if (signal !== 'SIGKILL') process.on(signal, () => undefined).removeAllListeners(signal);
  process.kill(process.pid, signal);
}
