import type { RestorePreview } from '../../../api/model/file-restore.ts';
import { hunksBetween } from '../../line-edits.ts';
import { contentOf, readable, type Step } from '../entry.ts';
import type { Vault } from '../vault/vault.ts';

const MAX_FILES = 100;
const MAX_FILE_BYTES = 256 * 1024;
const MAX_CHARS = 100_000;

/** Null for a change that is too large to show. */
async function patchOf(vault: Vault, step: Step): Promise<string | null> {
  const [before, after] = [contentOf(step.before), contentOf(step.after)];
  const old = before ? await vault.load(before) : Buffer.alloc(0);
  const next = after ? await vault.load(after) : Buffer.alloc(0);
  if (Math.max(old.length, next.length) > MAX_FILE_BYTES) return null;

  const name = readable(step.path).replaceAll('\n', '\\n');
  let header = `--- ${before ? `a/${name}` : '/dev/null'}\n+++ ${after ? `b/${name}` : '/dev/null'}\n`;
  if (before && after && before.mode !== after.mode)
    header += `old mode ${before.mode.toString(8)}\nnew mode ${after.mode.toString(8)}\n`;
  if (old.equals(next)) return header;
  if (old.includes(0) || next.includes(0)) return `${header}Binary files differ\n`;
  return header + hunksBetween(old.toString(), next.toString());
}

export async function diffOf(
  vault: Vault,
  steps: Step[],
): Promise<Pick<RestorePreview, 'diff' | 'diffIsPartial'>> {
  const changed = steps.filter(({ before, after }) => contentOf(before) ?? contentOf(after));
  let diff = '';
  let diffIsPartial = changed.length > MAX_FILES;
  for (const step of changed.slice(0, MAX_FILES)) {
    const patch = await patchOf(vault, step);
    diff += patch ?? '';
    diffIsPartial ||= patch === null;
    if (diff.length > MAX_CHARS)
      return { diff: diff.slice(0, diff.lastIndexOf('\n', MAX_CHARS - 1) + 1), diffIsPartial: true };
  }
  return { diff, diffIsPartial };
}
