// Which actions a brief may show the details of.
import type { BriefOptions, Mark, Profile } from '../../api/model/handoff.ts';
import { Refusal } from '../../api/language.ts';
import type { Action } from '../state/working-state.ts';
import type { BriefInput } from './entry.ts';

const ADMITS: Record<Profile, (mark?: Mark) => boolean> = {
  balanced: (mark) => mark === undefined || mark === 'confirmed',
  strict: (mark) => mark === 'confirmed',
  audit: () => true,
  recovery: (mark) => mark !== 'hallucinated' && mark !== 'inconsistent',
};

/** What happened stays true whatever its mark, so `actions` keeps them all. */
export function curated(
  all: Action[],
  options: BriefOptions,
): Pick<BriefInput, 'actions' | 'included' | 'admitted' | 'rejected'> {
  const { profile = 'balanced', excludeActions = [], ignoreCuration, withDiscardedPaths } = options;
  const last = all.at(-1)?.index ?? 0;
  const unknown = excludeActions.find((number) => number > last);
  if (unknown !== undefined) throw noSuchAction(unknown, last);
  const actions: Action[] = ignoreCuration ? all.map(({ mark, ...action }) => action) : all;
  const excluded = new Set(excludeActions);
  const included = actions.filter(({ index }) => !excluded.has(index));
  return {
    actions,
    included,
    admitted: new Set(ignoreCuration ? included : included.filter(({ mark }) => ADMITS[profile](mark))),
    rejected: (withDiscardedPaths ?? profile === 'audit') ? included.filter(isRejected) : [],
  };
}

export function isRejected({ mark }: Action): boolean {
  return !ADMITS.balanced(mark);
}

export function noSuchAction(number: number, total: number): Refusal {
  return new Refusal('There is no action {{number}}: the session has {{total}}.', { number, total });
}
