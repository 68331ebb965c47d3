import type { ReactNode } from 'react';
import type { SessionSummary } from '../../../../electron/api/model/catalog.ts';
import { t } from '../../../../electron/api/language.ts';
import { Conversation } from '../../../conversation/conversation.tsx';
import { Failure, Pending } from './parts.tsx';
import { reachesEnd, useRows } from './use-rows.ts';

interface SessionConversationProps {
  session: SessionSummary;
  rowId: string | undefined;
  revision: unknown;
}

export function SessionConversation({ session, rowId, revision }: SessionConversationProps): ReactNode {
  const answer = useRows(session.id, rowId, revision);
  const { value: held, extend } = answer;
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
        onReachStart={() => held.from > 0 && extend('earlier')}
        onReachEnd={reachesEnd(held) ? undefined : () => extend('later')}
      />
    </>
  );
}
