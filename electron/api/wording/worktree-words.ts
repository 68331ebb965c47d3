// Wording of worktrees, which windows and the CLI share.
import { type Phrase, phrase, t } from '../language.ts';
import { type Holdings, WORKTREE_PATH } from '../model/worktrees.ts';

const NAMED = 5;
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

/** A folder in one of our worktrees by its project, whose name says more than the long way there. */
export function worktreeFolder(cwd: string): string | null {
  const [root, , project = ''] = WORKTREE_PATH.exec(cwd) ?? [];
  return root ? project + cwd.slice(root.length) : null;
}

export function worktreeLabel(cwd: string): string | null {
  const folder = worktreeFolder(cwd);
  return folder && t('{{folder}} (worktree)', { folder });
}

export function firstFew(names: readonly string[]): string {
  const named = names.slice(0, NAMED).join(', ');
  const more = names.length - NAMED;
  return more > 0 ? t('{{named}} and {{more}} more', { named, more }) : named;
}

export function notMerged(paths: readonly string[]): Phrase {
  return phrase('Not committed, and so not merged: {{paths}}', { paths: firstFew(paths) });
}

export function commitCount(count: number): string {
  return count === 1 ? t('1 commit') : t('{{commits}} commits', { commits: count });
}

/** Each kind of which it holds any, counted. */
export function holdingKinds({
  commits,
  uncommitted,
  ignored,
}: Holdings): [label: string, names: string[]][] {
  const kinds: [string[], one: string, many: string][] = [
    [commits, t('1 unmerged commit'), t('{{many}} unmerged commits', { many: commits.length })],
    [uncommitted, t('1 uncommitted file'), t('{{many}} uncommitted files', { many: uncommitted.length })],
    [ignored, t('1 ignored path'), t('{{many}} ignored paths', { many: ignored.length })],
  ];
  return kinds.flatMap(([names, one, many]) =>
    names.length ? [[names.length > 1 ? many : one, names]] : [],
  );
}

export function holdingsInShort(holds: Holdings): string {
  const labels = holdingKinds(holds).map(([label]) => label);
  return labels.join(', ') || t('Nothing to lose');
}

export function holdingsByName(holds: Holdings): string {
  return holdingKinds(holds)
    .map(([label, names]) => `${label} (${firstFew(names)})`)
    .join('; ');
}

export function sizeLabel(bytes: number): string {
  let [size, unit] = [bytes, 0];
  for (; size >= 999.5 && unit < BYTE_UNITS.length - 1; unit++) size /= 1000;
  return `${Number(size.toFixed(size < 10 ? 1 : 0))} ${BYTE_UNITS[unit] ?? ''}`;
}
