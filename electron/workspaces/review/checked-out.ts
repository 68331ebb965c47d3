// A blob as it would be in the work tree, going by versions of the same file from there.
import { GIT_MODE } from '../../api/model/git-modes.ts';
import { git, gitText } from '../git.ts';
import type { TreePath } from '../snapshots/entry.ts';
import type { Blob, Repository } from './commit-tree.ts';
import { type Contents, isExecutable, type Version } from './contents.ts';

const LFS_POINTER = /^version https:\/\/git-lfs\S+\noid sha256:(\w{64})\n/;
const ENDINGS = /([^\0]*)\0text\0([^\0]*)\0[^\0]*\0eol\0([^\0]*)\0/g;
const ATTRIBUTE = /([^\0]*)\0[^\0]*\0([^\0]*)\0/g;
const UNTRANSFORMED = /^(unspecified|unset|lfs|utf-?8)$/i;
const OFF = /^(false|no|off|0)\n/i;

/** Which differences git passes over in some files. Few reviews need to know, so it asks late, and once. */
export class Conversions {
  private modes: Promise<boolean> | undefined;
  private endings: Promise<Set<TreePath>> | undefined;
  private transformed: Promise<Set<TreePath>> | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly paths: readonly TreePath[],
  ) {}

  ignoresModes(): Promise<boolean> {
    return (this.modes ??= this.setting('core.fileMode').then((value) => OFF.test(value)));
  }

  async convertsEndings(path: TreePath): Promise<boolean> {
    return (await (this.endings ??= this.converted())).has(path);
  }

  /** Whether a filter or an encoding stands between its blob and its file, which we cannot make from the blob. */
  async transforms(path: TreePath): Promise<boolean> {
    this.transformed ??= this.attributes('filter', 'working-tree-encoding', 'ident').then((listing) => {
      const set = [...listing.matchAll(ATTRIBUTE)].filter(([, , value = '']) => !UNTRANSFORMED.test(value));
      return new Set(set.map(([, name = '']) => name));
    });
    return (await this.transformed).has(path);
  }

  private async attributes(...names: string[]): Promise<string> {
    const { root, env } = this.repository;
    const input = Buffer.from(this.paths.map((path) => `${path}\0`).join(''), 'latin1').toString();
    return (await git(root, env, ['check-attr', '-z', '--stdin', ...names], { input })).toString('latin1');
  }

  private async setting(name: string): Promise<string> {
    return (await gitText(this.repository.root, this.repository.env, ['config', name])) ?? '';
  }

  private async converted(): Promise<Set<TreePath>> {
    const [autocrlf, listing] = await Promise.all([
      this.setting('core.autocrlf'),
      this.attributes('text', 'eol'),
    ]);
    const isUsual = autocrlf !== '' && !OFF.test(autocrlf);
    const found = [...listing.matchAll(ENDINGS)].filter(([, , text, eol]) =>
      text === 'unspecified' ? isUsual || eol !== 'unspecified' : text !== 'unset',
    );
    return new Set(found.map(([, path = '']) => path));
  }
}

export interface FileInTree {
  path: TreePath;
  /** Oldest first. */
  versions: readonly Version[];
  contents: Contents;
  conversions: Conversions;
}

async function withEndings(
  bytes: Buffer,
  { path, versions, contents, conversions }: FileInTree,
): Promise<Buffer> {
  const textsOf = (some: readonly Version[]): Promise<string[]> =>
    Promise.all(some.map(async (version) => (await contents.textsOf(version))?.[0] ?? ''));
  const hasReturns = (text: string = ''): boolean => text.includes('\r\n');
  if (bytes.includes('\r')) return bytes;
  const [first, last] = await textsOf([versions[0] ?? null, versions.at(-1) ?? null]);
  if (![first, last].some(hasReturns) || !(await conversions.convertsEndings(path))) return bytes;
  const text = bytes.toString('latin1');
  const twin = (await textsOf(versions)).findLast((one) => one && one.replaceAll('\r\n', '\n') === text);
  return Buffer.from(twin ?? (hasReturns(last) ? text.replaceAll('\n', '\r\n') : text), 'latin1');
}

/** The hash of the file, if these bytes are Git LFS's pointer to one. */
export function pointedAt(bytes: Buffer | undefined): string | undefined {
  const [, hex] = LFS_POINTER.exec(bytes?.toString('latin1', 0, 200) ?? '') ?? [];
  return hex && Buffer.from(hex, 'hex').toString('base64');
}

export async function checkedOut(
  blob: Pick<Blob, 'mode'> | undefined,
  bytes: Buffer | undefined,
  file: FileInTree,
): Promise<Version> {
  const { contents, conversions } = file;
  if (!blob) return null;
  if (!bytes) return { kind: blob.mode === GIT_MODE.submodule ? 'repository' : 'large', mode: 0, hash: null };
  if (blob.mode === GIT_MODE.link) return { kind: 'link', mode: 0, hash: await contents.save(bytes) };
  const versions = file.versions.filter((version) => version?.kind === 'file');
  const executable = blob.mode === GIT_MODE.executable;
  const sample =
    versions.find((version) => isExecutable(version) === executable) ??
    (versions.length > 0 && (await conversions.ignoresModes()) ? versions[0] : undefined);
  const mode = sample?.mode ?? (executable ? 0o755 : 0o644);
  const hash = pointedAt(bytes) ?? (await contents.save(await withEndings(bytes, { ...file, versions })));
  return { kind: 'file', mode, hash };
}
