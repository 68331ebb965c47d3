// Which of a Pickle's changes a commit takes.
import { posix, relative, resolve } from 'node:path';
import { Refusal } from '../../api/language.ts';
import { isCommittable } from '../../api/model/changes.ts';
import { realFolder } from '../../base/paths.ts';
import { type TreePath, treePath } from '../snapshots/entry.ts';
import type { Intake, Shown } from './file-review.ts';
import type { Review } from './review.ts';

/**
 * A file that can only be committed whole must be named itself, and is listed in `whole`. `names` are relative to the
 * workspace, or else to `cwd`.
 */
export function intakesOf(
  { root, files, leftOut }: Review,
  shown: readonly Shown[],
  names: readonly string[] | undefined,
  cwd: string = root,
): { intakes: Map<TreePath, Intake>; whole: Set<string> } {
  const open = shown.filter(({ file }) => isCommittable(file));
  const byPath = Map.groupBy(
    open.flatMap((one) => [one.file.path, one.file.renamedFrom ?? []].flat().map((path) => ({ path, one }))),
    ({ path }) => path,
  );
  const named = new Set<Shown>();
  const swept = new Set(names ? [] : open);
  const take = (path: string): boolean => {
    for (const { one } of byPath.get(path) ?? []) named.add(one);
    if (byPath.has(path)) return true;
    const below = open.filter(({ file }) => path === '' || file.path.startsWith(`${path}/`));
    for (const one of below) swept.add(one);
    return below.length > 0;
  };
  for (const name of names ?? []) {
    const fromCwd = relative(root, resolve(realFolder(cwd), name));
    // A Mac's shell completes a name as the disk has it, and git composes its letters.
    const paths = [posix.normalize(name).replace(/\/$/, ''), fromCwd].flatMap((path) => [
      path,
      path.normalize(),
    ]);
    if (!paths.some(take) && !(name === '.' && take('')))
      throw new Refusal('This Pickle has no uncommitted change to {{path}}.', { path: name });
  }

  if (!names && leftOut > 0)
    throw new Refusal('This Pickle changed too many files to list. Name those to commit.');
  const namedPaths = new Set([...named].map(({ file }) => file.path));
  const mixed = [...swept].find(({ file }) => file.git === 'mixed' && !namedPaths.has(file.path));
  if (mixed) {
    throw new Refusal(
      '{{path}} may hold changes that are not this Pickle’s, and can only be committed whole. Name the files to commit.',
      { path: mixed.file.path },
    );
  }
  const intakes = new Map<TreePath, Intake>();
  for (const { file, steps } of [...named, ...swept]) {
    for (const path of steps.size > 0 ? steps.keys() : [treePath(file.path)]) {
      const intake = files.get(path)?.intake;
      if (intake) intakes.set(path, intake);
    }
  }
  if (intakes.size === 0) throw new Refusal('This Pickle has no uncommitted changes.');
  return {
    intakes,
    whole: new Set([...named].flatMap(({ file }) => (file.git === 'mixed' ? file.path : []))),
  };
}
