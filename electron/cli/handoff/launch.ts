// Runs the target in this terminal.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { commandLine } from '../../../native/os/shell-words.ts';
import { Refusal, t } from '../../api/language.ts';
import type { Launch } from '../../handoff/launch/delivery.ts';
import { POINTER_MS, removePointers } from '../../handoff/launch/pointers.ts';
import { warn } from '../kit/output.ts';

/** An editor's command returns at once, so only the person knows when its agent has read the pointer. */
async function removeWhenRead(pointer: string, dataFolder: string): Promise<void> {
  if (!process.stdin.isTTY) {
    warn(
      t('{{file}} points to the brief. “pickle handoff --remove-pointers” takes that out.', {
        file: pointer,
      }),
    );
    return;
  }
  warn(
    t('{{file}} points to the brief. Start a chat in the editor, then press Enter here to take that out.', {
      file: pointer,
    }),
  );
  const signal = AbortSignal.timeout(POINTER_MS);
  await Promise.race([
    once(process.stdin, 'data', { signal }),
    once(process, 'SIGINT'),
    once(process, 'SIGHUP'),
  ]).catch(() => undefined);
  process.stdin.destroy();
  removePointers(dataFolder, ({ file }) => file === pointer);
}

/** With `keepStdout`, the target prints to stderr, so that ours stays one JSON value. */
export async function launchHere(
  { argv, cwd, pointer }: Launch,
  dataFolder: string,
  keepStdout: boolean,
): Promise<void> {
  // On Windows, npm installs programs as .cmd files, which only a shell runs.
  const [program = '', ...args] =
    process.platform === 'win32' ? ['powershell.exe', '-NoProfile', '-Command', commandLine(argv)] : argv;
  // Ctrl-C is meant for the target, which gets it too.
  const ignore = (): void => undefined;
  process.on('SIGINT', ignore);
  try {
    const child = spawn(program, args, { cwd, stdio: ['inherit', keepStdout ? 2 : 'inherit', 'inherit'] });
    const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
    if (code !== 0)
      throw new Refusal('{{program}} ended with {{code}}.', {
        program: argv[0] ?? '',
        code: code ?? signal ?? '',
      });
  } catch (error) {
    removePointers(dataFolder, ({ file }) => file === pointer);
    throw error;
  } finally {
    process.off('SIGINT', ignore);
  }
  if (pointer) await removeWhenRead(pointer, dataFolder);
}
