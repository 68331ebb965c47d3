// The other places in a session's tree that a person can go back to.
import type { EarlierBranch, UserRow } from '../../../api/model/session.ts';
import { Branch, type Entry, pathTo } from './branch.ts';

type Entries = ReadonlyMap<string, Entry>;

/** Newest first. Tips that differ only by bookkeeping count once, and a mere prefix of another is no branch. */
export function earlierBranches(entries: Entries, leaf: Entry | null): EarlierBranch[] {
  const activePath = pathTo(leaf);
  if (activePath.length === entries.size) return [];
  const lastSpoken = new Map<Entry | null, Entry | null>();
  const continued = new Set<Entry | null>();
  const tips = new Map<Entry, Entry>();
  for (const entry of entries.values()) {
    const before = lastSpoken.get(entry.parent) ?? null;
    const speaks = entry.rows.length > 0 || entry.result !== undefined;
    const spoken = speaks ? entry : before;
    lastSpoken.set(entry, spoken);
    if (speaks) continued.add(before);
    if (spoken) tips.set(spoken, entry);
  }

  const active = new Set(activePath);
  return [...tips]
    .filter(([spoken]) => !continued.has(spoken) && !active.has(spoken))
    .map(([spoken, tip]) => {
      const prompts = (some: Entry[]): UserRow[] =>
        some.flatMap(({ rows }) => rows.filter((row) => row.kind === 'user'));
      const path = pathTo(tip);
      const own = prompts(path.filter((entry) => !active.has(entry)));
      return { id: tip.id, text: prompts(path).at(-1)?.text ?? '', at: spoken.at, prompts: own.length };
    })
    .reverse();
}

/** The leaf to return to when nothing has been sent since a rewind, or since several in a row. */
export function leafBeforeRewinds(entries: Entries, branch: Branch): string | null {
  const visited = new Set<string>();
  let leaf: string | null = null;
  for (let left = branch.rewoundFrom; left !== null && !visited.has(left);) {
    const entry = entries.get(left);
    if (!entry) break;
    visited.add(left);
    leaf = left;
    left = new Branch(entry).rewoundFrom;
  }
  return leaf;
}
