import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { dataFolder, makePrivateFolder } from '../../../native/os/data-folder.ts';
import { electronLaunch } from '../../../native/electron-runtime.ts';
import { obtainElectron } from '../../../native/setup/install-electron.ts';
import { Refusal } from '../../api/language.ts';
import { HostSilent } from '../../host/transport/socket-client.ts';
import { withHostIfAny } from '../kit/host-access.ts';

const START_DEADLINE_MS = 60_000;
const CHECK_MS = 50;

/** Starts the app unless a host is running, and returns when one answers. */
export async function ensureHost(): Promise<void> {
  const running = (): Promise<boolean> => withHostIfAny((host) => Promise.resolve(host !== null));
  if (await running()) return;
  obtainElectron();
  const { command, args } = electronLaunch();
  makePrivateFolder(dataFolder());
  const logFile = join(dataFolder(), 'app.log');
  const log = openSync(logFile, 'w', 0o600);
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const app = spawn(command, args, { env, detached: true, stdio: ['ignore', log, log] });
  closeSync(log);
  app.unref();

  const deadline = Date.now() + START_DEADLINE_MS;
  const stillStarting = (error: unknown): false => {
    if (error instanceof HostSilent) return false;
    throw error;
  };
  while (!(await running().catch(stillStarting))) {
    // It also leaves, with 0, when another copy got there first.
    const failed = app.signalCode !== null || (app.exitCode ?? 0) !== 0;
    if (failed || Date.now() > deadline) {
      const cause = readFileSync(logFile, 'utf8').trim().split('\n').slice(-2).join(' ');
      throw new Refusal('The app did not start: {{cause}}', { cause: cause || logFile });
    }
    await delay(CHECK_MS);
  }
}
