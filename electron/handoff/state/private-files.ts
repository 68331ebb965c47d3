// Which files' content must stay on this machine: those named like `.env`, and whatever git ignores.
import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { isLink } from '../../base/paths.ts';
import { gitText } from '../../workspaces/git.ts';
import { hasPrivateName, MAX_PATH_CHARS, realPath } from '../redaction/settings-files.ts';
import { isLost, type Moves, standInFor } from './stand-ins.ts';

/** Their lines are also those of the source, of a library's errors or of a command that is run again. */
const GENERATED =
  /(?:^|[\\/])(?:node_modules|vendor|site-packages|dist|build|out|target|coverage|\.next)[\\/]|\.(?:log(?:\.\d+)?|out)$/;
/** What programs recorded, but for the tables that they exported. */
const RECORDED = /(?:^|[\\/])(?:logs|test-results)[\\/](?!.*\.(?:[ct]sv|sql)$)/;
/** What people usually keep from git: exported data, backups and local settings. */
const USUALLY_IGNORED = /\.(?:[ct]sv|sqlite3?|dump|bak|local(?:\.\w+)?)$|[\\/]\.?secrets?[\\/]/i;

/** Of a path within its project. */
export function isGenerated(path: string): boolean {
  return (GENERATED.test(path) || RECORDED.test(path)) && !hasPrivateName(path);
}

interface Place {
  /** With links resolved, because git refuses a path that leads through one. */
  real: string;
  repository: string | null;
  exists: boolean;
}

function placeFinder(): (path: string) => Place {
  const known = new Map<string, Place>();
  const describe = (path: string): Place => {
    const parent =
      dirname(path) === path ? { real: path, repository: null, exists: true } : find(dirname(path));
    // `/dev/stdin` exists, but may lead to a pipe, which has no path.
    const real = parent.exists && existsSync(path) ? realPath(path) : undefined;
    if (real === undefined) {
      // Git would give up on every question over one that leads through a broken link.
      const repository = parent.exists && isLink(path) ? null : parent.repository;
      return { repository, exists: false, real: join(parent.real, basename(path)) };
    }
    if (real !== path) return find(real);
    return { real, exists: true, repository: existsSync(join(path, '.git')) ? path : parent.repository };
  };
  const find = (path: string): Place => {
    const place = known.get(path) ?? describe(path);
    known.set(path, place);
    return place;
  };
  return find;
}

/** Where git cannot answer for a repository, all of its files count as private. */
export async function privateAmong(
  paths: Iterable<string>,
  env: NodeJS.ProcessEnv,
  moves?: Moves,
): Promise<Set<string>> {
  const found = new Set<string>();
  const placeOf = placeFinder();
  const questions: { path: string; repository: string; name: string }[] = [];
  for (const path of new Set(paths)) {
    if (path.length > MAX_PATH_CHARS) continue;
    if (hasPrivateName(path)) found.add(path);
    if (found.has(path) || !isAbsolute(path) || path.includes('\0')) continue;
    const here = standInFor(path, moves);
    if (USUALLY_IGNORED.test(path) && !existsSync(here) && isLost(dirname(path))) found.add(path);
    const folder = placeOf(dirname(here));
    if (!folder.exists && !folder.repository) continue;
    const named = { ...folder, real: join(folder.real, basename(path)) };
    const target = placeOf(here);
    // A link is private by its own name, or by that of its target.
    for (const { real, repository } of target.real === named.real ? [named] : [named, target]) {
      if (hasPrivateName(real)) found.add(path);
      // The dot keeps git from reading a leading colon as pathspec magic.
      else if (repository) questions.push({ path, repository, name: `.${real.slice(repository.length)}` });
    }
  }
  await Promise.all(
    [...new Set(questions.map(({ repository }) => repository))].map(async (repository) => {
      const asked = questions.filter((question) => question.repository === repository);
      // A Mac's git composes the letters of names that it finds on the disk, but not of those that it is asked about.
      const names = asked.map(({ name }) => `${name}\0${name.normalize()}\0`).join('');
      const answer = await gitText(repository, env, ['check-ignore', '--no-index', '--stdin', '-z'], names);
      const ignored = new Set(answer?.split('\0'));
      for (const { path, name } of asked)
        if (answer === null || ignored.has(name) || ignored.has(name.normalize())) found.add(path);
    }),
  );
  return found;
}
