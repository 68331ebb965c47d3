// What would be lost with a worktree. Whatever we cannot show to be elsewhere, or ours to make again, counts.
import { createHash, type Hash } from 'node:crypto';
import { existsSync, type Stats } from 'node:fs';
import { lstat, readdir, readFile, readlink } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import type { Holdings } from '../../api/model/worktrees.ts';
import { isFinderFile, isRepository } from '../../base/paths.ts';
import { realPath } from '../roots.ts';
import { branchRef, type Checkout, fieldsOf } from './checkout.ts';
import { registrationOf } from './head.ts';
import type { Plan } from './plan.ts';

const MAX_COMPARED_BYTES = 64 * 1024 * 1024;
const SLASH = Buffer.from('/');

/** Folders that only a package manager or a compiler writes into, by their name or by a file in them. */
const TOOL_FOLDER = /^(node_modules|vendor|__pycache__|Pods|\.gradle|\.dart_tool|.+\.egg-info)$/;
const TOOL_MARKS = ['CACHEDIR.TAG', 'pyvenv.cfg'];

/** A digest for each ignored folder of a tool's. */
type Prepared = Record<string, string>;

function unlessGone(error: unknown): null {
  if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return null;
  throw error;
}

/** In a fixed order, and never through a link. Names are bytes, since not all are UTF-8. */
async function* filesUnder(folder: Buffer): AsyncGenerator<[path: Buffer, stats: Stats]> {
  const names = (await readdir(folder, 'buffer').catch(unlessGone)) ?? [];
  const paths = names.sort((a, b) => a.compare(b)).map((name) => Buffer.concat([folder, SLASH, name]));
  const found = await Promise.all(paths.map((path) => lstat(path).catch(unlessGone)));
  for (const [index, path] of paths.entries()) {
    const stats = found[index];
    if (stats?.isDirectory()) yield* filesUnder(path);
    else if (stats && !isFinderFile(path.toString())) yield [path, stats];
  }
}

export async function bytesIn(folder: string): Promise<number> {
  let bytes = 0;
  for await (const [, { size }] of filesUnder(Buffer.from(folder))) bytes += size;
  return bytes;
}

/** Null for a folder with no file in it. */
async function digestOf(folder: string): Promise<string | null> {
  let hash: Hash | undefined;
  for await (const [path, { size, mtimeMs }] of filesUnder(Buffer.from(folder)))
    (hash ??= createHash('sha256')).update(path).update(`\0${size} ${mtimeMs}\0`);
  return hash?.digest('hex') ?? null;
}

/** Whether the checkout has the same file, or it is only a link to the checkout's. */
async function isCopyOf(file: string, original: string): Promise<boolean> {
  const [ours, theirs] = await Promise.all([file, original].map((path) => lstat(path).catch(unlessGone)));
  if (!ours || !theirs) return false;
  if (ours.isSymbolicLink())
    return (
      realPath(file) === realPath(original) ||
      (theirs.isSymbolicLink() && (await readlink(file)) === (await readlink(original)))
    );
  if (!ours.isFile() || !theirs.isFile() || ours.size !== theirs.size || ours.size > MAX_COMPARED_BYTES)
    return false;
  return (await readFile(file)).equals(await readFile(original));
}

/** Nothing shows who wrote a file while the set-up command ran, so no other folder can pass for its output. */
function isToolFolder(folder: string): boolean {
  return TOOL_FOLDER.test(basename(folder)) || TOOL_MARKS.some((mark) => existsSync(join(folder, mark)));
}

/** Git lists the contents of a folder that ignores itself, as a virtual environment does. A tool's counts as one. */
function withToolFolders(root: string, ignored: readonly string[]): Set<string> {
  const folders = ignored
    .flatMap((path) => /^(.+\/)\.gitignore$/.exec(path)?.[1] ?? [])
    .filter((folder) => isToolFolder(join(root, folder)));
  return new Set(ignored.map((path) => folders.find((folder) => path.startsWith(folder)) ?? path));
}

/** The tools' ignored folders as they are now, but for those in `except`. */
export async function preparedIn(worktree: Checkout, except: readonly string[] = []): Promise<Prepared> {
  const prepared: Prepared = {};
  for (const path of withToolFolders(worktree.root, (await worktree.status()).ignored)) {
    const folder = join(worktree.root, path);
    const digest =
      path.endsWith('/') && !except.includes(path) && isToolFolder(folder) && (await digestOf(folder));
    if (digest) prepared[path] = digest;
  }
  return prepared;
}

async function isIgnoredWork(
  root: string,
  original: string,
  path: string,
  prepared: Prepared,
): Promise<boolean> {
  const ours = join(root, path);
  if (!path.endsWith('/')) return !(await isCopyOf(ours, join(original, path)));
  if (path in prepared) return (await digestOf(ours)) !== prepared[path];
  for await (const [name] of filesUnder(Buffer.from(ours))) {
    const file = name.toString();
    if (!(await isCopyOf(file, join(original, relative(root, file))))) return true;
  }
  // A name that is not UTF-8 finds no folder.
  return !existsSync(ours);
}

async function subjectsOf(checkout: Checkout, revisions: string[]): Promise<string[]> {
  const log = await checkout.run('log', '-z', '--no-show-signature', '--format=%h %s', ...revisions, '--');
  return fieldsOf(log);
}

/** A submodule is a repository of its own inside the worktree, so its commits go with the folder. */
async function commitsInSubmodule(own: Checkout, original: Checkout): Promise<string[]> {
  const tips = (await own.run('rev-list', '--no-walk', '--all')).split('\n').filter(Boolean);
  const known = isRepository(original.root)
    ? await original.ask(['cat-file', '--batch-check=%(objectname)'], `${tips.join('\n')}\n`)
    : { output: '' };
  const safe = known.output.split('\n').filter((line) => tips.includes(line));
  return subjectsOf(own, ['--all', '--not', '--remotes', ...safe]);
}

async function heldInFolder(own: Checkout, original: Checkout, prepared: Prepared): Promise<Holdings> {
  const [status, { submodules, unwatched }] = await Promise.all([own.status(), own.index()]);
  const held: Holdings = { commits: [], uncommitted: status.changed, ignored: [] };
  for (const path of withToolFolders(own.root, status.ignored))
    if (await isIgnoredWork(own.root, original.root, path, prepared)) held.ignored.push(path);
  for (const path of unwatched) {
    const file = join(own.root, path);
    if (existsSync(file) && !(await isCopyOf(file, join(original.root, path)))) held.uncommitted.push(path);
  }
  for (const { path } of submodules) {
    const [inner, theirs] = [own.at(join(own.root, path)), original.at(join(original.root, path))];
    if (!isRepository(inner.root)) {
      if (await digestOf(inner.root)) held.uncommitted.push(`${path}/`);
      continue;
    }
    const { commits, uncommitted, ignored } = await heldInFolder(inner, theirs, {});
    for (const subject of [...(await commitsInSubmodule(inner, theirs)), ...commits])
      held.commits.push(`${path}: ${subject}`);
    // The outer status may have missed them, by a setting or a mark.
    if (!status.changed.includes(path))
      for (const name of uncommitted) held.uncommitted.push(`${path}/${name}`);
    for (const name of ignored) held.ignored.push(`${path}/${name}`);
  }
  return held;
}

/** Those that no other branch, tag or remote has. A branch that we did not make is never deleted, so it keeps its own. */
async function commitsOnlyIn(
  project: Checkout,
  { branch, ownsBranch }: Plan,
  head: string | null,
): Promise<string[]> {
  const own = ownsBranch ? await project.commitOf(branchRef(branch)) : null;
  const tips = [head, own].filter((tip) => tip !== null);
  const others = [...(ownsBranch ? [`--exclude=${branch}`] : []), '--branches', '--tags', '--remotes'];
  // A project on a detached HEAD has commits that no branch does.
  const projectHead = (await project.commitOf('HEAD')) ?? [];
  return tips.length > 0 ? subjectsOf(project, [...tips, '--not', ...others].concat(projectHead)) : [];
}

export async function holdingsOf(project: Checkout, plan: Plan & { prepared: Prepared }): Promise<Holdings> {
  const { path, prepared } = plan;
  const head = await registrationOf(project, path);
  const commits = isRepository(project.root) ? await commitsOnlyIn(project, plan, head?.commit ?? null) : [];
  if (!head || !isRepository(path)) {
    // Git can say nothing of what is there.
    const names = (await readdir(path).catch(unlessGone)) ?? [];
    return { commits, uncommitted: names.filter((name) => !isFinderFile(name)), ignored: [] };
  }
  const held = await heldInFolder(project.at(path), project, prepared);
  return { ...held, commits: [...commits, ...held.commits] };
}
