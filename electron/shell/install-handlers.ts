import { app } from 'electron';
import { autostartsOnLinux, setAutostartOnLinux } from '../../native/setup/autostart.ts';
import { electronArguments } from '../../native/electron-runtime.ts';
import { launcherIn } from '../../native/os/launcher.ts';
import { commandState, installCommand, removeCommand } from '../../native/setup/command.ts';
import type { Installation, InstallMethods } from '../api/methods/install.ts';
import { Refusal } from '../api/language.ts';
import type { Handlers } from '../api/methods/table.ts';
import { refreshLauncher } from '../store/hook-launcher.ts';

const ownCommand = (): string[] => [process.execPath, ...electronArguments()];

/** Only Windows reads these, and it joins them unquoted. */
const loginArguments = (): string[] => electronArguments().map((word) => `"${word}"`);

function loginState(): Installation['login'] {
  if (process.platform === 'linux') return autostartsOnLinux(ownCommand()) ? 'on' : 'off';
  // macOS starts a bundle with no arguments, which for an unpackaged app is a bare Electron.
  if (process.platform === 'darwin' && !app.isPackaged) return 'needsPackage';
  const { openAtLogin, status } = app.getLoginItemSettings({ args: loginArguments() });
  if (status === 'requires-approval') return 'needsApproval';
  return openAtLogin ? 'on' : 'off';
}

function setLogin(enabled: boolean): void {
  if (loginState() === 'needsPackage')
    throw new Refusal('On macOS, only the packaged app can start at login.');
  if (process.platform === 'linux') setAutostartOnLinux(enabled ? ownCommand() : null);
  else app.setLoginItemSettings({ openAtLogin: enabled, args: loginArguments() });
}

export function installHandlers(dataFolder: string): Handlers<InstallMethods, unknown> {
  const launcher = launcherIn(dataFolder);
  const installation = (): Installation => ({ command: commandState(launcher), login: loginState() });
  return {
    installation,
    installCommand: ({ installed }) => {
      if (installed) {
        refreshLauncher(dataFolder);
        installCommand(launcher);
      } else removeCommand(launcher);
      return installation();
    },
    startAtLogin: ({ enabled }) => {
      setLogin(enabled);
      return installation();
    },
  };
}
