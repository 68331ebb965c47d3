// Whose change it is, when the files differ between two snapshots.
import { join } from 'node:path';
import { isEditorFile, isFinderFile } from '../../../base/paths.ts';
import { goalBetween } from '../compare.ts';
import { type Change, contentOf, readable, type TreePath, unsaved } from '../entry.ts';
import { type Difference } from '../entry.ts';
import { nameFold } from '../scan/spellings.ts';
import type { Reach } from './reach.ts';

/** A tool call that was under way between the two. */
export interface Claimant {
  owner: string;
  reach: Reach;
  /** For a call that was announced once it ran, and may be over: the earliest that it can have begun. */
  since?: number;
  /** For such an edit: the diffs of its turn so far. */
  diffs?: string;
  /** And those of its files that it did not make. */
  alters?: string[];
}

/** Files and links that differ. Of one that we hold no copy of, only that it changed. */
export function changesIn({ before, after }: Difference): Change[] {
  const { wanted, kept } = goalBetween(after, before);
  const changes: Change[] = [];
  for (const path of wanted.keys()) {
    const change = { path, before: contentOf(before.get(path)), after: contentOf(after.get(path)) };
    if (change.before ?? change.after) changes.push(change);
  }
  for (const path of kept.keys())
    changes.push({ path, before: before.get(path) ?? null, after: after.get(path) ?? null });
  for (const [path, { kind, stamp }] of before) {
    if (kind === 'ignored' && !kept.has(path) && after.get(path)?.stamp !== stamp)
      changes.push({ path, before: unsaved(kind), after: unsaved(kind) });
  }
  return changes;
}

export function namesFile(root: string, names: readonly string[], path: TreePath): boolean {
  const fold = nameFold(root);
  return names.some((name) => fold(`/${readable(path)}`).endsWith(`/${fold(name)}`));
}

/** Moving a folder adds and removes files, and edits none. One above the root only removes. */
function isNamed(root: string, { path, before, after }: Change, names: readonly string[]): boolean {
  const fold = nameFold(root);
  const isEdited = before && after && before.hash !== after.hash;
  const folders = isEdited ? [] : fold(after ? readable(path) : join(root, readable(path))).split(/[\\/]/);
  return namesFile(root, names, path) || names.some((name) => folders.includes(fold(name)));
}

/**
 * A call that names the file outranks one that merely could have written it, and a tie is nobody's.
 * `editedElsewhere` are the absolute paths that other programs' sessions have edited lately.
 */
export function ownerOf(
  root: string,
  change: Change,
  claimants: readonly Claimant[],
  editedElsewhere: (owner: string) => readonly string[] = () => [],
): string | undefined {
  if (isFinderFile(change.path) && change.before && change.after) return undefined;
  const fold = nameFold(root);
  const file = join(root, readable(change.path));
  const naming = claimants.filter(({ reach }) =>
    reach.kind === 'edit' ? reach.paths.includes(file) : isNamed(root, change, reach.names),
  );
  const able = claimants.filter(
    ({ owner, reach }) =>
      reach.kind === 'command' &&
      reach.open &&
      // A file that enters or leaves a sparse checkout is not made or deleted.
      !(reach.sparse && !(change.before && change.after)) &&
      // An editor removes its own files too, but one that was cleaned away has to come back.
      (!isEditorFile(change.path) || (reach.deletes && !change.after)) &&
      !editedElsewhere(owner).map(fold).includes(fold(file)),
  );
  const [owner, rival] = new Set((naming.length > 0 ? naming : able).map((claimant) => claimant.owner));
  return rival === undefined ? owner : undefined;
}
