import { causeOf } from '../api/language.ts';
import type { FileSnapshots } from '../workspaces/snapshots/file-snapshots.ts';
import { catchUpOnHooks } from '../checkpoints/hooks/catch-up.ts';
import type { Database } from '../store/database.ts';
import { refreshLauncherIfAny } from '../store/hook-launcher.ts';
import { tidyPointers } from '../handoff/launch/pointers.ts';

/** After the start, which it must not slow. */
const FIRST_MS = 5000;
const EVERY_MS = 60 * 60_000;

/** Chores that nobody waits for. Returns the way to stop them. */
export function startUpkeep(dataFolder: string, db: Database, files: FileSnapshots): () => void {
  const chores: (() => unknown)[] = [
    (): void => refreshLauncherIfAny(dataFolder),
    (): Promise<void> => catchUpOnHooks(db, dataFolder),
    (): void => tidyPointers(dataFolder),
    (): Promise<unknown> => files.prune(),
  ];
  let timer = setTimeout(function run() {
    for (const chore of chores)
      Promise.resolve()
        .then(chore)
        .catch((error: unknown) => console.error(causeOf(error)));
    timer = setTimeout(run, EVERY_MS).unref();
  }, FIRST_MS).unref();
  return () => clearTimeout(timer);
}
