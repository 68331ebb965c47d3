import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../../electron/api/language.ts';
import { commandLine } from './shell-words.ts';

const START_DEADLINE_MS = 20_000;

/** Each with the words that come before the program to run. */
const LINUX_TERMINALS = [
  ['xdg-terminal-exec'],
  ['x-terminal-emulator', '-e'],
  ['gnome-terminal', '--'],
  ['konsole', '-e'],
  ['xfce4-terminal', '-x'],
  ['kitty'],
  ['alacritty', '-e'],
  ['foot'],
  ['xterm', '-e'],
];

async function launch([program = '', ...args]: string[], env: NodeJS.ProcessEnv): Promise<boolean> {
  const child = spawn(program, args, { env, detached: true, stdio: 'ignore' });
  child.unref();
  return once(child, 'spawn').then(
    () => true,
    () => false,
  );
}

/** Terminals disagree about how to take a command, but all can run a file. It deletes itself. */
async function scriptFor(command: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'pickle-hud-'));
  const script = join(folder, 'run.command');
  // The shell at the end keeps the window, and any error in it, on the screen.
  const lines = ['#!/bin/sh', commandLine(['rm', '-r', folder]), command, 'exec "${SHELL:-/bin/sh}"'];
  await writeFile(script, `${lines.join('\n')}\n`, { mode: 0o700 });
  return script;
}

/** Runs a line made by `commandLine` in a new terminal window. */
export async function openInTerminal(command: string, env: NodeJS.ProcessEnv = process.env): Promise<void> {
  let candidates: string[][];
  if (process.platform === 'win32') {
    const encoded = Buffer.from(command, 'utf16le').toString('base64');
    candidates = [['cmd.exe', '/c', 'start', 'powershell.exe', '-NoExit', '-EncodedCommand', encoded]];
  } else {
    const script = await scriptFor(command);
    const terminals =
      process.platform === 'darwin'
        ? [['/usr/bin/open']]
        : [...(env.TERMINAL ? [[env.TERMINAL, '-e']] : []), ...LINUX_TERMINALS];
    candidates = terminals.map((words) => [...words, script]);
  }
  for (const candidate of candidates) if (await launch(candidate, env)) return;
  throw new Refusal('No terminal program was found. Copy the command and run it in yours.');
}

/** Opens one that leaves a mark and closes, since a terminal can start and still run nothing. */
export async function checkTerminal(): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'pickle-hud-'));
  const mark = join(folder, 'ran');
  try {
    await openInTerminal(`${commandLine(['mkdir', mark])}; exit`);
    const deadline = Date.now() + START_DEADLINE_MS;
    while (!existsSync(mark)) {
      await delay(50);
      if (Date.now() > deadline)
        throw new Refusal(
          'The terminal did not run our command. On Linux, name one that takes -e in TERMINAL. On macOS, have .command files open in one.',
        );
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
