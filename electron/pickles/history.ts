// The places in a session's tree that a person can go back to.
import { Branch, type Entry, pathTo } from '../agents/pi/read/branch.ts';
import type { PiLog } from '../agents/pi/read/log.ts';
import { Refusal } from '../api/language.ts';
import type { RewindPoint } from '../api/model/pickle.ts';
import type { EarlierBranch } from '../api/model/session.ts';
import type { UserRow } from '../api/model/session.ts';

export function promptsOf(log: PiLog): UserRow[] {
  return log.branch.rows.filter((row) => row.kind === 'user');
}

/** By its id, or a unique prefix of it. */
export function promptNamed(log: PiLog, id: string): UserRow {
  const prompts = promptsOf(log).filter((prompt) => prompt.id.startsWith(id));
  const named = prompts.length === 1 ? prompts[0] : prompts.find((prompt) => prompt.id === id);
  if (!named) throw new Refusal('“{{id}}” does not name one message of this conversation.', { id });
  return named;
}

export function rewindPoints(log: PiLog): RewindPoint[] {
  return promptsOf(log).map(({ id, text, at }) => ({ id, text, at }));
}

/** Newest first. Tips that differ only by bookkeeping count once, and a mere prefix of another is no branch. */
export function earlierBranches(log: PiLog): EarlierBranch[] {
  const lastSpoken = new Map<Entry | null, Entry | null>();
  const continued = new Set<Entry | null>();
  const tips = new Map<Entry, Entry>();
  for (const entry of log.entries.values()) {
    const before = lastSpoken.get(entry.parent) ?? null;
    const speaks = entry.rows.length > 0 || entry.result !== undefined;
    const spoken = speaks ? entry : before;
    lastSpoken.set(entry, spoken);
    if (speaks) continued.add(before);
    if (spoken) tips.set(spoken, entry);
  }

  const active = new Set(pathTo(log.leaf));
  return [...tips]
    .filter(([spoken]) => !continued.has(spoken) && !active.has(spoken))
    .map(([spoken, tip]) => {
      const prompts = (entries: Entry[]): UserRow[] =>
        entries.flatMap(({ rows }) => rows.filter((row) => row.kind === 'user'));
      const path = pathTo(tip);
      const own = prompts(path.filter((entry) => !active.has(entry)));
      return { id: tip.id, text: prompts(path).at(-1)?.text ?? '', at: spoken.at, prompts: own.length };
    })
    .reverse();
}

/** The leaf to return to when nothing has been sent since a rewind, or since several in a row. */
export function leafBeforeRewinds(log: PiLog): string | null {
  const visited = new Set<string>();
  let leaf: string | null = null;
  for (let left = log.branch.rewoundFrom; left !== null && !visited.has(left);) {
    const entry = log.entries.get(left);
    if (!entry) break;
    visited.add(left);
    leaf = left;
    left = new Branch(entry).rewoundFrom;
  }
  return leaf;
}
