import type { KeptFile } from '../../api/model/file-restore.ts';
import { foldersAbove, isSame, isSaved, type Saved, type Stamped, type TreePath } from './entry.ts';

/** What should be at each path that is to change, and the paths that must be left as they are. */
export interface Goal {
  wanted: Map<TreePath, Saved | null>;
  kept: Map<TreePath, KeptFile['why']>;
}

/** A path changes only if both snapshots know all about it: missing from one may also mean unsaved in it. */
export function goalBetween(present: Map<TreePath, Stamped>, past: Map<TreePath, Stamped>): Goal {
  const goal: Goal = { wanted: new Map(), kept: new Map() };
  const unsavedAt = (path: TreePath): KeptFile['why'] | undefined => {
    for (const entry of [present.get(path), past.get(path)]) if (entry && !isSaved(entry)) return entry.kind;
    return undefined;
  };

  for (const path of new Set([...present.keys(), ...past.keys()])) {
    const now = present.get(path);
    const then = past.get(path);
    if ([now, then].every((entry) => !entry || entry.kind === 'ignored')) continue;
    const why = unsavedAt(path);
    if (why === 'large' && now?.stamp === then?.stamp) continue;
    if (!why && isSame(now, then)) continue;

    const cover = [path, ...foldersAbove(path)].findLast(unsavedAt);
    const whyCovered = cover === undefined ? undefined : unsavedAt(cover);
    if (cover !== undefined && whyCovered) goal.kept.set(cover, whyCovered);
    else goal.wanted.set(path, then && isSaved(then) ? then : null);
  }
  return goal;
}
