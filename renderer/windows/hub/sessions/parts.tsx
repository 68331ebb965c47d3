import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SessionSummary } from '../../../../electron/api/model/catalog.ts';
import { say, t } from '../../../../electron/api/language.ts';
import { inert } from '../../../../electron/api/wording/words.ts';
import { Button } from '../../../ui/controls.tsx';
import { useHost } from '../../../host/host-store.ts';
import { Notice } from '../../../ui/notice.tsx';
import { StatusBadge } from '../../../ui/status.tsx';
import { fullTime, relativeTime, useMinute } from '../../../ui/time.ts';
import type { Answer } from '../../../ui/use-answer.ts';

/** The name that the person gave its Pickle comes first. */
export function SessionTitle({
  session: { agent, nativeId, title },
}: {
  session: SessionSummary;
}): ReactNode {
  const named = useHost(
    ({ pickles }) => pickles.find((pickle) => pickle.agent === agent && pickle.nativeId === nativeId)?.title,
  );
  return inert(named ?? title ?? t('Untitled session'));
}

/** A limit says when it resets, and one that has reset no longer looks like a limit. */
export function SessionStatus({
  session: { status, limitResetsAt },
}: {
  session: SessionSummary;
}): ReactNode {
  const now = useMinute();
  if (status !== 'limited' || !limitResetsAt) return <StatusBadge status={status} />;
  const when = relativeTime(limitResetsAt);
  const holds = Date.parse(limitResetsAt) > now;
  const label = holds ? t('Limit resets {{when}}', { when }) : t('Limit reset {{when}}', { when });
  return <StatusBadge status={holds ? status : 'idle'} label={label} title={fullTime(limitResetsAt)} />;
}

export function Failure({ answer: { failure, retry } }: { answer: Answer<unknown> }): ReactNode {
  return (
    failure && (
      <Notice icon={TriangleAlert} tone="error" text={say(failure)}>
        <Button onClick={retry}>{t('Try again')}</Button>
      </Notice>
    )
  );
}

/** What stands in for an answer that has not come. */
export function Pending({ answer }: { answer: Answer<unknown> }): ReactNode {
  if (answer.failure) return <Failure answer={answer} />;
  return (
    <p className="empty-state" role="status">
      {t('Reading the session…')}
    </p>
  );
}
