import { homedir } from 'node:os';

/** Where to look. Passed in, so that every platform's locations can be tested on any one. */
export interface Places {
  home: string;
  platform: NodeJS.Platform;
  env: Readonly<Record<string, string | undefined>>;
  /** Known project folders, for agents that keep their history inside the project. */
  projects: readonly string[];
}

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
