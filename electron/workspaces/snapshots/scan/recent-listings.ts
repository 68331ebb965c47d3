// Starting git is most of a snapshot's cost, and its listing stands while no folder or ignore rule has changed.
import { readdirSync } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { foldersOf, onDisk, type TreePath } from '../entry.ts';
import { type Listing, listWorkTree } from './listing.ts';
import { foldsNames, type Respell, respeller } from './spellings.ts';
import { isSettled, stampOf, statsOf } from './stamps.ts';

const KEEP_MS = 5 * 60_000;
const FOLDERS_PER_BREATH = 100;
/** The index and the configuration are replaced by renaming, which shows on their folder. */
const GIT_FILES = ['.git', '.git/info/exclude'];

interface Recent {
  listing: Listing;
  stamps: Map<TreePath, number>;
}

const recent = new Map<string, Recent>();

/** Every folder in which a new file would count, the empty ones too. */
async function watchedFolders(root: string, { files, repositories, ignored }: Listing): Promise<TreePath[]> {
  const closed = new Set(['.git', ...files, ...repositories, ...ignored]);
  for (const folder of [...foldersOf(files), ...foldersOf(ignored)]) closed.delete(folder);
  const folders = [''];
  for (const [at, folder] of folders.entries()) {
    if (at % FOLDERS_PER_BREATH === 0) await breathe();
    for (const entry of readdirSync(onDisk(root, folder), { withFileTypes: true, encoding: 'latin1' })) {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isDirectory() && !closed.has(path)) folders.push(path);
    }
  }
  return folders;
}

/** Not if anything changed while git was listing it. */
async function keepIfSettled(root: string, listing: Listing, listedAt: number): Promise<void> {
  const rules = [...listing.files, ...listing.ignored].filter((path) => path.endsWith('.gitignore'));
  const entry: Recent = { listing, stamps: new Map() };
  for (const path of [...(await watchedFolders(root, listing)), ...rules, ...GIT_FILES]) {
    const stats = statsOf(onDisk(root, path));
    if (stats && !isSettled(stats, listedAt)) return;
    entry.stamps.set(path, stampOf(stats));
  }
  recent.set(root, entry);
  setTimeout(() => recent.get(root) === entry && recent.delete(root), KEEP_MS).unref();
}

function stillStands(root: string, { stamps }: Recent): boolean {
  return [...stamps].every(([path, stamp]) => stampOf(statsOf(onDisk(root, path))) === stamp);
}

export async function currentListing(root: string, env: NodeJS.ProcessEnv): Promise<Listing> {
  const last = recent.get(root);
  if (last && stillStands(root, last)) return last.listing;
  recent.delete(root);
  const listedAt = Date.now();
  const listing = await listWorkTree(root, env);
  // A folder that has gone or cannot be read only means asking git again.
  keepIfSettled(root, listing, listedAt).catch(() => undefined);
  return listing;
}

/** For the paths in tool calls, which are spelled as on the disk or as the model pleased. */
export async function gitSpelling(root: string, env: NodeJS.ProcessEnv): Promise<Respell> {
  const listing = foldsNames(root) ? await currentListing(root, env).catch(() => undefined) : undefined;
  return listing ? respeller(root, [...listing.files, ...listing.ignored]) : String;
}
