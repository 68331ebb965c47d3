import { useCallback, useRef, useState } from 'react';
import type { SessionRows } from '../../electron/api/model/session-views.ts';
import { call } from '../host/bridge.ts';
import { type Answer, useAnswer } from '../ui/use-answer.ts';

const PAGE_ROWS = 100;

export interface HeldRows extends SessionRows {
  /** Goes up when the rows were replaced and not just extended, as after a rewind. */
  generation: number;
}

async function withEarlier(id: string, held: HeldRows): Promise<HeldRows> {
  const from = Math.max(0, held.from - PAGE_ROWS);
  const { rows } = await call('sessionRows', { id, from, count: held.from - from });
  return { ...held, from, rows: [...rows, ...held.rows] };
}

/** Reads the last page again, where results arrive, and `extra` rows more. Null if they are another branch. */
async function withLater(id: string, held: HeldRows, extra: number): Promise<HeldRows | null> {
  const kept = Math.max(0, held.rows.length - PAGE_ROWS);
  const count = held.rows.length - kept + extra;
  const { rows, total } = await call('sessionRows', { id, from: held.from + kept, count });
  if (rows[0]?.id !== held.rows[kept]?.id) return null;
  return { ...held, total, rows: [...held.rows.slice(0, kept), ...rows] };
}

export function reachesEnd({ from, rows, total }: SessionRows): boolean {
  return from + rows.length >= total;
}

/** A stretch of a session's rows that grows at either end. Mount it anew for another session or row. */
export function useRows(
  id: string,
  around: string | undefined,
  revision: unknown,
): Answer<HeldRows> & { extend: (side: 'earlier' | 'later') => void } {
  const held = useRef<HeldRows>(null);
  const wanted = useRef(new Set<'earlier' | 'later'>());
  const [requests, setRequests] = useState(0);

  const ask = useCallback(async () => {
    const [earlier, later] = [wanted.current.delete('earlier'), wanted.current.delete('later')];
    const before = held.current;
    let next = before && (await withLater(id, before, later || reachesEnd(before) ? PAGE_ROWS : 0));
    if (next && earlier && next.from > 0) next = await withEarlier(id, next);
    next ??= {
      ...(await call('sessionRows', { id, around, count: PAGE_ROWS })),
      generation: (before?.generation ?? 0) + 1,
    };
    return (held.current = next);
  }, [id, around]);

  return {
    ...useAnswer(ask, `${String(revision)} ${requests}`),
    extend: (side) => {
      wanted.current.add(side);
      setRequests((count) => count + 1);
    },
  };
}
