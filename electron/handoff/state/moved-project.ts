// Guesses where a lost folder's project is now. The guess only adds to what is hidden, so a wrong one does no harm.
import { existsSync, globSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import type { Places } from '../../agents/places.ts';
import type { Row } from '../../api/model/session.ts';
import { isWithin, withAncestors } from '../../base/paths.ts';
import { MAX_PATH_CHARS, repositoryOf } from '../redaction/settings-files.ts';

const MAX_FILES = 30;
/** Each is searched for private files, and a `README.md` alone fits every repository. */
const MAX_GUESSES = 5;
/** Unrelated projects have these too. */
const COMMON = /^.(?:[A-Z_]+(?:\.md)?|\.gitignore|Makefile|(?:package|tsconfig)\.json|go\.mod|\w+\.toml)$/;
/** macOS asks the person before a program may look into these. */
const GUARDED = /^(?:Desktop|Documents|Downloads|Library|Movies|Music|Pictures)$/;

/** Where a folder lands when it is renamed, and where a worktree's checkout usually is. */
function neighbours(parent: string, home: string): string[] {
  const names = isWithin(home, parent) ? globSync('*', { cwd: parent }) : [];
  return names.filter((name) => parent !== home || !GUARDED.test(name)).map((name) => join(parent, name));
}

interface Guess {
  /** The most alike. Clones tie. */
  folders: string[];
  /** The first, if it is enough alike that the person need not be warned. */
  standIn?: string;
}

/** Looks among the folders of other sessions, and the neighbours of `lost`. */
export function likelyFolders(lost: string, rows: readonly Row[], { home, projects }: Places): Guess {
  if (lost.length > MAX_PATH_CHARS) return { folders: [] };
  const parent = withAncestors(lost).find(existsSync) ?? lost;
  const present = [...projects, ...neighbours(parent, home)].filter(existsSync);
  const repositories = new Set(present.flatMap((folder) => repositoryOf(folder) ?? []));
  // The session may have run in a subfolder.
  const names = relative(parent, lost).split(sep);
  const candidates = [...repositories]
    .flatMap((root) => names.map((_, at) => join(root, ...names.slice(at + 1))))
    .filter(existsSync);
  if (candidates.length === 0) return { folders: [] };
  const paths = rows.flatMap((row) => (row.kind === 'action' && row.outcome === 'ok' && row.path) || []);
  const files = [...new Set(paths)]
    .filter((path) => isWithin(lost + sep, path))
    .slice(0, MAX_FILES)
    .map((path) => path.slice(lost.length));
  const likeness = (folder: string, among: string[]): number =>
    among.filter((file) => existsSync(folder + file)).length + Number(basename(folder) === basename(lost));
  const byLikeness = Map.groupBy(candidates, (folder) => likeness(folder, files));
  const folders = byLikeness.get(Math.max(1, ...byLikeness.keys()))?.slice(0, MAX_GUESSES) ?? [];
  const [best] = folders;
  const telling = files.filter((file) => !COMMON.test(file));
  return { folders, standIn: best && likeness(best, telling) > telling.length / 2 ? best : undefined };
}
