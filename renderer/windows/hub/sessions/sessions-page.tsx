import { ChevronLeft } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { t } from '../../../../electron/api/language.ts';
import { call } from '../../../host/bridge.ts';
import { Button } from '../../../ui/controls.tsx';
import { Filters } from './filters.tsx';
import { IndexState } from './index-state.tsx';
import { useFollowedNews, useNews } from '../../../host/session-news.ts';
import { Failure } from './parts.tsx';
import { openEntry, SessionList } from './session-list.tsx';
import { SessionView } from './session-view.tsx';
import { useAnswer } from '../../../ui/use-answer.ts';
import {
  clearFilter,
  type Filter,
  focusOn,
  LIST_ID,
  SESSION_ID,
  showList,
  useFilter,
  useLimit,
  usePane,
  useSelection,
} from './view-store.ts';
import './sessions.css';

function NoSessions({ answered }: { answered: boolean }): ReactNode {
  const indexing = useNews((news) => news.indexing !== null);
  const filtered = Object.values(useFilter()).some(Boolean);
  if (indexing || !answered) return <p className="empty-state">{t('Looking for sessions…')}</p>;
  return filtered ? (
    <div className="empty-state">
      <strong>{t('No session matches')}</strong>
      <Button onClick={clearFilter}>{t('Show all sessions')}</Button>
    </div>
  ) : (
    <div className="empty-state">
      <strong>{t('No sessions yet')}</strong>
      {t('Start a Pickle or any coding agent, and its session appears here.')}
    </div>
  );
}

export function SessionsPage(): ReactNode {
  useFollowedNews();
  const [filter, limit, selection, pane] = [useFilter(), useLimit(), useSelection(), usePane()];
  const revision = useNews((news) => news.revision);
  const ask = useCallback(
    async () => ({ ...(await call('browseSessions', { ...filter, limit })), filter }),
    [filter, limit],
  );
  const answer = useAnswer(ask, revision);
  const listing = answer.value;

  // The key may come before the results of what was typed.
  const [entering, setEntering] = useState<{ filter: Filter }>();
  const first = entering?.filter === filter && listing?.filter === filter ? listing.sessions[0] : undefined;
  const entered = useRef(entering);
  useEffect(() => {
    if (!first || entered.current === entering) return;
    entered.current = entering;
    openEntry(first, 'list');
    focusOn(LIST_ID);
  }, [first, entering]);

  // Where one pane covers the other, the focus must not stay behind.
  useEffect(() => {
    if (!document.activeElement?.checkVisibility({ visibilityProperty: true }))
      focusOn(pane === 'list' ? LIST_ID : SESSION_ID);
  }, [pane]);

  return (
    <div className="sessions-page" data-pane={pane}>
      <h1>{t('Sessions')}</h1>
      <Filters projects={listing?.projects ?? []} onLeave={() => setEntering({ filter })} />
      <div className="session-column">
        <Failure answer={answer} />
        {listing?.sessions.length ? (
          // Another filter starts at the top again.
          <SessionList key={JSON.stringify(listing.filter)} listing={listing} />
        ) : (
          !answer.failure && <NoSessions answered={listing !== undefined} />
        )}
        <IndexState />
      </div>
      <section
        id={SESSION_ID}
        tabIndex={-1}
        aria-label={t('Session')}
        onKeyDown={({ key }) => key === 'Escape' && showList()}
      >
        <Button look="link" data-back onClick={showList}>
          <ChevronLeft size={14} aria-hidden />
          {t('All sessions')}
        </Button>
        {selection ? (
          <SessionView key={selection.id} selection={selection} />
        ) : (
          <p className="empty-state">{t('Choose a session to see what it did.')}</p>
        )}
      </section>
    </div>
  );
}
