import type { Stats } from 'node:fs';
import { stampOfStats } from './discovery.ts';
import { noteStats, quietStat } from './trail.ts';

export function statOf(path: string): Stats | undefined {
  const stats = quietStat(path);
  noteStats(path, stats);
  return stats;
}

/** Differs whenever one of these files or folders was written, made or removed. */
export function stampOfAll(paths: readonly string[]): string {
  return paths.map(statOf).map(stampOfStats).join();
}

export function lastWritten(paths: readonly string[]): number {
  return paths.reduce((latest, path) => Math.max(latest, statOf(path)?.mtimeMs ?? 0), 0);
}

/** A file this fresh may be written again within the same tick of its clock, under the same stamp. */
export function isSettled(paths: readonly string[]): boolean {
  return Math.abs(Date.now() - lastWritten(paths)) > 2_000;
}
