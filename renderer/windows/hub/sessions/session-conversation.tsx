import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import type { SessionSummary } from '../../../../electron/api/model/catalog.ts';
import { t } from '../../../../electron/api/language.ts';
import { finderOf } from '../../../../electron/api/model/marks.ts';
import { Conversation } from '../../../conversation/conversation.tsx';
import type { Finder } from '../../../conversation/text-ranges.ts';
import type { CurrentMatch } from '../../../conversation/use-marks.ts';
import { call } from '../../../host/bridge.ts';
import { useAnswer } from '../../../ui/use-answer.ts';
import { MatchBar, type Place } from './match-bar.tsx';
import { Failure, Pending } from './parts.tsx';
import { reachesEnd, useRows } from './use-rows.ts';
import { useFilter } from './view-store.ts';

interface SessionConversationProps {
  session: SessionSummary;
  rowId: string | undefined;
  revision: unknown;
}

interface StretchProps extends SessionConversationProps {
  find: Finder | undefined;
  match: CurrentMatch | undefined;
  /** `rowId` is not among the rows that are held. */
  onBeyond: () => void;
}

function Stretch({ session, rowId, revision, find, match, onBeyond }: StretchProps): ReactNode {
  const [around] = useState(rowId);
  const answer = useRows(session.id, around, revision);
  const { value: held, extend } = answer;
  const beyond = held && rowId !== around && !held.rows.some(({ id }) => id === rowId);
  useEffect(() => {
    if (beyond) onBeyond();
  });
  if (!held) return <Pending answer={answer} />;
  if (held.total === 0)
    return <p className="empty-state">{t('Nothing has been said in this session yet.')}</p>;
  return (
    <>
      <Failure answer={answer} />
      <Conversation
        key={held.generation}
        session={session}
        from={held.from}
        rows={held.rows}
        focusRowId={rowId}
        find={find}
        match={match}
        onReachStart={() => held.from > 0 && extend('earlier')}
        onReachEnd={reachesEnd(held) ? undefined : () => extend('later')}
      />
    </>
  );
}

/** Mount it anew for another row. */
export function SessionConversation({
  session,
  rowId: opensAt,
  revision,
}: SessionConversationProps): ReactNode {
  const query = useFilter().query.trim();
  const ask = useCallback(
    async () => (query ? call('sessionMatches', { id: session.id, query }) : undefined),
    [session.id, query],
  );
  const matches = useAnswer(ask, revision).value;
  const find = useMemo(() => matches && finderOf(matches.marks), [matches]);
  const [moved, setMoved] = useState<Place>();
  const [stretch, setStretch] = useState(0);

  const rowId = moved?.rowId ?? opensAt;
  const { count = 0, best = 0 } = matches?.rows.find((row) => row.rowId === rowId) ?? {};
  // By value, so that a session's growth does not pull the view back to the match.
  const match = useMemo(
    () => (count > 0 ? { count, nth: Math.min(moved?.nth ?? best, count - 1) } : undefined),
    [moved, count, best],
  );
  return (
    <>
      {matches && (
        <MatchBar
          rows={matches.rows}
          place={match && rowId ? { rowId, nth: match.nth } : undefined}
          onMove={setMoved}
        />
      )}
      <Stretch
        key={stretch}
        session={session}
        rowId={rowId}
        revision={revision}
        find={find}
        match={match}
        onBeyond={() => setStretch(stretch + 1)}
      />
    </>
  );
}
