// For an edit that we did not see happen: whether its file holds somebody else's change too.
import { join, resolve } from 'node:path';
import { editedFiles } from '../../../api/model/edits.ts';
import type { ActionRow } from '../../../api/model/session.ts';
import { realPath } from '../../roots.ts';
import { type Change, type Entry, readable } from '../entry.ts';
import type { Vault } from '../vault/vault.ts';
import type { Claimant } from './claims.ts';

function linesOf(text: string): Map<string, string[]> {
  return Map.groupBy(text.split('\n'), (line) => line.trim());
}

/** Each line that differs must be in `diffs`. If only parts of it are, its rest must be on the other side too. */
export function explains(diffs: string, oldText: string, newText: string): boolean {
  const [before, after] = [linesOf(oldText), linesOf(newText)];
  const edited = new Set(
    diffs.split('\n').flatMap((line) => (/^[+-]/.test(line) && line.slice(1).trim()) || []),
  );
  const parts = [...edited].filter((part) => /\w/.test(part)).sort((a, b) => b.length - a.length);
  const surplus = (side: typeof before, other: typeof before): string[] =>
    [...side].flatMap(([line, copies]) =>
      line && copies.length > (other.get(line)?.length ?? 0) ? line : [],
    );
  const areExplained = (lines: string[], opposite: string[]): boolean =>
    lines.every((line) => {
      if (edited.has(line)) return true;
      const rest = parts.reduce((pieces, part) => pieces.flatMap((piece) => piece.split(part)), [line]);
      return rest.length > 1 && rest.every((piece) => opposite.some((other) => other.includes(piece.trim())));
    });
  const [removed, added] = [surplus(before, after), surplus(after, before)];
  return areExplained(removed, added) && areExplained(added, removed);
}

export async function isExplainedBy(
  { diffs = '', alters = [] }: Pick<Claimant, 'diffs' | 'alters'>,
  { path, before, after }: Change,
  { root, vault }: { root: string; vault: Vault },
): Promise<boolean> {
  const textOf = async (entry: Entry | null): Promise<string> =>
    entry?.kind === 'file' ? String(await vault.load(entry)) : '';
  // What it made is its own, though a formatter may have been over it.
  const isMade = !before && !alters.includes(join(root, readable(path)));
  return isMade || !after || explains(diffs, await textOf(before), await textOf(after));
}

/** The files whose lines an edit replaces or keeps, and which were therefore there before it. */
export function alteredFiles(edit: Pick<ActionRow, 'diff' | 'path'>, cwd: string): string[] {
  return editedFiles(edit).flatMap(({ path, diff }) =>
    /^[- ]/m.test(diff) ? realPath(resolve(cwd, path)) : [],
  );
}
