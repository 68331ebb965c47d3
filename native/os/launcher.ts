import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandLine } from './shell-words.ts';

/** Writes a program that runs `script` on this process's runtime, so that the person needs no Node of their own. */
export function writeLauncher(folder: string, name: string, script: string): string {
  const windows = process.platform === 'win32';
  const file = join(folder, windows ? `${name}.cmd` : name);
  const text = windows
    ? `@echo off\r\nsetlocal\r\nset ELECTRON_RUN_AS_NODE=1\r\n"${process.execPath}" "${script}" %*\r\n`
    : `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${commandLine([process.execPath, script])} "$@"\n`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${file}.${process.pid}`, text, { mode: 0o700 });
  renameSync(`${file}.${process.pid}`, file);
  return file;
}
