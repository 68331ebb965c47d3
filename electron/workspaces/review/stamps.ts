// Notices that what a review was read from has changed, without polling.
import { type FSWatcher, lstatSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';

/** A review of more folders than this learns of the rest when it is next asked. */
const MAX_WATCHED_FOLDERS = 64;

export function stampOf(file: string | Buffer): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = lstatSync(file);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return '';
  }
}

/** A file written within one tick of the file system's clock could change again and keep its stamp. */
export function isRecent(stamp: string): boolean {
  const changedAt = Number(stamp.split(' ')[3]);
  return Math.abs(Date.now() - changedAt) < (changedAt % 10 === 0 ? 2000 : 20);
}

/** Resolves once one of the files no longer has its stamp, or on `signal`. */
export async function untilChanged(stamps: ReadonlyMap<string, string>, signal: AbortSignal): Promise<void> {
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
  if (!signal.aborted && [...stamps].every(([file, stamp]) => stampOf(file) === stamp)) await promise;
  signal.removeEventListener('abort', wake);
  for (const watcher of watchers) watcher.close();
}
