import { closeSync, constants, lstatSync, openSync, readFileSync, type Stats } from 'node:fs';
import { readFile, readlink } from 'node:fs/promises';
import { MAX_SNAPSHOT_FILE_MIB } from '../../../api/model/file-restore.ts';
import { type Entry, onDisk, parentOf, type TreePath, unsaved } from '../entry.ts';
import { aliasesAmong } from './spellings.ts';
import { SMALL_BYTES, type Vault } from '../vault/vault.ts';

const PERMISSIONS = 0o7777;
// Should a link or a pipe take the file's place, it is neither followed nor waited for.
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export type Sight = Stats | 'unreadable' | null;

export function isTooLarge(stats: Stats): boolean {
  return stats.size > MAX_SNAPSHOT_FILE_MIB * 1024 * 1024;
}

async function bytesOf(file: string | Buffer, stats: Stats): Promise<Buffer> {
  if (stats.isSymbolicLink()) return readlink(file, 'buffer');
  if (stats.size > SMALL_BYTES) return readFile(file, { flag: READ_FLAGS });
  const descriptor = openSync(file, READ_FLAGS);
  try {
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** One look at a work tree. It never goes through a link, and it remembers which folders it has seen. */
export class Disk {
  private readonly folders = new Map<TreePath, Sight>();
  /** Names that only lead to what has another. Nothing is saved under them. */
  readonly aliases = new Map<TreePath, TreePath>();

  constructor(
    readonly root: string,
    private readonly vault: Pick<Vault, 'save'>,
  ) {}

  /** For paths that may differ only in spelling, as the two ends of a rename can. */
  tellApart(paths: Iterable<TreePath>): void {
    for (const [alias, name] of aliasesAmong(this.root, paths)) this.aliases.set(alias, name);
  }

  look(path: TreePath): Sight {
    const parent = parentOf(path);
    if (parent) {
      let above = this.folders.get(parent);
      if (above === undefined) this.folders.set(parent, (above = this.look(parent)));
      if (above === 'unreadable') return above;
      if (!above?.isDirectory()) return null;
    }
    try {
      return lstatSync(onDisk(this.root, path), { throwIfNoEntry: false }) ?? null;
    } catch {
      return 'unreadable';
    }
  }

  isFolder(path: TreePath): boolean {
    const sight = this.look(path);
    return sight !== 'unreadable' && sight?.isDirectory() === true;
  }

  /** What is at the path. Its content goes into the vault. */
  async save(path: TreePath, sight: Sight = this.look(path)): Promise<Entry | null> {
    if (sight === null || this.aliases.has(path)) return null;
    if (sight === 'unreadable') return unsaved('unreadable');
    const mode = sight.mode & PERMISSIONS;
    if (sight.isDirectory()) return { kind: 'folder', mode, hash: null };
    if (isTooLarge(sight)) return unsaved('large');
    const isLink = sight.isSymbolicLink();
    if (!isLink && !sight.isFile()) return unsaved('unreadable');

    const bytes = await bytesOf(onDisk(this.root, path), sight).catch(() => null);
    if (!bytes) return unsaved('unreadable');
    const hash = await this.vault.save(bytes);
    return isLink ? { kind: 'link', mode: 0, hash } : { kind: 'file', mode, hash };
  }
}
