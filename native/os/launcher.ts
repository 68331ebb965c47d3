import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { batchFile, batchPath } from './batch-file.ts';
import { windowlessRuntime } from './mac-bundle.ts';
import { commandLine } from './shell-words.ts';

export function launcherFile(
  folder: string,
  name: string,
  platform: NodeJS.Platform = process.platform,
): string {
  return join(folder, platform === 'win32' ? `${name}.cmd` : name);
}

export function launcherText(argv: string[], platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string {
  if (platform !== 'win32')
    return `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${commandLine(argv, undefined, platform)} "$@"\n`;
  const call = argv.map((path) => batchPath(path, env)).join(' ');
  return batchFile(['setlocal', 'set ELECTRON_RUN_AS_NODE=1', `${call} %*`]);
}

/** Writes a program that runs `script`, or any, on this process's runtime, so that the person needs no Node of their own. */
export function writeLauncher(
  folder: string,
  name: string,
  script: string | null,
  runtime: string = windowlessRuntime(),
): string {
  const file = launcherFile(folder, name);
  const text = launcherText(script === null ? [runtime] : [runtime, script], process.platform, process.env);
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${file}.${process.pid}`, text, { mode: 0o700 });
  renameSync(`${file}.${process.pid}`, file);
  return file;
}

/** What installed hooks, the person's `pickle` and the editor extension call. */
export function launcherIn(dataFolder: string): string {
  return launcherFile(join(dataFolder, 'bin'), 'pickle');
}
