// What the tests keep between runs. Vitest's configuration and set-up import this, so it must not import Vitest.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { appFile } from '../../native/app-files.ts';

const CACHE = appFile('node_modules', '.cache', 'pickle-hud');

/** Each test has a new home, in which the app, the command and the agents would compile themselves again. */
export const COMPILE_CACHE = { NODE_COMPILE_CACHE: join(CACHE, 'test-compile-cache') };

/** The folder appears whole, so two workers may race for it, and an interrupted `fill` is begun again. */
export async function cachedFolder(name: string, fill: (draft: string) => Promise<unknown>) {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  mkdirSync(dirname(folder), { recursive: true });
  const work = mkdtempSync(`${folder}.draft-`);
  try {
    await fill(join(work, 'new'));
    renameSync(join(work, 'new'), folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
  return folder;
}
