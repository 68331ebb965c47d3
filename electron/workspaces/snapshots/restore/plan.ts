import { readdir } from 'node:fs/promises';
import { isFinderFile } from '../../../base/paths.ts';
import type { Goal } from '../compare.ts';
import type { Disk } from '../scan/disk.ts';
import {
  foldersAbove,
  foldersOf,
  isSame,
  isSaved,
  NEW_FOLDER,
  onDisk,
  type Saved,
  type Step,
  type TreePath,
} from '../entry.ts';

export interface Plan {
  /** A folder comes before what is in it. */
  steps: Step[];
  kept: Goal['kept'];
}

type Steps = Map<TreePath, Step>;

/** The steps from what is on the disk now to the goal. All that they replace is saved by the time this returns. */
export async function planFor(disk: Disk, goal: Goal): Promise<Plan> {
  const kept = new Map(goal.kept);
  const steps: Steps = new Map();
  for (const [path, after] of await withRespelledFolders(disk, goal)) {
    const before = await disk.save(path);
    if (before && !isSaved(before)) kept.set(path, before.kind);
    else steps.set(path, { path, before, after });
  }

  for (const { path, before, after } of inOrder(steps).reverse()) {
    if (before?.kind !== 'folder' || after?.kind === 'folder') continue;
    if (await willBeEmpty(disk, steps, path, after !== null)) continue;
    steps.delete(path);
    if (after) kept.set(path, 'blocked');
  }

  for (const { path, after } of inOrder(steps)) {
    const holder = disk.aliases.get(path);
    const isTaken = holder !== undefined && steps.get(holder)?.after !== null;
    if (!after || (!isTaken && makeWayTo(disk, steps, path))) continue;
    steps.delete(path);
    if (after.kind !== 'folder') kept.set(path, 'blocked');
  }
  return { steps: inOrder(steps).filter(({ before, after }) => !isSame(before, after)), kept };
}

function inOrder(steps: Steps): Step[] {
  return [...steps.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A folder that stands in the way under another spelling is to go, and to be made again if that name needs one. */
async function withRespelledFolders(disk: Disk, { wanted }: Goal): Promise<Goal['wanted']> {
  const all = new Map(wanted);
  const arriving = [...wanted].flatMap(([path, after]) => (after ? path : []));
  disk.tellApart([...wanted.keys(), ...foldersOf([...wanted.keys()])]);
  for (const path of [...arriving, ...foldersOf(arriving)]) {
    const holder = disk.aliases.get(path);
    if (holder === undefined) continue;
    const folder = disk.isFolder(holder) ? ((await disk.save(holder)) as Saved) : undefined;
    if (folder) all.set(holder, null);
    if (!all.get(path)) all.set(path, folder ?? NEW_FOLDER);
  }
  return all;
}

/** With `clear`, empty folders inside it, which no snapshot records, get steps of their own. */
async function willBeEmpty(disk: Disk, steps: Steps, folder: TreePath, clear: boolean): Promise<boolean> {
  const emptyFolders: Step[] = [];
  const folders = [folder];
  for (const parent of folders) {
    const names = await readdir(onDisk(disk.root, parent), 'latin1').catch(() => null);
    if (!names) return false;
    for (const path of names.map((name) => `${parent}/${name}`)) {
      if (steps.get(path)?.after === null || isFinderFile(path)) continue;
      const before = clear && disk.isFolder(path) ? await disk.save(path) : null;
      if (before?.kind !== 'folder') return false;
      emptyFolders.push({ path, before, after: null });
      folders.push(path);
    }
  }
  for (const step of emptyFolders) steps.set(step.path, step);
  return true;
}

/** Whether only folders will stand above the path. Missing ones get steps. */
function makeWayTo(disk: Disk, steps: Steps, path: TreePath): boolean {
  const missing: TreePath[] = [];
  for (const folder of foldersAbove(path)) {
    const step = steps.get(folder);
    if (step ? step.after?.kind === 'folder' : disk.isFolder(folder)) break;
    if (step ?? disk.look(folder)) return false;
    missing.push(folder);
  }
  for (const folder of missing) steps.set(folder, { path: folder, before: null, after: NEW_FOLDER });
  return true;
}
