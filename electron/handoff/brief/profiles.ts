// Which actions a brief may draw on.
import type { BriefOptions, Mark, Profile } from '../../api/model/handoff.ts';
import { Refusal } from '../../api/language.ts';
import type { Action } from '../state/working-state.ts';

const ADMITS: Record<Profile, (mark?: Mark) => boolean> = {
  balanced: (mark) => mark === undefined || mark === 'confirmed',
  strict: (mark) => mark === 'confirmed',
  audit: () => true,
  recovery: (mark) => mark !== 'hallucinated' && mark !== 'inconsistent',
};

/** `rejected` is for the section on discarded paths, and empty unless that was asked for. */
export function curated(all: Action[], options: BriefOptions): { actions: Action[]; rejected: Action[] } {
  const { profile = 'balanced', excludeActions = [], ignoreCuration, withDiscardedPaths } = options;
  const last = all.at(-1)?.index ?? 0;
  const unknown = excludeActions.find((number) => number > last);
  if (unknown !== undefined) throw noSuchAction(unknown, last);
  const excluded = new Set(excludeActions);
  const offered = all.filter(({ index }) => !excluded.has(index));
  if (ignoreCuration) return { actions: offered.map(({ mark, ...action }) => action), rejected: [] };
  return {
    actions: offered.filter(({ mark }) => ADMITS[profile](mark)),
    rejected:
      (withDiscardedPaths ?? profile === 'audit') ? offered.filter(({ mark }) => !ADMITS.balanced(mark)) : [],
  };
}

export function noSuchAction(number: number, total: number): Refusal {
  return new Refusal('There is no action {{number}}: the session has {{total}}.', { number, total });
}
