import { ArrowDown } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { t } from '../../electron/api/language.ts';
import { isBusy } from '../../electron/api/model/availability.ts';
import type { RowPage } from '../../electron/api/model/pickle.ts';
import type { Status } from '../../electron/api/model/session.ts';
import { IconButton } from '../ui/controls.tsx';
import { LongList, type LongListHandle } from '../ui/long-list.tsx';
import { type Choices, type Entry, NO_CHOICES, showing, toggled } from './entries.ts';
import { EntryView } from './entry-view.tsx';
import { OpenPath, openPath } from './path-link.tsx';
import type { FilePlace } from './paths.ts';
import { type Source, SourceContext } from './source.ts';
import type { Finder } from './text-ranges.ts';
import { useEntries } from './use-entries.ts';
import { useFollowing } from './use-following.ts';
import { type CurrentMatch, FOCUSED_ROW, useMarks } from './use-marks.ts';
import { useSubagents } from './use-subagents.ts';
import { useTopRow } from './use-top-row.ts';
import './conversation.css';

interface ConversationProps extends RowPage {
  kind: Source['kind'];
  session: { id: string; cwd: string | null; status: Status };
  /** Each new value brings the end back into view. */
  followSignal?: number;
  /** Opens at this row, marked and unfolded, instead of at the end. */
  focusRowId?: string;
  /** Opens with this row at the top, as `onRest` once told. */
  topRowId?: string;
  /** What to mark, and which match in the focused row to bring into view. */
  find?: Finder;
  match?: CurrentMatch;
  onReachStart: () => void;
  /** For rows that stop short of the end, which is then not followed. */
  onReachEnd?: () => void;
  onRest?: (topRowId: string | undefined, inView: { end: boolean; focusedRow: boolean }) => void;
  /** Offered on an error that ends the conversation. */
  onRetry?: () => void;
}

function overlap(a: Element, b: Element | null): boolean {
  const [one, other] = [a.getBoundingClientRect(), b?.getBoundingClientRect()];
  return other !== undefined && one.top < other.bottom && other.top < one.bottom;
}

export function Conversation(props: ConversationProps): ReactNode {
  const { kind, session, from, rows, followSignal = 0, focusRowId, topRowId, find, match } = props;
  const { onReachStart, onReachEnd, onRest, onRetry } = props;
  const { id, cwd } = session;
  const source = useMemo(() => ({ kind, id, cwd: cwd ?? '' }), [kind, id, cwd]);
  const [opensAt] = useState(() => rows.find((row) => row.id === (topRowId ?? focusRowId))?.id);
  const { following, scroller, attach, keepUp, follow, followIfAtEnd } = useFollowing(opensAt === undefined);

  // Kept here, because rows that scroll out of view are unmounted.
  const [choices, setChoices] = useState<Choices>({ ...NO_CHOICES, topId: topRowId });
  if (focusRowId && choices.shownId !== focusRowId) setChoices(showing(choices, focusRowId));
  const isWorking = isBusy(session.status) && !onReachEnd;
  const { entries, first } = useEntries({
    from,
    rows,
    isBusy: isWorking,
    following: following || !!onReachEnd,
    choices,
  });
  const subagents = useSubagents(source, rows, isWorking);
  const toggle = useCallback(
    (entry: Entry) => {
      // What the person opens to read must stay where it is.
      follow(false);
      setChoices((before) => toggled(before, entry));
    },
    [follow],
  );
  // Unless the end is still in view, and there is nowhere to jump to.
  useEffect(followIfAtEnd, [followIfAtEnd, choices]);
  const indexOf = (rowId: string | undefined): number =>
    first +
    entries.findLastIndex((entry) =>
      (entry.kind === 'row' ? [entry.row] : entry.rows).some((row) => row.id === rowId),
    );
  const drawnAt = (index: number): Element | null | undefined =>
    scroller?.querySelector(`[data-item-index="${index}"]`);

  const arrive = useEffectEvent((list: HTMLElement) => {
    if (topRowId) drawnAt(indexOf(topRowId))?.scrollIntoView();
    // The focus waits on a pane when what was pressed to come here has gone.
    if (document.activeElement !== document.body && document.activeElement?.contains(list))
      (list.querySelector<HTMLElement>(FOCUSED_ROW) ?? list).focus({ preventScroll: true });
  });
  // Once the list has settled, which is before the next frame.
  useEffect(() => {
    const frame = requestAnimationFrame(() => scroller && arrive(scroller));
    return () => cancelAnimationFrame(frame);
  }, [scroller]);
  useTopRow(
    scroller,
    onRest &&
      ((rowId, list) =>
        onRest(rowId, {
          end: following && !onReachEnd,
          focusedRow: overlap(list, list.querySelector(FOCUSED_ROW)),
        })),
  );

  const list = useRef<LongListHandle>(null);
  const holdsFocus = focusRowId !== undefined && rows.some((row) => row.id === focusRowId);
  const goneTo = useRef<CurrentMatch>(undefined);
  useEffect(() => {
    if (!match || !scroller || !holdsFocus || goneTo.current === match) return;
    goneTo.current = match;
    follow(false);
    if (!scroller.querySelector(FOCUSED_ROW)) list.current?.centre(indexOf(focusRowId));
  });
  useMarks(scroller, find, holdsFocus ? match : undefined);
  useEffect(() => {
    if (followSignal > 0) follow(true);
  }, [followSignal, follow]);

  // Rows that all join a folded line leave the list as it was, so it would not ask for more.
  const held = useRef({ from, rows, entries });
  useEffect(() => {
    const before = held.current;
    held.current = { from, rows, entries };
    if (entries.length !== before.entries.length) return;
    if (from < before.from) onReachStart();
    else if (rows.length > before.rows.length) onReachEnd?.();
  });
  const open = useCallback((place: FilePlace) => openPath(place, source.cwd, held.current.rows), [source]);
  const lastError = rows.findLast((row) => row.kind !== 'system');

  return (
    <SourceContext value={source}>
      <OpenPath value={open}>
        <LongList
          ref={list}
          className="conversation"
          role="log"
          aria-live="off"
          aria-label={t('Conversation')}
          items={entries}
          from={first}
          startAt={opensAt === undefined ? 'end' : indexOf(opensAt)}
          scrollerRef={attach}
          onResize={onReachEnd ? undefined : keepUp}
          onReachEnd={onReachEnd}
          onReachStart={onReachStart}
          draw={(entry) => (
            <EntryView
              key={entry.kind}
              entry={entry}
              subagents={subagents}
              focused={entry.row.id === focusRowId}
              onToggle={toggle}
              onRetry={entry.row === lastError ? onRetry : undefined}
            />
          )}
        />
      </OpenPath>
      {!following && !onReachEnd && (
        <IconButton
          icon={ArrowDown}
          className="to-end"
          label={t('Jump to the end')}
          onClick={() => follow(true)}
        />
      )}
    </SourceContext>
  );
}
