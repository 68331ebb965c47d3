// What a restore takes back: one Pickle's own changes, where nobody else has touched the same file.
import { type Goal, goalBetween } from '../compare.ts';
import type { Disk } from '../scan/disk.ts';
import {
  type Change,
  contentOf,
  type Entry,
  foldersAbove,
  isSame,
  isSaved,
  NEW_FOLDER,
  type Saved,
  type Stamped,
  type TreePath,
} from '../entry.ts';

export interface Past {
  entries: Map<TreePath, Stamped>;
  at: number;
}

/** Whether each change began, and the file now is, as the Pickle had found or left it before. Restores go back to those too. */
function isUnbroken(changes: readonly Change[], now: Entry | null): boolean {
  const known: (Entry | null)[] = [];
  const isKnown = (entry: Entry | null): boolean => known.some((other) => isSame(entry, other));
  for (const { before, after } of changes) {
    if (known.length > 0 && !isKnown(before)) return false;
    known.push(before, after);
  }
  return isKnown(now);
}

/** Brings back the folders above what returns, and removes those made for what goes, if they end up empty. */
function addFolders(disk: Disk, { wanted }: Goal, past: Past): void {
  const files = [...wanted];
  for (const [path] of files.filter(([, entry]) => !entry)) {
    for (const folder of foldersAbove(path)) {
      const sight = disk.look(folder);
      // No snapshot holds an empty folder, so only its age tells that it was there before.
      const isNew = sight !== 'unreadable' && sight?.isDirectory() && sight.birthtimeMs >= past.at;
      if (isNew && !past.entries.has(folder) && !wanted.has(folder)) wanted.set(folder, null);
    }
  }
  for (const [path] of files.filter(([, entry]) => entry)) {
    for (const folder of foldersAbove(path)) {
      const then = past.entries.get(folder);
      if (wanted.get(folder) === null || !disk.look(folder))
        wanted.set(folder, then?.kind === 'folder' ? then : NEW_FOLDER);
    }
  }
}

export async function goalOfOwn(
  disk: Disk,
  own: readonly Change[],
  present: Map<TreePath, Stamped>,
  past: Past,
): Promise<Goal> {
  const everything = goalBetween(present, past.entries);
  const goal: Goal = { wanted: new Map(), kept: everything.kept };
  for (const path of everything.wanted.keys())
    if (contentOf(present.get(path)) ?? contentOf(past.entries.get(path))) goal.kept.set(path, 'others');

  disk.tellApart([...own.map(({ path }) => path), ...present.keys()]);
  for (const [path, changes] of Map.groupBy(own, (change) => change.path)) {
    const lacking = changes
      .flatMap(({ before, after }) => [before, after])
      .find((entry) => entry && !isSaved(entry));
    const now = lacking ?? contentOf(await disk.save(path));
    const original = (changes[0]?.before ?? null) as Saved | null;
    if (now && !isSaved(now)) goal.kept.set(path, now.kind);
    else if (isSame(now, original)) continue;
    else if (!isUnbroken(changes, now)) goal.kept.set(path, 'shared');
    else {
      goal.wanted.set(path, original);
      goal.kept.delete(path);
    }
  }
  addFolders(disk, goal, past);
  return goal;
}
