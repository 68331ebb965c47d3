import { type FSWatcher, statSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { reportsEveryWrite } from '../../../native/os/file-events.ts';
import { statOf } from '../../agents/kit/files/stamps.ts';

export interface FolderListener {
  /** Something directly inside `folder` was written, added or removed. */
  touched(folder: string, path: string): void;
  /** A watch began or ended, so something that happens in `folder` may go unreported. */
  lapsed(folder: string): void;
}

interface Watch {
  watcher: FSWatcher;
  /** A watch follows its folder, not its path. */
  inode: number;
  isSure: boolean;
}

/** Watches a changing set of folders, with one system watch each, however many files they hold. */
export class FolderWatch {
  private readonly watches = new Map<string, Watch>();

  constructor(private readonly listener: FolderListener) {}

  keep(folders: ReadonlySet<string>): void {
    for (const [folder, { inode }] of this.watches)
      if (!folders.has(folder) || statOf(folder)?.ino !== inode) this.close(folder);
    for (const folder of folders) if (!this.watches.has(folder)) this.open(folder);
  }

  /** Whether every write to `file` is reported as it is made. */
  isSureOf(file: string): boolean {
    return this.watches.get(dirname(file))?.isSure ?? false;
  }

  private open(folder: string): void {
    try {
      const [inode, isSure] = [statSync(folder).ino, reportsEveryWrite(folder)];
      const watcher = watch(folder, (event, name) => {
        // The folder itself is gone, and one made in its place may get the same inode.
        if (event === 'rename' && name === basename(folder)) this.close(folder);
        this.listener.touched(folder, join(folder, name ?? ''));
      }).on('error', () => this.close(folder));
      this.watches.set(folder, { watcher, inode, isSure });
    } catch {
      // A folder that cannot be watched is still rescanned.
      return;
    }
    this.listener.lapsed(folder);
  }

  private close(folder: string): void {
    this.watches.get(folder)?.watcher.close();
    if (this.watches.delete(folder)) this.listener.lapsed(folder);
  }
}
