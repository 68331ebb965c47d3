// The `pickle` on the person's PATH. It only calls the data folder's launcher, which follows the app when it moves.
import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, relative } from 'node:path';
import type { Installation } from '../../electron/api/methods/install.ts';
import { Refusal } from '../../electron/api/language.ts';
import { batchFile, batchPath } from '../os/batch-file.ts';
import { commandLine } from '../os/shell-words.ts';

const windows = process.platform === 'win32';

/** In a folder that needs no administrator. */
function commandFile(): string {
  return windows
    ? join(homedir(), 'AppData', 'Local', 'Microsoft', 'WindowsApps', 'pickle.cmd')
    : join(homedir(), '.local', 'bin', 'pickle');
}

function scriptFor(launcher: string): string {
  return windows
    ? batchFile([`${batchPath(launcher, process.env)} %*`])
    : `#!/bin/sh\nexec ${commandLine([launcher])} "$@"\n`;
}

function stateOf(file: string, launcher: string): Installation['command']['state'] {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return 'absent';
  // The second is what 0.1.0 wrote on Windows.
  const isOurs = [scriptFor(launcher), `@"${launcher}" %*\r\n`].some(
    (script) =>
      stats.isFile() && stats.size === Buffer.byteLength(script) && readFileSync(file, 'utf8') === script,
  );
  return isOurs ? 'installed' : 'foreign';
}

export function commandState(launcher: string): Installation['command'] {
  const file = commandFile();
  const folder = dirname(file);
  const path = process.env.PATH?.split(delimiter) ?? [];
  const isOnPath = path.some((entry) => entry !== '' && relative(entry, folder) === '');
  return { file, folder, state: stateOf(file, launcher), isOnPath };
}

export function installCommand(launcher: string): void {
  const { file, folder, state } = commandState(launcher);
  if (state === 'installed') return;
  if (state === 'foreign') throw new Refusal('{{file}} exists already, and was left as it is.', { file });
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, scriptFor(launcher), { mode: 0o755, flag: 'wx' });
}

export function removeCommand(launcher: string): void {
  const { file, state } = commandState(launcher);
  if (state === 'installed') rmSync(file);
}
