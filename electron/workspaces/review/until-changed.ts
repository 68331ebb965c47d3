// Notices that what a review was read from has changed, without polling.
import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { stampOf, statsOf } from '../snapshots/scan/stamps.ts';

/** A review of more folders than this learns of the rest when it is next asked. */
const MAX_WATCHED_FOLDERS = 64;

/** Resolves once one of the files no longer has its stamp, or on `signal`. */
export async function untilChanged(stamps: ReadonlyMap<string, number>, signal: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<undefined>();
  const wake = (): void => resolve(undefined);
  const watchers: FSWatcher[] = [];
  for (const [folder, files] of [...Map.groupBy(stamps.keys(), dirname)].slice(0, MAX_WATCHED_FOLDERS)) {
    const names = new Set(files.map((file) => basename(file)));
    try {
      const watcher = watch(folder, { persistent: false }, (_event, name) => names.has(name ?? '') && wake());
      watchers.push(watcher.on('error', () => undefined));
    } catch {
      // The folder is gone, or the system has no watch to spare.
    }
  }
  signal.addEventListener('abort', wake);
  if (!signal.aborted && [...stamps].every(([file, stamp]) => stampOf(statsOf(file)) === stamp))
    await promise;
  signal.removeEventListener('abort', wake);
  for (const watcher of watchers) watcher.close();
}
