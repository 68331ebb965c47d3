// For an edit that we heard of only once it ran: whether its file holds somebody else's change too.
import type { Change, Entry } from '../entry.ts';
import type { Vault } from '../vault/vault.ts';

async function linesOf(vault: Vault, entry: Entry | null): Promise<Set<string>> {
  const text = entry?.kind === 'file' ? String(await vault.load(entry)) : '';
  return new Set(text.split('\n').map((line) => line.trim()));
}

/** Each line that differs must be in `diffs`, whole or in the part that was replaced. */
export async function isExplainedBy(diffs: string, change: Change, vault: Vault): Promise<boolean> {
  if (!change.before || !change.after) return true;
  const [before, after] = await Promise.all([linesOf(vault, change.before), linesOf(vault, change.after)]);
  const edited = diffs.split('\n').flatMap((line) => (/^[+-]/.test(line) && line.slice(1).trim()) || []);
  const whole = new Set(edited);
  const differing = [...before, ...after].filter((line) => before.has(line) !== after.has(line));
  return differing.every(
    (line) => line === '' || whole.has(line) || edited.some((part) => /\w/.test(part) && line.includes(part)),
  );
}
