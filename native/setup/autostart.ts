// Starting at login on Linux, by freedesktop.org's Autostart and Desktop Entry specifications.
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { appFile } from '../app-files.ts';
import { dataFolder } from '../os/data-folder.ts';

/** How a desktop's own settings turn an entry off. */
const DISABLED = /^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)/m;

function entryFile(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', 'pickle-hud.desktop');
}

function asValue(text: string): string {
  return text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
}

function execLine(command: string[]): string {
  // The login session would not know of a data folder that was moved for this run.
  const words = process.env.PICKLE_HOME ? ['env', `PICKLE_HOME=${dataFolder()}`, ...command] : command;
  const quoted = words.map((word) => `"${word.replace(/["`$\\]/g, '\\$&').replaceAll('%', '%%')}"`);
  return `Exec=${asValue(quoted.join(' '))}`;
}

/** False too for an entry that starts another copy of the app, or one that has since moved. */
export function autostartsOnLinux(command: string[]): boolean {
  const entry = existsSync(entryFile()) ? readFileSync(entryFile(), 'utf8') : '';
  return entry.split('\n').includes(execLine(command)) && !DISABLED.test(entry);
}

export function setAutostartOnLinux(command: string[] | null): void {
  if (!command) {
    rmSync(entryFile(), { force: true });
    return;
  }
  const icon = `Icon=${asValue(appFile('assets', 'icons', 'app.png'))}`;
  const lines = ['[Desktop Entry]', 'Type=Application', 'Name=Pickle HUD', icon, execLine(command)];
  mkdirSync(dirname(entryFile()), { recursive: true });
  writeFileAtomic.sync(entryFile(), `${lines.join('\n')}\n`);
}
