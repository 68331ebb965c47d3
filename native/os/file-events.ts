// How far the system's file events can be relied on.
import { readFileSync, statfsSync } from 'node:fs';

/** Enough for the folders in use, where each watch is dear. */
const FEW_WATCHES = 96;
const MOST_WATCHES = 4_096;
/** Editors and bundlers draw on the same allowance. */
const SHARE_OF_ALLOWANCE = 1 / 16;
/** ext, Btrfs, XFS, ZFS, F2FS, tmpfs and overlay. A network's or a virtual machine's share misses what others write. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

/** How many folders we may watch. */
export function watchAllowance(): number {
  try {
    const allowed = Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8'));
    return Math.max(FEW_WATCHES, Math.min(MOST_WATCHES, Math.floor(allowed * SHARE_OF_ALLOWANCE)));
  } catch {
    return FEW_WATCHES;
  }
}

/** Whether a watch on `folder` hears of every write as it is made. macOS is late, and silent while a file is held open. */
export function reportsEveryWrite(folder: string): boolean {
  return process.platform === 'linux' && LOCAL_FILE_SYSTEMS.includes(statfsSync(folder).type);
}
