// A Mac finds one file under names that differ in case, or in how their letters are composed. To git they are several.
import { existsSync, readdirSync } from 'node:fs';
import { foldName } from '../../../base/paths.ts';
import { foldersAbove, foldersOf, onDisk, parentOf, readable, type TreePath } from '../entry.ts';
import { statsOf } from './stamps.ts';

export type Respell = (path: TreePath) => TreePath;

function composed(path: TreePath): string {
  return /[\x80-\xff]/.test(path) ? readable(path).normalize() : path;
}

function folded(path: TreePath): string {
  return composed(path).toLowerCase();
}

/** A Mac's disk that minds case still ignores composition. */
export function foldsNames(root: string): boolean {
  return process.platform === 'darwin' || existsSync(`${root}/.GIT`);
}

/** Makes names equal that this disk takes for one. */
export function nameFold(root: string): (name: string) => string {
  return foldsNames(root) ? foldName : String;
}

/** Gives a file, or else the nearest folder above it, the name that it has among `files`. */
export function respeller(root: string, files: readonly TreePath[]): Respell {
  const known = new Set([...files, ...foldersOf(files)]);
  let byFold: Map<string, TreePath> | undefined;
  return (path) => {
    for (const part of [path, ...foldersAbove(path)]) {
      if (known.has(part)) break;
      byFold ??= new Map(Array.from(known, (name) => [folded(name), name]));
      const twin = byFold.get(folded(part));
      const inode = twin && statsOf(onDisk(root, twin))?.ino;
      if (inode && inode === statsOf(onDisk(root, part))?.ino) return twin + path.slice(part.length);
    }
    return path;
  };
}

/** Where several of these paths lead to one file, it is under the name most like its own. Maps the others to that. */
export function aliasesAmong(root: string, paths: Iterable<TreePath>): Map<TreePath, TreePath> {
  const listings = new Map<TreePath, { exact: Set<string>; alike: Set<string> }>();
  const misspelling = (path: TreePath): number => {
    if (!path) return 0;
    const [folder, name] = [parentOf(path), path.slice(path.lastIndexOf('/') + 1)];
    let listing = listings.get(folder);
    if (!listing) {
      const names = readdirSync(onDisk(root, folder), 'latin1');
      listings.set(folder, (listing = { exact: new Set(names), alike: new Set(names.map(composed)) }));
    }
    return (
      misspelling(folder) + Number(!listing.exact.has(name)) + Number(!listing.alike.has(composed(name)))
    );
  };
  const aliases = new Map<TreePath, TreePath>();
  for (const twins of foldsNames(root) ? Map.groupBy(new Set(paths), folded).values() : []) {
    if (twins.length === 1) continue;
    const [best, ...others] = twins
      .filter((path) => statsOf(onDisk(root, path)))
      .sort((a, b) => misspelling(a) - misspelling(b));
    for (const path of others) if (best && misspelling(path) > 0) aliases.set(path, best);
  }
  return aliases;
}
