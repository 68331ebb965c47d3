import { useMemo, useState } from 'react';
import type { RowMatches } from '../../electron/api/model/session-views.ts';
import type { Matches } from './match-bar.tsx';
import type { CurrentMatch } from './use-marks.ts';

interface Walk extends Matches {
  /** The row to show, and the match in it if it has any. */
  rowId: string | undefined;
  match: CurrentMatch | undefined;
}

/** Each row with the number of matches `before` it. */
function numbered(rows: readonly RowMatches[]): {
  counted: (RowMatches & { before: number })[];
  total: number;
} {
  let total = 0;
  const counted = rows.map((row) => ({ ...row, before: (total += row.count) - row.count }));
  return { counted, total };
}

/** Leads through the matches in `rows`, from the best one in the row `opensAt`, and anew for another `search`. */
export function useMatches(
  rows: readonly RowMatches[] | undefined,
  opensAt: string | undefined,
  search?: string,
): Walk {
  const [place, setPlace] = useState<{ search?: string; rowId: string; nth: number }>();
  const moved = place?.search === search ? place : undefined;
  const rowId = moved?.rowId ?? opensAt;
  const { counted, total } = useMemo(() => numbered(rows ?? []), [rows]);
  const { count = 0, best = 0, before = 0 } = counted.find((row) => row.rowId === rowId) ?? {};
  // By value, so that a session's growth does not pull the view back to the match.
  const match = useMemo(
    () =>
      count > 0 && rowId ? { count, nth: Math.min(moved?.nth ?? best, count - 1), rowId, search } : undefined,
    [moved, rowId, count, best, search],
  );
  return {
    rowId,
    match,
    total: rows && total,
    index: match ? before + match.nth : -1,
    onMove: (index) => {
      const row = counted.findLast((one) => one.before <= index);
      if (row) setPlace({ search, rowId: row.rowId, nth: index - row.before });
    },
  };
}
