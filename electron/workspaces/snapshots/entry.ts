import type { KeptFile } from '../../api/model/file-restore.ts';

/** A path below the top of the work tree, one character per byte, because names need not be UTF-8. */
export type TreePath = string;

export interface Saved {
  kind: 'file' | 'link' | 'folder';
  /** Permission bits. */
  mode: number;
  /** Names the object with a file's bytes or a link's target. */
  hash: string | null;
}

/** Something that is there and of which we hold no copy. */
export interface Unsaved {
  kind: Extract<KeptFile['why'], 'outside' | 'ignored' | 'repository' | 'large' | 'unreadable'>;
  mode: 0;
  hash: null;
}

export type Entry = Saved | Unsaved;

/** With what the file system said of it; a stamp of 0 or less never matches. */
export type Stamped = Entry & { stamp: number };

/** One path's change. Null is nothing there. */
export interface Step {
  path: TreePath;
  before: Saved | null;
  after: Saved | null;
}

export const NEW_FOLDER: Saved = { kind: 'folder', mode: 0o755, hash: null };

/** What a Pickle did to one path. */
export interface Change {
  path: TreePath;
  before: Entry | null;
  after: Entry | null;
  /** Its command can take a file back to what git has, as `git stash` does. */
  resets?: boolean;
}

export function unsaved(kind: Unsaved['kind']): Unsaved {
  return { kind, mode: 0, hash: null };
}

export function isSaved(entry: Entry): entry is Saved {
  return entry.kind === 'file' || entry.kind === 'link' || entry.kind === 'folder';
}

export function isSame(a: Entry | null | undefined, b: Entry | null | undefined): boolean {
  return a?.kind === b?.kind && a?.mode === b?.mode && a?.hash === b?.hash;
}

/** The file or link, leaving folders out. */
export function contentOf<Kind extends Entry>(entry: Kind | null | undefined): Kind | null {
  return !entry || entry.kind === 'folder' ? null : entry;
}

/** Empty at the top. */
export function parentOf(path: TreePath): TreePath {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function* foldersAbove(path: TreePath): Generator<TreePath> {
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) yield folder;
}

export function foldersOf(files: readonly TreePath[]): Set<TreePath> {
  const folders = new Set<TreePath>();
  let prefix = '/';
  for (const file of files) {
    // Git lists a folder's files together, so most are beside the one before.
    if (file.startsWith(prefix) && !file.includes('/', prefix.length)) continue;
    prefix = `${parentOf(file)}/`;
    for (let folder = parentOf(file); folder && !folders.has(folder); folder = parentOf(folder))
      folders.add(folder);
  }
  return folders;
}

export function readable(path: TreePath): string {
  return Buffer.from(path, 'latin1').toString();
}

export function treePath(name: string): TreePath {
  return Buffer.from(name).toString('latin1');
}

export function isUtf8(path: TreePath): boolean {
  return treePath(readable(path)) === path;
}

export function onDisk(root: string, path: TreePath): string | Buffer {
  return /[\x80-\xff]/.test(path)
    ? Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')])
    : `${root}/${path}`;
}

/** The same paths in two snapshots. One that is missing from either was not there. */
export interface Difference {
  before: Map<TreePath, Stamped>;
  after: Map<TreePath, Stamped>;
}
