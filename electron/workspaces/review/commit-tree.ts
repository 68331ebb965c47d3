// What a commit holds. It is read with plumbing, so no filter or hook that the repository names is run.
import { git } from '../git.ts';
import { isUtf8, readable, type TreePath } from '../snapshots/entry.ts';
import { type Contents, isExecutable, type Version } from './contents.ts';

const MAX_BLOB_BYTES = 20 * 1024 * 1024;
/** Below what `git` returns at most. */
const BATCH_BYTES = 40 * 1024 * 1024;
/** Within the length of a command line on Windows. */
const PATHS_PER_LISTING = 250;
const LISTED = /(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g;
const LFS_POINTER = /^version https:\/\/git-lfs\S+\noid sha256:(\w{64})\n/;
const LINK_MODE = '120000';
const SUBMODULE_MODE = '160000';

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

/** A blob as it would be checked out, going by `like`: versions of the same file from the work tree. */
export async function versionOf(
  blob: Blob | undefined,
  bytes: Buffer | undefined,
  like: readonly Version[],
  contents: Contents,
): Promise<Version> {
  if (!blob) return null;
  if (!bytes) return { kind: blob.mode === SUBMODULE_MODE ? 'repository' : 'large', mode: 0, hash: null };
  if (blob.mode === LINK_MODE) return { kind: 'link', mode: 0, hash: await contents.save(bytes) };
  const files = like.filter((version) => version?.kind === 'file');
  const executable = blob.mode === '100755';
  const sample = files.find((file) => isExecutable(file) === executable) ?? files[0] ?? null;
  // Where no version has its executable bit, the file system does not keep one.
  const mode = sample?.mode ?? (executable ? 0o755 : 0o644);
  const [, pointedAt] = LFS_POINTER.exec(bytes.toString('latin1', 0, 200)) ?? [];
  if (pointedAt) return { kind: 'file', mode, hash: Buffer.from(pointedAt, 'hex').toString('base64') };
  const [text = ''] = (!bytes.includes('\r') && (await contents.textsOf(sample))) || [];
  const hasReturns = text.includes('\r\n') && !/(?<!\r)\n/.test(text);
  const checkedOut = hasReturns
    ? Buffer.from(bytes.toString('latin1').replaceAll('\n', '\r\n'), 'latin1')
    : bytes;
  return { kind: 'file', mode, hash: await contents.save(checkedOut) };
}
