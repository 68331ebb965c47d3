import { spawn } from 'node:child_process';
import { expect } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import type { Desktop } from './desktop.ts';
import type { World } from './world.ts';

/** Fills the screen with a terminal of code. It has the focus on return, so it cannot take it later. */
export async function showBackdrop(world: World, desktop: Desktop) {
  const font = ['-fa', 'DejaVu Sans Mono', '-fs', '11'];
  const look = ['-T', 'backdrop', '-bg', '#14181c', '-fg', '#56636e', '-geometry', '170x52+0+-24'];
  const source = appFile('electron', 'api', 'model', 'availability.ts');
  const command = ['sh', '-c', 'tail -n 50 "$0"; exec cat', source];
  world.own(spawn('xterm', [...font, ...look, '-e', ...command], { env: world.env }));
  await expect.poll(desktop.activeTitle).toBe('backdrop');
}
