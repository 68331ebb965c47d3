import { lstatSync, type Stats } from 'node:fs';
import type { Stamped } from '../entry.ts';

export const NO_STAMP = 0;
const SETTLED_MS = 50;

/** Of a link itself. Undefined for whatever cannot be looked at. */
export function statsOf(file: string | Buffer): Stats | undefined {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}

/** The low 32 bits of the ctime, which every change sets, then 20 of a hash of the rest. Text would be slower. */
export function stampOf(stats: Stats | undefined): number {
  if (!stats) return NO_STAMP;
  const { ino, size, mtimeMs, ctimeMs } = stats;
  const rest = Math.imul(Math.imul(ino, 0x9e3779b1) ^ size, 0x85ebca6b) ^ mtimeMs;
  return (ctimeMs >>> 0) * 2 ** 20 + (Math.imul(rest, 0xc2b2ae35) >>> 12) + 1;
}

/** A file written within one tick of the file system's clock could change again and keep its stamp. */
export function isSettled({ ctimeMs }: Stats, now: number): boolean {
  return now - ctimeMs > (ctimeMs % 10 === 0 ? 2000 : SETTLED_MS);
}

/** Whether a file, as a snapshot taken at `seenAt` has it, was last written after `time`. */
export function changedAfter({ stamp }: Stamped, seenAt: number, time: number): boolean {
  return stamp === NO_STAMP
    ? seenAt - SETTLED_MS > time
    : ((Math.floor((stamp - 1) / 2 ** 20) - time) | 0) > 0;
}
