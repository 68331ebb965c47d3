import type { EarlierBranch, Row, UserRow } from '../../api/model/session.ts';

/** A place that a session once ended in. */
export interface Tip {
  id: string;
  /** From where it leaves the active branch. */
  rows: readonly Row[];
}

/** Newest first, from tips that are oldest first. One with no prompt of its own, or that another continues, is none. */
export function branchesAmong(tips: readonly Tip[]): EarlierBranch[] {
  const own = tips.map(({ rows }) => rows.filter((row): row is UserRow => row.kind === 'user'));
  const continued = new Set(own.flatMap((prompts) => prompts.slice(0, -1).map(({ id }) => id)));
  const branches = new Map<string, EarlierBranch>();
  tips.forEach(({ id, rows }, index) => {
    const prompts = own[index] ?? [];
    const last = prompts.at(-1);
    if (last && !continued.has(last.id))
      branches.set(last.id, { id, text: last.text, at: rows.at(-1)?.at ?? null, prompts: prompts.length });
  });
  return [...branches.values()].reverse();
}
