// Finds and runs the `pickle` command.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { workspace } from 'vscode';
import { dataFolder } from '../os/data-folder.ts';
import { launcherIn } from '../os/launcher.ts';
import { findProgram } from '../os/programs.ts';
import { SECTION } from './manifest.ts';

export class CommandMissing extends Error {}

export interface Outcome {
  stdout: string;
  /** The cause, where it failed. */
  failure?: string;
}

/** The launcher comes last: after the app has moved, only another copy of the command can repair it. */
export function findPickle(): string | undefined {
  // There the command is a batch file, which only a shell can run.
  if (process.platform === 'win32') return undefined;
  const chosen = workspace.getConfiguration(SECTION).get<string>('command')?.trim();
  const candidates = chosen
    ? [chosen.replace(/^~(?=\/)/, homedir)]
    : [findProgram('pickle', process.env), launcherIn(dataFolder())];
  return candidates.find((file) => file && isAbsolute(file) && existsSync(file));
}

function requirePickle(): string {
  const program = findPickle();
  if (program) return program;
  if (process.platform === 'win32')
    throw new Error('On Windows this extension works only in a WSL or remote window.');
  throw new CommandMissing(
    `The pickle command was not found. Install it in Pickle HUD, under Settings → General, or give its whole path in ${SECTION}.command.`,
  );
}

/** The app that a command starts hands its environment to agents, where the editor's own variables would mislead. */
function environment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('VSCODE_')));
}

export function tryPickle(args: string[], input = ''): Promise<Outcome> {
  const program = requirePickle();
  const options = { cwd: homedir(), env: environment(), maxBuffer: Infinity };
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      // Warnings come first, and the cause last.
      const cause = stderr.match(/(?<=^pickle: ).+/gm)?.at(-1) ?? stderr.trim();
      resolve({ stdout, failure: error ? cause || error.message : undefined });
    });
    // A command that refuses leaves without reading it.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

export async function pickle(args: string[], input?: string): Promise<string> {
  const { stdout, failure } = await tryPickle(args, input);
  if (failure !== undefined) throw new Error(failure);
  return stdout.trim();
}

export async function pickleJson<Result>(args: string[], input?: string): Promise<Result> {
  return JSON.parse(await pickle([...args, '--json'], input)) as Result;
}
