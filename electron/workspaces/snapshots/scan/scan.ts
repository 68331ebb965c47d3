import type { Stats } from 'node:fs';
import { relative } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { Refusal } from '../../../api/language.ts';
import { isRepository, isWithin } from '../../../base/paths.ts';
import { Disk, isTooLarge } from './disk.ts';
import { foldersOf, type Stamped, type TreePath, treePath, type Unsaved, unsaved } from '../entry.ts';
import type { Listing } from './listing.ts';
import { currentListing } from './recent-listings.ts';
import { isSettled, NO_STAMP, stampOf } from './stamps.ts';
import type { Vault } from '../vault/vault.ts';

const MAX_FILES = 200_000;
const MAX_NEW_GIB = 1;
/** Under a frame's worth. */
const LOOKS_PER_BREATH = 2000;
const READS_PER_BREATH = 20;

const LEFT_OUT: Record<LeftOut, number> = { ignored: -1, repository: -2, unreadable: -3 };

type LeftOut = Exclude<Unsaved['kind'], 'large' | 'outside'>;

export interface WorkTree {
  root: string;
  env: NodeJS.ProcessEnv;
  /** With links resolved. */
  dataFolder: string;
  vault: Vault;
}

/** An ignored file has its own stamp, below those of `LEFT_OUT`, so that a change to it can be named. */
function leftOutStamp(disk: Disk, path: TreePath, kind: LeftOut): number {
  const sight = kind === 'ignored' ? disk.look(path) : null;
  return sight && sight !== 'unreadable' && sight.isFile()
    ? LEFT_OUT.unreadable - stampOf(sight)
    : LEFT_OUT[kind];
}

/** For a work tree that has lost its `.git`: the paths that it had last. */
function lastListing(disk: Disk, vault: Vault): Listing {
  const entries = [...vault.entries()].filter(([path]) => disk.look(path));
  const of = (...kinds: string[]): TreePath[] =>
    entries.flatMap(([path, { kind }]) => (kinds.includes(kind) ? path : []));
  return {
    files: of('file', 'link', 'large', 'unreadable'),
    repositories: of('repository'),
    ignored: of('ignored'),
  };
}

function leftOut({ root, dataFolder }: WorkTree, listing: Listing): Map<TreePath, LeftOut> {
  const paths = new Map<TreePath, LeftOut>();
  for (const path of listing.ignored) paths.set(path, 'ignored');
  for (const path of listing.repositories) paths.set(path, 'repository');
  if (isWithin(root, dataFolder)) {
    const ours = treePath(relative(root, dataFolder));
    listing.files = listing.files.filter((path) => !isWithin(ours, path));
    paths.set(ours, 'ignored');
  }
  return paths;
}

interface Known {
  stamp: number;
  /** The disk still matches it. */
  isFresh: boolean;
  /** It belongs in the new snapshot. */
  stays: boolean;
}

async function checkIndex(disk: Disk, vault: Vault): Promise<Map<TreePath, Known>> {
  const { paths, stamps } = vault.stamps();
  const index = new Map<TreePath, Known>();
  for (let from = 0; from < paths.length; from += LOOKS_PER_BREATH) {
    if (from > 0) await breathe();
    paths.slice(from, from + LOOKS_PER_BREATH).forEach((path, offset) => {
      const stamp = stamps[from + offset] ?? NO_STAMP;
      const sight = stamp > NO_STAMP ? disk.look(path) : null;
      const isFresh = sight !== null && sight !== 'unreadable' && stampOf(sight) === stamp;
      index.set(path, { stamp, isFresh, stays: false });
    });
  }
  return index;
}

function refuseIfTooMuch(root: string, files: Stats[]): void {
  let bytes = 0;
  for (const stats of files) if (!isTooLarge(stats)) bytes += stats.size;
  if (bytes > MAX_NEW_GIB * 1024 ** 3)
    throw new Refusal('{{folder}} holds more than {{size}} GiB of new files, too much for a snapshot.', {
      folder: root,
      size: MAX_NEW_GIB,
    });
}

/** How the work tree differs from its last snapshot. It reads and saves only the files whose stamps changed. */
export async function scan(tree: WorkTree): Promise<Map<TreePath, Stamped | null>> {
  const { root, env, vault } = tree;
  const disk = new Disk(root, vault);
  const startedAt = Date.now();
  const [listing, index] = await Promise.all([
    isRepository(root) ? currentListing(root, env) : lastListing(disk, vault),
    checkIndex(disk, vault),
  ]);
  const left = leftOut(tree, listing);
  if (listing.files.length > MAX_FILES)
    throw new Refusal('{{folder}} holds more than {{limit}} files, too many for a snapshot.', {
      folder: root,
      limit: MAX_FILES,
    });

  const folders = foldersOf(listing.files);
  const doubtful = [...listing.files, ...folders].filter((path) => {
    // Something ignored may have taken a tracked path's place.
    if (left.has(path)) return false;
    const known = index.get(path);
    if (known?.isFresh) known.stays = true;
    return !known?.isFresh;
  });

  const stale = new Map<TreePath, Stats>();
  for (const [at, path] of doubtful.entries()) {
    if ((at + 1) % LOOKS_PER_BREATH === 0) await breathe();
    const sight = disk.look(path);
    if (sight === 'unreadable') left.set(path, 'unreadable');
    else if (sight?.isDirectory() && !folders.has(path) && disk.look(`${path}/.git`))
      left.set(path, 'repository');
    else if (sight) stale.set(path, sight);
  }
  refuseIfTooMuch(root, [...stale.values()]);

  const changes = new Map<TreePath, Stamped | null>();
  for (const [path, kind] of left) {
    const known = index.get(path);
    const stamp = leftOutStamp(disk, path, kind);
    if (known?.stamp === stamp) known.stays = true;
    else changes.set(path, { ...unsaved(kind), stamp });
  }
  index.forEach(({ stays }, path) => {
    if (!stays && !changes.has(path)) changes.set(path, null);
  });

  let reads = 0;
  for (const [path, stats] of stale) {
    if (++reads % READS_PER_BREATH === 0) await breathe();
    const entry = await disk.save(path, stats);
    const isFinal = entry?.kind === 'large' || (entry?.kind !== 'unreadable' && isSettled(stats, startedAt));
    changes.set(path, entry && { ...entry, stamp: isFinal ? stampOf(stats) : NO_STAMP });
  }
  return changes;
}
