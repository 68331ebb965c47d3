// For an edit that we did not see happen: whether its file holds somebody else's change too.
import type { Change, Entry } from '../entry.ts';
import type { Vault } from '../vault/vault.ts';

function linesOf(text: string): Set<string> {
  return new Set(text.split('\n').map((line) => line.trim()));
}

/** Each line that differs must be in `diffs`, whole or in the part that was replaced. */
export function explains(diffs: string, oldText: string, newText: string): boolean {
  const [before, after] = [linesOf(oldText), linesOf(newText)];
  const edited = diffs.split('\n').flatMap((line) => (/^[+-]/.test(line) && line.slice(1).trim()) || []);
  const whole = new Set(edited);
  const differing = [...before, ...after].filter((line) => before.has(line) !== after.has(line));
  return differing.every(
    (line) => line === '' || whole.has(line) || edited.some((part) => /\w/.test(part) && line.includes(part)),
  );
}

export async function isExplainedBy(
  diffs: string,
  { before, after }: Change,
  vault: Vault,
): Promise<boolean> {
  const textOf = async (entry: Entry): Promise<string> =>
    entry.kind === 'file' ? String(await vault.load(entry)) : '';
  return !before || !after || explains(diffs, await textOf(before), await textOf(after));
}
