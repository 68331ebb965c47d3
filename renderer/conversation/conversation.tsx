import { ArrowDown } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { t } from '../../electron/api/language.ts';
import type { RowPage } from '../../electron/api/model/pickle.ts';
import { IconButton } from '../ui/controls.tsx';
import { LongList, type LongListHandle } from '../ui/long-list.tsx';
import { RowView } from './row-view.tsx';
import type { Finder } from './text-ranges.ts';
import { useFollowing } from './use-following.ts';
import { type CurrentMatch, useMarks } from './use-marks.ts';
import './conversation.css';

interface ConversationProps extends RowPage {
  session: { id: string; cwd: string | null };
  /** Each new value brings the end back into view. */
  followSignal?: number;
  /** Opens at this row, marked and unfolded, instead of at the end. */
  focusRowId?: string;
  /** What to mark, and which match in the focused row to bring into view. */
  find?: Finder;
  match?: CurrentMatch;
  onReachStart: () => void;
  /** For rows that stop short of the end, which is then not followed. */
  onReachEnd?: () => void;
  /** Offered on an error that ends the conversation. */
  onRetry?: () => void;
}

export function Conversation({
  session,
  from,
  rows,
  followSignal = 0,
  focusRowId,
  find,
  match,
  onReachStart,
  onReachEnd,
  onRetry,
}: ConversationProps): ReactNode {
  const [focusIndex] = useState(() => rows.findIndex(({ id }) => id === focusRowId));
  const { following, scroller, attach, keepUp, follow } = useFollowing(focusIndex === -1);
  // Kept here, because rows that scroll out of view are unmounted.
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set());
  const [unfolded, setUnfolded] = useState<string>();
  const focusAt = focusRowId === undefined ? -1 : rows.findIndex(({ id }) => id === focusRowId);
  const focused = rows[focusAt];
  if (focused && unfolded !== focused.id) {
    setUnfolded(focused.id);
    // A command that the person ran starts open.
    if (!(focused.kind === 'action' && focused.byPerson)) setOpened(new Set(opened).add(focused.id));
  }
  const list = useRef<LongListHandle>(null);
  const focusedItem = `[data-item-index="${from + focusAt}"]`;
  const goneTo = useRef<CurrentMatch>(undefined);
  useEffect(() => {
    if (!match || !scroller || focusAt === -1 || goneTo.current === match) return;
    goneTo.current = match;
    follow(false);
    if (!scroller.querySelector(focusedItem)) list.current?.centre(from + focusAt);
  });
  useMarks(scroller, focusedItem, find, focused && match);
  const toggle = useCallback(
    (rowId: string) => {
      // What the person opens to read must stay where it is.
      follow(false);
      setOpened(
        (before) =>
          new Set(before.has(rowId) ? [...before].filter((other) => other !== rowId) : [...before, rowId]),
      );
    },
    [follow],
  );
  useEffect(() => {
    if (followSignal > 0) follow(true);
  }, [followSignal, follow]);
  const lastError = rows.findLast(({ kind }) => kind !== 'system');

  return (
    <>
      <LongList
        ref={list}
        className="conversation"
        role="log"
        aria-live="off"
        aria-label={t('Conversation')}
        items={rows}
        from={from}
        startAt={focusIndex === -1 ? 'end' : from + focusIndex}
        scrollerRef={attach}
        onResize={onReachEnd ? undefined : keepUp}
        onReachEnd={onReachEnd}
        onReachStart={onReachStart}
        draw={(row) => (
          <RowView
            row={row}
            sessionId={session.id}
            cwd={session.cwd ?? ''}
            open={opened.has(row.id)}
            focused={row.id === focusRowId}
            onToggle={toggle}
            onRetry={row === lastError ? onRetry : undefined}
          />
        )}
      />
      {!following && !onReachEnd && (
        <IconButton
          icon={ArrowDown}
          className="to-end"
          label={t('Jump to the end')}
          onClick={() => follow(true)}
        />
      )}
    </>
  );
}
