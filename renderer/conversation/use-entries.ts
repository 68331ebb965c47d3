import { useMemo, useState } from 'react';
import type { RowPage } from '../../electron/api/model/pickle.ts';
import { type Choices, entriesOf, type Entry, lastTurnStart } from './entries.ts';

interface Folding extends RowPage {
  /** The last of the rows are of a turn that is still running. */
  isBusy: boolean;
  /** The end is in view. Otherwise a turn that finishes waits to fold, since the person may be reading it. */
  following: boolean;
  choices: Choices;
}

/** `first` is the index of the first entry, which falls by as many entries as earlier rows bring. */
export function useEntries({ from, rows, isBusy, following, choices }: Folding): {
  entries: Entry[];
  first: number;
} {
  const turnStart = isBusy ? lastTurnStart(rows) : rows.length;
  // Counted from the session's first row, and -1 while the running turn's start is not among the rows.
  const over = turnStart === -1 ? -1 : from + turnStart;
  const [finishedUpTo, setFinishedUpTo] = useState(over);
  // A turn is busy before its prompt has arrived, and the one before must not unfold meanwhile.
  const upTo = isBusy ? Math.max(over, Math.min(finishedUpTo, from + rows.length)) : over;
  const waits = !following && finishedUpTo !== -1 && upTo > finishedUpTo;
  if (!waits && upTo !== finishedUpTo) setFinishedUpTo(upTo);
  const finished = Math.max(0, finishedUpTo - from);
  const entries = useMemo(() => entriesOf(rows, finished, choices), [rows, finished, choices]);

  const [start, setStart] = useState({ from, first: from });
  if (start.from === from) return { entries, first: start.first };
  const added = Math.max(0, start.from - from);
  const before = entriesOf(rows.slice(added), Math.max(0, finished - added), choices);
  const first = start.first - (entries.length - before.length);
  setStart({ from, first });
  return { entries, first };
}
