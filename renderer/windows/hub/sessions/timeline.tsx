import { type ReactNode, useState } from 'react';
import { Virtuoso } from 'react-virtuoso';
import type { SessionSummary } from '../../../../electron/api/model/catalog.ts';
import { currentLanguage, t } from '../../../../electron/api/language.ts';
import type { Outcome, Status } from '../../../../electron/api/model/session.ts';
import type { TimelineEntry } from '../../../../electron/api/model/session-views.ts';
import { inert, statusLabel } from '../../../../electron/api/wording/words.ts';
import { CurationPicker } from '../../handoff/curation-picker.tsx';
import { amend, useAddress } from '../../../explore/address.ts';
import { withinFolder } from '../../../conversation/edit-view.tsx';
import { useTopRow } from '../../../conversation/use-top-row.ts';
import { useCall } from '../../../host/use-call.ts';
import { StatusIcon } from '../../../ui/status.tsx';
import { fullTime } from '../../../ui/time.ts';
import { PathText } from '../../../ui/path-text.tsx';
import { Pending } from './parts.tsx';
import { goTo } from './view-store.ts';

function statusOf(outcome: Outcome): Status {
  return outcome === 'ok' ? 'completed' : outcome;
}

function Step({ entry, session }: { entry: TimelineEntry; session: SessionSummary }): ReactNode {
  const { index, rowId, at, kind, tool, subject, paths = [subject], outcome } = entry;
  const Subject = kind === 'edit' || kind === 'read' ? PathText : 'span';
  return (
    <div className="timeline-step" role="listitem" data-row={rowId}>
      <button type="button" title={t('Show in the conversation')} onClick={() => goTo(session.id, rowId)}>
        <span className="timeline-number">{index}</span>
        <span className="timeline-outcome" role="img" aria-label={statusLabel(statusOf(outcome))}>
          <StatusIcon status={statusOf(outcome)} />
        </span>
        {(kind !== 'command' || !subject) && <span className="timeline-tool truncate">{inert(tool)}</span>}
        {paths.length > 1 && (
          <span className="timeline-tool muted">{t('{{total}} files', { total: paths.length })}</span>
        )}
        <Subject className="truncate mono timeline-subject">
          {kind === 'command'
            ? inert(subject)
            : paths.map((path) => inert(withinFolder(path, session.cwd))).join(', ')}
        </Subject>
        {at !== null && (
          <time dateTime={new Date(at).toISOString()} title={fullTime(at)}>
            {new Date(at).toLocaleTimeString(currentLanguage(), { timeStyle: 'short' })}
          </time>
        )}
      </button>
      <CurationPicker sessionId={session.id} rowId={rowId} />
    </div>
  );
}

export function Timeline({ session, revision }: { session: SessionSummary; revision: unknown }): ReactNode {
  const { id } = session;
  const answer = useCall('sessionTimeline', { id }, revision);
  const [opensAt] = useState(useAddress.getState().at);
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  useTopRow(scroller, (at) => amend({ at }));
  if (!answer.value) return <Pending answer={answer} />;
  if (answer.value.length === 0)
    return <p className="empty-state">{t('The agent has used no tools here.')}</p>;
  return (
    <Virtuoso
      className="timeline"
      role="list"
      aria-label={t('Actions')}
      data={answer.value}
      initialTopMostItemIndex={Math.max(
        0,
        answer.value.findIndex(({ rowId }) => rowId === opensAt),
      )}
      scrollerRef={(element) => setScroller(element as HTMLElement | null)}
      increaseViewportBy={200}
      computeItemKey={(_index, { rowId }) => rowId}
      itemContent={(_index, entry) => <Step entry={entry} session={session} />}
    />
  );
}
