import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Refusal } from '../electron/api/language.ts';
import { appFile } from './app-files.ts';

/** Where set-up keeps a runtime that is not Electron's own download. In the checkout, so HOME plays no part. */
export const SPARE_RUNTIME = appFile('node_modules', '.cache', 'pickle-hud', 'electron');

const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};
const EXECUTABLE = EXECUTABLES[process.platform] ?? 'electron';
const SETUID = 0o4000;

/** The folder of the `electron` npm package, which is not loaded because that starts a download. */
export function electronPackage(): string | undefined {
  const folders = createRequire(appFile('package.json')).resolve.paths('electron') ?? [];
  return folders.map((folder) => join(folder, 'electron')).find((path) => existsSync(path));
}

/** Whether this is the packaged app's own program, as the app or as Node, where `app.isPackaged` is not to be had. */
export function isPackaged(): boolean {
  const resources = process.platform === 'darwin' ? '../Resources' : 'resources';
  return appFile() === join(dirname(process.execPath), resources, 'app');
}

export function findElectron(): string | undefined {
  if (isPackaged()) return process.execPath;
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  const npmPackage = electronPackage();
  const folders = override ? [override] : [...(npmPackage ? [join(npmPackage, 'dist')] : []), SPARE_RUNTIME];
  return folders.map((folder) => join(folder, EXECUTABLE)).find((path) => existsSync(path));
}

export function requireElectron(): string {
  const executable = findElectron();
  if (executable) return executable;
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  throw folder
    ? new Refusal('ELECTRON_OVERRIDE_DIST_PATH is {{folder}}, which holds no Electron.', { folder })
    : new Refusal('Electron is not installed. "pickle open" gets it.');
}

/** On Linux, Chromium's sandbox needs either user namespaces or its helper program set to run as root. */
function requireSandbox(executable: string): void {
  const helper = join(dirname(realpathSync(executable)), 'chrome-sandbox');
  const stats = statSync(helper, { throwIfNoEntry: false });
  if (stats?.uid === 0 && stats.mode & SETUID) return;
  const namespacesAreBarred = spawnSync('unshare', ['--user', '--map-root-user', 'true']).status === 1;
  if (!namespacesAreBarred) return;
  throw new Refusal(
    "This system bars user namespaces, so Chromium's sandbox needs its helper. Run: sudo chown root {{helper}} && sudo chmod 4755 {{helper}}",
    { helper: `'${helper.replaceAll("'", `'\\''`)}'` },
  );
}

/** What Electron is started with. The packaged app's start script, native/setup/start-linux.sh, does the same. */
export function electronArguments(): string[] {
  return [
    ...(isPackaged() ? [] : [appFile()]),
    // Under native Wayland a window can be neither placed nor kept on top. Only an argument is early enough.
    ...(process.platform === 'linux' && process.env.DISPLAY ? ['--ozone-platform=x11'] : []),
    // Chromium will not start its sandbox as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}

/** The command that starts the app. Throws a `Refusal` that names the remedy if it could not start. */
export function electronLaunch(): { command: string; args: string[] } {
  const command = requireElectron();
  const args = electronArguments();
  if (process.platform === 'linux' && !args.includes('--no-sandbox')) requireSandbox(command);
  return { command, args };
}
