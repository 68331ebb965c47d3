import { join } from 'node:path';
import { appFile } from '../../native/app-files.ts';
import { writeLauncher } from '../../native/os/launcher.ts';
import { commandLine } from '../../native/os/shell-words.ts';

/** A line that runs the bundled Pi in a terminal. The person may have no `pi` of their own, or an older one. */
export function piCommand(dataFolder: string, args: string[], cwd?: string): string {
  const launcher = writeLauncher(join(dataFolder, 'bin'), 'pi', appFile('dist', 'pi-entry.js'));
  return commandLine([launcher, ...args], cwd);
}
