// Copilot marks a session with a file for each process that has it open. A killed process leaves its mark behind.
import { basename } from 'node:path';
import { findProcesses, isAlive } from '../../../../native/os/processes.ts';
import { filesIn } from '../../kit/files/discovery.ts';

/** The parent of each lock's Copilot. The process table is too slow for each message. */
const parents = new Map<string, number>();

export function locksIn(folder: string): { file: string; pid: number }[] {
  return filesIn(folder, '.lock').flatMap((file) => {
    const pid = /^inuse\.([1-9]\d*)\.lock$/.exec(basename(file))?.[1];
    return pid ? { file, pid: Number(pid) } : [];
  });
}

/** When installed from npm, the process that we started is a launcher, and its child holds the lock. */
export async function isLockedByAnother(folder: string, ourPid: number | null): Promise<boolean> {
  const held = locksIn(folder).filter(({ pid }) => pid !== ourPid && isAlive(pid));
  if (held.some(({ file }) => !parents.has(file))) {
    const running = await findProcesses(['copilot']);
    for (const { file, pid } of held) {
      const holder = running.find((one) => one.pid === pid);
      if (holder) parents.set(file, holder.parentPid);
    }
  }
  return held.some(({ file }) => parents.has(file) && parents.get(file) !== ourPid);
}
