import { type ComponentProps, type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import type { SessionSummary } from '../../../../electron/api/model/catalog.ts';
import { t } from '../../../../electron/api/language.ts';
import { finderOf } from '../../../../electron/api/model/marks.ts';
import { Conversation } from '../../../conversation/conversation.tsx';
import { MatchSteps } from '../../../conversation/match-bar.tsx';
import type { Finder } from '../../../conversation/text-ranges.ts';
import type { CurrentMatch } from '../../../conversation/use-marks.ts';
import { useMatches } from '../../../conversation/use-matches.ts';
import { reachesEnd, useRows } from '../../../conversation/use-rows.ts';
import { amend, useAddress } from '../../../explore/address.ts';
import { call } from '../../../host/bridge.ts';
import { useAnswer } from '../../../ui/use-answer.ts';
import { Failure, Pending } from './parts.tsx';
import { useFilter } from './view-store.ts';

interface SessionConversationProps {
  session: SessionSummary;
  rowId: string | undefined;
  revision: unknown;
}

interface StretchProps extends SessionConversationProps {
  topRowId: string | undefined;
  onRest: ComponentProps<typeof Conversation>['onRest'];
  find: Finder | undefined;
  match: CurrentMatch | undefined;
  /** `rowId` is not among the rows that are held. */
  onBeyond: () => void;
}

function Stretch({ session, rowId, revision, onBeyond, ...shown }: StretchProps): ReactNode {
  const [around] = useState(shown.topRowId ?? rowId);
  const answer = useRows(session.id, around, revision);
  const { value: held, extend } = answer;
  const beyond = held && rowId && rowId !== around && !held.rows.some(({ id }) => id === rowId);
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
        kind="session"
        session={session}
        from={held.from}
        rows={held.rows}
        focusRowId={rowId}
        {...shown}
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
  // Where the person had scrolled to comes before the row that they once came for.
  const [topRowId] = useState(useAddress.getState().at);
  const { rowId, match, ...steps } = useMatches(matches?.rows, topRowId ? undefined : opensAt);
  const [stretch, setStretch] = useState(0);
  return (
    <>
      {matches && (
        <div className="match-bar">
          <MatchSteps {...steps} />
        </div>
      )}
      <Stretch
        key={stretch}
        session={session}
        rowId={rowId}
        topRowId={rowId ? undefined : topRowId}
        revision={revision}
        find={find}
        match={match}
        onBeyond={() => setStretch(stretch + 1)}
        onRest={(at, { end, focusedRow }) => {
          const isImplied = opensAt ? focusedRow && rowId === opensAt : end;
          amend({ at: isImplied ? undefined : at });
        }}
      />
    </>
  );
}
