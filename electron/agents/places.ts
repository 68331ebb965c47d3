import { homedir } from 'node:os';
import type { Places } from './agent.ts';

function currentFolder(): string[] {
  try {
    return [process.cwd()];
  } catch {
    // It has been deleted.
    return [];
  }
}

export function placesOfThisProcess(): Places {
  return { home: homedir(), platform: process.platform, env: { ...process.env }, projects: currentFolder() };
}
