import { useState } from 'react';
import { needOf } from '../../../electron/api/model/attention.ts';
import type { Entry } from './entries.ts';

interface Selection {
  selected: Entry | undefined;
  select: (entry: Entry | undefined) => void;
  /** The person is writing to it, so it stays chosen whatever becomes of it. */
  hold: () => void;
}

const needs = (entry: Entry | undefined): boolean =>
  entry?.kind === 'pickle' && needOf(entry.pickle) !== null;

/**
 * The list reorders by itself, so the choice is kept by key; only a search's best match follows the results.
 * When the chosen Pickle has been dealt with, the next that needs the person takes its place.
 */
export function useSelection(entries: readonly Entry[], isSearch: boolean): Selection {
  const [chosen, setChosen] = useState<{ key: string; needed: boolean; held?: boolean }>();
  const select = (entry: Entry | undefined): void =>
    setChosen(entry && { key: entry.key, needed: needs(entry) });
  const [first] = entries;
  const kept = entries.find(({ key }) => key === chosen?.key);
  if (!isSearch && first && !kept) select(first);
  else if (!isSearch && kept && !chosen?.held && chosen?.needed !== needs(kept))
    select(!needs(kept) && needs(first) ? first : kept);
  const selected = kept ?? first;
  return {
    selected,
    select,
    hold: () => setChosen(selected && { key: selected.key, needed: false, held: true }),
  };
}
