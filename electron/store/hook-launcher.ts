// What installed hooks call: a launcher in the data folder, which needs neither a PATH nor a Node.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { appFile } from '../../native/app-files.ts';
import { launcherIn, writeLauncher } from '../../native/os/launcher.ts';
import { runsFromPassingPlace } from '../../native/os/mac-bundle.ts';
import { Refusal } from '../api/language.ts';

/** Points every installed hook at this copy of the app. */
export function refreshLauncher(dataFolder: string): void {
  if (runsFromPassingPlace())
    throw new Refusal('Move Pickle HUD to the Applications folder first, and open it from there.');
  // Not on the helper: `pickle open` starts the program that it runs on.
  writeLauncher(join(dataFolder, 'bin'), 'pickle', appFile('dist', 'pickle.cjs'), process.execPath);
}

/** The app may have moved or been updated since the hooks were installed. */
export function refreshLauncherIfAny(dataFolder: string): void {
  if (existsSync(launcherIn(dataFolder)) && !runsFromPassingPlace()) refreshLauncher(dataFolder);
}
