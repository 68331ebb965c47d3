import { type KeyboardEvent, type ReactNode, useRef } from 'react';
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso';
import type { SearchHit, SessionSummary } from '../../../../electron/api/model/catalog.ts';
import { t } from '../../../../electron/api/language.ts';
import type { SessionListing } from '../../../../electron/api/model/session-views.ts';
import { folderName, inert } from '../../../../electron/api/wording/words.ts';
import { AgentMark } from '../../../ui/agent-mark.tsx';
import { StatusBadge } from '../../../ui/status.tsx';
import { relativeTime } from '../../../ui/time.ts';
import { SessionTitle } from './parts.tsx';
import { PAGE_SESSIONS, select, useView } from './view-store.ts';

export const LIST_ID = 'session-list';
const PAGE_KEY_STEP = 8;
/** Keeps the first match within the two lines that a snippet gets. */
const LEAD_CHARS = 28;

export function openEntry(entry: SessionSummary | SearchHit): void {
  const hit = 'snippet' in entry ? entry : undefined;
  select({ listedId: entry.id, id: hit?.subagentId ?? entry.id, rowId: hit?.rowId ?? undefined });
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
          <StatusBadge status={entry.status} />
          <span className="truncate">{inert(folderName(entry.cwd ?? ''))}</span>
          <time dateTime={entry.updatedAt}>{relativeTime(entry.updatedAt)}</time>
        </div>
        {'snippet' in entry && <Snippet hit={entry} />}
      </div>
    </div>
  );
}

export function SessionList({ listing: { sessions, more } }: { listing: SessionListing }): ReactNode {
  const selectedId = useView((view) => view.selection?.listedId);
  const list = useRef<VirtuosoHandle>(null);
  const current = sessions.findIndex(({ id }) => id === selectedId);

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
    if (sessions[index]) openEntry(sessions[index]);
    list.current?.scrollIntoView({ index });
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
      increaseViewportBy={200}
      computeItemKey={(_index, { id }) => id}
      itemContent={(_index, entry) => <Entry entry={entry} selected={entry.id === selectedId} />}
      endReached={() => more && useView.setState({ limit: sessions.length + PAGE_SESSIONS })}
      onKeyDown={onKeyDown}
    />
  );
}
