// Reads a project's private files, whose lines any program may print without a word of where they are from.
import { existsSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { isLink, isRepository, isWithin } from '../../base/paths.ts';
import { gitText } from '../../workspaces/git.ts';
import {
  filesBelow,
  hasPrivateName,
  isTemplate,
  MAX_FOLDERS,
  readFiles,
  realPath,
  repositoryOf,
  type TextFile,
} from '../redaction/settings-files.ts';
import { isFile, matchesOf } from './command-files.ts';
import { isGenerated } from './private-files.ts';
import { SeenLines } from './seen-lines.ts';

const MAX_PRIVATE = { files: 1_000, bytes: 2_000_000 };
const MAX_TRACKED = { files: 5_000, bytes: 20_000_000 };
const IGNORED = ['--others', '--ignored', '--exclude-standard', '--directory'];
/** Aider's repeats what programs printed and agents said. */
const HISTORY = '.history.md';

interface PrivateContent {
  texts: string[];
  /** Whether git tracks all that are files, and one at least is. */
  areTracked: (paths: string[]) => boolean | Promise<boolean>;
  /** Drops the lines that a tracked file has too, as a backup or a local version of it does, and the names of files. */
  withoutPublic: (lines: string[]) => string[] | Promise<string[]>;
}

function isUnread(path: string): boolean {
  return isGenerated(path) || path.endsWith(HISTORY);
}

function isContent({ path, text }: TextFile): boolean {
  return !(hasPrivateName(path) && isTemplate(path)) && !text.includes('\0');
}

/** The tracked files, unless `options` choose others. */
async function listed(
  repository: string,
  env: NodeJS.ProcessEnv,
  options: string[] = [],
): Promise<string[] | undefined> {
  const names = await gitText(repository, env, ['ls-files', '-z', '--cached', ...options]);
  return names?.split('\0').filter(Boolean);
}

/** Adds to `ignored` the folders within those that it has. */
function privateFilesIn(folder: string, repository: string, ignored: Set<string>): string[] {
  const isIgnored = (path: string): boolean => ignored.has(path.normalize());
  const enters = (path: string): boolean => {
    if (path === repository) return true;
    if (isIgnored(dirname(path))) ignored.add(path.normalize());
    if (path === folder || !isIgnored(path)) return true;
    return !isUnread(path.slice(repository.length) + sep) && !isRepository(path);
  };
  const isWanted = (name: string, holder: string): boolean =>
    hasPrivateName(name) || ((isIgnored(holder) || isIgnored(holder + sep + name)) && !isUnread(name));
  return filesBelow([repository, folder], MAX_FOLDERS.repository, isWanted, enters);
}

/** Folders take turns, so that a crowded one does not use up the limit. */
function contentAt(paths: string[]): string[] {
  const chosen = [...Map.groupBy(paths, dirname).values()]
    .flatMap((group) => group.map((path, turn) => ({ path, turn: hasPrivateName(path) ? 0 : turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, MAX_PRIVATE.files)
    .map(({ path }) => path);
  return readFiles(chosen, MAX_PRIVATE.bytes)
    .filter(isContent)
    .map(({ text }) => text);
}

/** From where private files were moved to. A folder outside the project, such as `/tmp`, is full of others. */
export function readMoved(places: string[], cwd: string | null): string[] {
  const own = places.filter((place) => cwd !== null && isWithin(cwd, place));
  const matches = own.flatMap((place) => (place.includes('*') ? matchesOf(place, new Map()) : []));
  return contentAt([...places, ...matches, ...filesBelow(own, MAX_PRIVATE.files, () => true)]);
}

export async function readPrivateFiles(cwd: string | null, env: NodeJS.ProcessEnv): Promise<PrivateContent> {
  const folder = cwd === null ? undefined : (realPath(cwd) ?? repositoryOf(cwd));
  const repository = folder && repositoryOf(folder);
  if (!folder || !repository) return { texts: [], areTracked: () => false, withoutPublic: (lines) => lines };
  // Where git cannot answer, all files count as private.
  const names = (await listed(repository, env, IGNORED)) ?? ['.'];
  // Composed, as a Mac's git gives names whatever the disk has.
  const ignored = new Set(names.map((name) => resolve(repository, name).normalize()));
  let listing: Promise<Set<string>> | undefined;
  const trackedFiles = (): Promise<Set<string>> =>
    (listing ??= listed(repository, env).then((all) => new Set(all?.map((name) => join(repository, name)))));
  const areTracked = async (paths: string[]): Promise<boolean> => {
    const [files, tracked] = [paths.filter(isFile), await trackedFiles()];
    return files.length > 0 && files.every((path) => tracked.has(realPath(path) ?? path));
  };
  const withoutPublic = async (lines: string[]): Promise<string[]> => {
    const left = new SeenLines(lines.filter((line) => !existsSync(resolve(repository, line))));
    if (left.all.size === 0) return [];
    const tracked = [...(await trackedFiles())]
      .slice(0, MAX_TRACKED.files)
      .filter(
        (path) =>
          !ignored.has(path.normalize()) && (!hasPrivateName(path) || isTemplate(path)) && !isLink(path),
      );
    const shared = new Set(readFiles(tracked, MAX_TRACKED.bytes).flatMap(({ text }) => left.foundIn(text)));
    return [...left.all].filter((line) => !shared.has(line));
  };
  return { texts: contentAt(privateFilesIn(folder, repository, ignored)), areTracked, withoutPublic };
}
