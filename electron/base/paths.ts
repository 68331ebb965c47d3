import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';

/** With links resolved, as the system reports a working folder. One that is gone stays as it was written. */
export function realFolder(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return resolve(folder);
  }
}

export function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch {
    return false;
  }
}

/** Nearest first. */
export function withAncestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];
}

/** The same for names that a Mac takes for one: they differ only in case, or in how their letters are composed. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}

/** Finder writes it in any folder that the person opens. It is nobody's work. */
export const FINDER_FILE = '.DS_Store';

export function isFinderFile(path: string): boolean {
  return path === FINDER_FILE || path.endsWith(`/${FINDER_FILE}`);
}

/** The swap, lock and backup files of Vim and Emacs, which may hold what the person has not saved. */
export function isEditorFile(path: string): boolean {
  return /(^|\/)(\.[^/]+\.sw[k-p]|\.#[^/]+|#[^/]+#|[^/]+~)$/.test(path);
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** As for git, an empty `.git` folder is no repository. Codex's sandbox makes such folders. */
export function isRepository(folder: string): boolean {
  const mark = join(folder, '.git');
  return existsSync(mark) && (existsSync(join(mark, 'HEAD')) || statSync(mark).isFile());
}

/** For many folders, which share their ancestors. */
export function gitRootFinder(): (folder: string) => string | undefined {
  const known = new Map<string, string | undefined>();
  return function find(folder): string | undefined {
    const parent = dirname(folder);
    if (!known.has(folder))
      known.set(folder, isRepository(folder) ? folder : parent === folder ? undefined : find(parent));
    return known.get(folder);
  };
}

/** As other programs find it, even in the home folder. For our own work there is `workspaceOf`. */
export function gitRoot(folder: string): string | undefined {
  return gitRootFinder()(folder);
}
