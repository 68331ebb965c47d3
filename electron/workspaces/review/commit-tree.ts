// What a commit holds. It is read with plumbing, so no filter or hook that the repository names is run.
import { git } from '../git.ts';
import { isUtf8, readable, type TreePath } from '../snapshots/entry.ts';

const MAX_BLOB_BYTES = 20 * 1024 * 1024;
/** Below what `git` returns at most. */
const BATCH_BYTES = 40 * 1024 * 1024;
/** Within the length of a command line on Windows. */
const PATHS_PER_LISTING = 250;
const LISTED = /(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g;

export interface Blob {
  mode: string;
  id: string;
  size: number;
}

export interface Repository {
  root: string;
  env: NodeJS.ProcessEnv;
}

/** Lists only the paths that are asked for, and each once. */
export class CommitTree {
  private readonly blobs = new Map<TreePath, Blob | undefined>();

  constructor(
    private readonly repository: Repository,
    /** Null before the first commit. */
    readonly commit: string | null,
  ) {}

  /** Of a path that has been looked up. */
  blobAt(path: TreePath): Blob | undefined {
    return this.blobs.get(path);
  }

  async lookUp(paths: readonly TreePath[]): Promise<void> {
    const { root, env } = this.repository;
    const waiting = paths.filter((path) => !this.blobs.has(path));
    while (this.commit && waiting.length > 0) {
      const batch = waiting.splice(0, PATHS_PER_LISTING);
      // A name that is not UTF-8 cannot be an argument.
      const named = batch.every(isUtf8) ? batch.map(readable) : [];
      const args = ['--literal-pathspecs', 'ls-tree', '-r', '-l', '-z', this.commit, '--', ...named];
      const listing = (await git(root, env, args)).toString('latin1');
      for (const path of batch) this.blobs.set(path, undefined);
      for (const [, mode = '', id = '', size, path = ''] of listing.matchAll(LISTED))
        this.blobs.set(path, { mode, id, size: Number(size) });
    }
  }
}

/** By id. Submodules and blobs that no snapshot would hold are left out. */
export async function readBlobs(
  { root, env }: Repository,
  blobs: readonly (Blob | undefined)[],
): Promise<Map<string, Buffer>> {
  const read = new Map<string, Buffer>();
  const waiting = blobs.filter((blob): blob is Blob => blob !== undefined && blob.size <= MAX_BLOB_BYTES);
  while (waiting.length > 0) {
    let total = 0;
    const full = waiting.findIndex(({ size }) => (total += size) > BATCH_BYTES);
    const batch = waiting.splice(0, full < 0 ? waiting.length : full);
    const input = batch.map(({ id }) => `${id}\n`).join('');
    const output = await git(root, env, ['cat-file', '--batch'], { input });
    let at = 0;
    for (const { id, size } of batch) {
      const start = output.indexOf('\n', at) + 1;
      read.set(id, output.subarray(start, start + size));
      at = start + size + 1;
    }
  }
  return read;
}
