// Codex holds a `flock` on a file for each thread that it has open, even idle. A killed one leaves the file behind.
import { closeSync, constants, openSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Places } from '../../places.ts';
import { codexFolder } from '../folder.ts';

/** macOS takes a shared `flock` while it opens the file. Node has no name for the flag. */
const O_SHLOCK = 0x10;

/** Where this cannot tell, Codex itself still refuses a second writer. */
export function hasWriter(threadId: string, places: Places): boolean {
  const file = join(codexFolder(places), 'thread-writer-locks', `${threadId}.lock`);
  try {
    if (process.platform === 'linux') {
      const held = new RegExp(`^\\d+: FLOCK .* WRITE .*:${statSync(file, { bigint: true }).ino} `, 'm');
      return held.test(readFileSync('/proc/locks', 'utf8'));
    }
    if (process.platform === 'darwin') closeSync(openSync(file, constants.O_NONBLOCK | O_SHLOCK));
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EAGAIN';
  }
}
