// What an app uses while nobody touches it.
import { setTimeout } from 'node:timers/promises';
import type { Figure } from './figures.ts';
import { memoryBytes, processorMs } from './process-tree.ts';

/** V8 tidies up after a launch for about 40 s. */
export const SETTLE_MS = 50_000;
const IDLE_MS = 60_000;

export async function idleUse(pid: number) {
  await setTimeout(SETTLE_MS);
  const before = processorMs(pid);
  await setTimeout(IDLE_MS);
  return { percent: ((processorMs(pid) - before) / IDLE_MS) * 100, bytes: memoryBytes(pid) };
}

export function idleProcessor(work: string, percent: number, goal: number): Figure {
  return { work, figure: `${percent.toFixed(2)}% of a core`, goal: `${goal}%`, share: percent / goal };
}
