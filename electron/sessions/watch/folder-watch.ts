import { join } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';

export interface FolderListener {
  /** Something directly inside `folder` was written, added or removed. */
  touched(folder: string, path: string): void;
  /** Whatever happened in `folder` until now was not reported. */
  began(folder: string): void;
}

/** Watches a changing set of folders, with one system watch each, however many files they hold. */
export class FolderWatch {
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(private readonly listener: FolderListener) {}

  keep(folders: ReadonlySet<string>): void {
    for (const [folder, watcher] of this.watchers) {
      if (folders.has(folder)) continue;
      this.watchers.delete(folder);
      void watcher.close();
    }
    for (const folder of folders)
      if (!this.watchers.has(folder)) this.watchers.set(folder, this.open(folder));
  }

  private open(folder: string): FSWatcher {
    // Raw events come at once and need no record of the folder's files, which are therefore all ignored.
    const depth = folder.length + 1;
    return (
      watch(folder, { depth: 0, ignoreInitial: true, ignored: (path) => path.length > depth })
        .on('raw', (_event, name: string | null) => this.listener.touched(folder, join(folder, name ?? '')))
        .on('ready', () => this.listener.began(folder))
        // A folder that cannot be watched is still rescanned.
        .on('error', () => undefined)
    );
  }
}
