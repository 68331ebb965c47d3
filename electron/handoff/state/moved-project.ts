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
/** macOS asks the person before a program may look into these. */
const GUARDED = /^(?:Desktop|Documents|Downloads|Library|Movies|Music|Pictures)$/;

/** Where a folder lands when it is renamed, and where a worktree's checkout usually is. */
function neighbours(parent: string, home: string): string[] {
  const names = isWithin(home, parent) ? globSync('*', { cwd: parent }) : [];
  return names.filter((name) => parent !== home || !GUARDED.test(name)).map((name) => join(parent, name));
}

/** The folders, among those of other sessions and its neighbours, that are most like `lost`. Clones tie. */
export function likelyFolders(lost: string, rows: readonly Row[], { home, projects }: Places): string[] {
  if (lost.length > MAX_PATH_CHARS) return [];
  const parent = withAncestors(lost).find(existsSync) ?? lost;
  const present = [...projects, ...neighbours(parent, home)].filter(existsSync);
  const repositories = new Set(present.flatMap((folder) => repositoryOf(folder) ?? []));
  // The session may have run in a subfolder.
  const names = relative(parent, lost).split(sep);
  const folders = [...repositories]
    .flatMap((root) => names.map((_, at) => join(root, ...names.slice(at + 1))))
    .filter(existsSync);
  if (folders.length === 0) return [];
  const paths = rows.flatMap((row) => (row.kind === 'action' && row.outcome === 'ok' && row.path) || []);
  const files = [...new Set(paths)].filter((path) => isWithin(lost + sep, path)).slice(0, MAX_FILES);
  const likeness = (folder: string): number =>
    files.filter((file) => existsSync(folder + file.slice(lost.length))).length +
    Number(basename(folder) === basename(lost));
  const byLikeness = Map.groupBy(folders, likeness);
  return byLikeness.get(Math.max(1, ...byLikeness.keys()))?.slice(0, MAX_GUESSES) ?? [];
}
