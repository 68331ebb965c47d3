import { useCallback, useEffect, useMemo, useState } from 'react';
import { isBusy } from '../../electron/api/model/availability.ts';
import type { Row } from '../../electron/api/model/session.ts';
import type { SubagentsByCall } from '../../electron/api/model/steps.ts';
import { call } from '../host/bridge.ts';
import { useAnswer } from '../ui/use-answer.ts';
import type { Source } from './source.ts';

/** A subagent writes to a file of its own, of which its parent's rows say nothing. */
const POLL_MS = 2000;
const NONE: SubagentsByCall = {};

/** Asks nothing until one of the rows could have started any, and polls only while work goes on. */
export function useSubagents(
  { kind, id }: Source,
  rows: readonly Row[],
  isWorking: boolean,
): SubagentsByCall {
  const calls = rows.filter((row) => row.kind === 'action' && row.action === 'other').length;
  const mayHaveAny = calls > 0;
  const ask = useCallback(
    async () =>
      mayHaveAny ? call(kind === 'pickle' ? 'pickleSubagents' : 'sessionSubagents', { id }) : NONE,
    [kind, id, mayHaveAny],
  );
  const [polls, setPolls] = useState(0);
  // A running turn's rows change with every word.
  const seen = isWorking ? calls : rows;
  const revision = useMemo(() => [seen, polls], [seen, polls]);
  const byCall = useAnswer(ask, revision).value ?? NONE;
  const isLive =
    (mayHaveAny && isWorking) ||
    Object.values(byCall).some((all) => all?.some(({ status }) => isBusy(status)));
  useEffect(() => {
    if (!isLive) return undefined;
    const timer = setInterval(() => document.hidden || setPolls((count) => count + 1), POLL_MS);
    return () => clearInterval(timer);
  }, [isLive]);
  return byCall;
}
