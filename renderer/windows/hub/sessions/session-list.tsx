import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso';
import type { SearchHit, SessionSummary } from '../../../../electron/api/model/catalog.ts';
import { t } from '../../../../electron/api/language.ts';
import type { SessionListing } from '../../../../electron/api/model/session-views.ts';
import { folderName, inert } from '../../../../electron/api/wording/words.ts';
import { worktreeLabel } from '../../../../electron/api/wording/worktree-words.ts';
import { AgentMark } from '../../../ui/agent-mark.tsx';
import { relativeTime, useMinute } from '../../../ui/time.ts';
import { SessionStatus, SessionTitle } from './parts.tsx';
import { focusOn, LIST_ID, listMore, type Pane, select, SESSION_ID, useSelection } from './view-store.ts';

const PAGE_KEY_STEP = 8;
/** Keeps the first match within the two lines that a snippet gets. */
const LEAD_CHARS = 28;

export function openEntry(entry: SessionSummary | SearchHit, pane?: Pane): void {
  const hit = 'snippet' in entry ? entry : undefined;
  select({ listedId: entry.id, id: hit?.subagentId ?? entry.id, rowId: hit?.rowId ?? undefined }, pane);
}

function Snippet({ hit: { snippet, matches } }: { hit: SearchHit }): ReactNode {
  const lead = Array.from(snippet.slice(0, matches[0]?.start));
  return (
    <p className="session-snippet">
      {inert(
        lead.length > LEAD_CHARS
          ? `…${lead.slice(-LEAD_CHARS).join('').replace(/^\w* /, '')}`
          : lead.join(''),
      )}
      {matches.map(({ start, end }, index) => (
        <span key={start}>
          <mark>{inert(snippet.slice(start, end))}</mark>
          {inert(snippet.slice(end, matches[index + 1]?.start))}
        </span>
      ))}
    </p>
  );
}

function Entry({ entry, selected }: { entry: SessionSummary | SearchHit; selected: boolean }): ReactNode {
  useMinute();
  return (
    <div
      id={`session-${entry.id}`}
      className="session-entry"
      role="option"
      aria-selected={selected}
      onClick={() => openEntry(entry)}
    >
      <AgentMark agent={entry.agent} size={22} />
      <div>
        <div className="truncate session-name">
          <SessionTitle session={entry} />
        </div>
        <div className="session-facts">
          <SessionStatus session={entry} />
          <span className="truncate">
            {inert(worktreeLabel(entry.cwd ?? '') ?? folderName(entry.cwd ?? ''))}
          </span>
          <time dateTime={entry.updatedAt}>{relativeTime(entry.updatedAt)}</time>
        </div>
        {'snippet' in entry && <Snippet hit={entry} />}
      </div>
    </div>
  );
}

export function SessionList({ listing: { sessions, more } }: { listing: SessionListing }): ReactNode {
  const selectedId = useSelection()?.listedId;
  const list = useRef<VirtuosoHandle>(null);
  const current = sessions.findIndex(({ id }) => id === selectedId);
  const [opensAt] = useState(Math.max(0, current - 1));
  // Not when the list reorders itself, which must leave the person's scrolling alone.
  const reveal = useEffectEvent(() => current !== -1 && list.current?.scrollIntoView({ index: current }));
  useEffect(() => void reveal(), [selectedId]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const wanted = {
      ArrowDown: current + 1,
      ArrowUp: current - 1,
      PageDown: current + PAGE_KEY_STEP,
      PageUp: current - PAGE_KEY_STEP,
      Home: 0,
      End: sessions.length,
      Enter: current,
    }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(wanted, sessions.length - 1));
    const opens = event.key === 'Enter';
    if (sessions[index]) openEntry(sessions[index], opens ? 'session' : 'list');
    if (opens) focusOn(SESSION_ID);
  };

  return (
    <Virtuoso
      ref={list}
      id={LIST_ID}
      className="session-list"
      role="listbox"
      aria-label={t('Sessions')}
      aria-activedescendant={current === -1 ? undefined : `session-${selectedId ?? ''}`}
      data={sessions}
      initialTopMostItemIndex={opensAt}
      increaseViewportBy={200}
      computeItemKey={(_index, { id }) => id}
      itemContent={(_index, entry) => <Entry entry={entry} selected={entry.id === selectedId} />}
      endReached={() => more && listMore(sessions.length)}
      onKeyDown={onKeyDown}
    />
  );
}
