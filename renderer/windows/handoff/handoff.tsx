import { Archive, CircleAlert, FolderX } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import { lostFolderNote, TARGET_IDS, type TargetId } from '../../../electron/api/model/handoff.ts';
import { say, t } from '../../../electron/api/language.ts';
import { AGENT_NAMES } from '../../../electron/api/model/agents.ts';
import { useAnswer } from '../../ui/use-answer.ts';
import { call, query } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';
import { FlashLine } from '../../ui/flash.tsx';
import { useHost, usePickle } from '../../host/host-store.ts';
import { useCall } from '../../host/use-call.ts';
import { Notice } from '../../ui/notice.tsx';
import { useReturns } from '../../ui/use-window-event.ts';
import { homeRelative } from '../../../electron/api/wording/words.ts';
import { BriefChoices, type Choices, SectionToggles } from './brief-choices.tsx';
import { BriefDelivery } from './brief-delivery.tsx';
import { BudgetBar } from './budget-bar.tsx';
import './handoff.css';

export function HandoffPanel({ id, target }: { id: string; target?: TargetId }): ReactNode {
  const [choices, setChoices] = useState<Choices>({ target });
  const request = useMemo(() => ({ ...choices, id }), [choices, id]);
  const patterns = useHost((host) => host.shared.settings.redactPatterns);
  const home = useHost((host) => host.shared.home);
  // Marks and messages may have been added elsewhere while this window was behind.
  const revision = JSON.stringify([patterns, usePickle(id)?.status, useReturns()]);
  const ask = useCallback(async () => ({ request, brief: await call('handoffBrief', request) }), [request]);
  const { value, failure, retry } = useAnswer(ask, revision);
  const targets = useCall('handoffTargets', {}).value ?? [];
  const brief = failure ? undefined : value?.brief;
  const isCurrent = value?.request === request;
  const change = (patch: Choices): void => setChoices({ ...choices, ...patch });

  return (
    <main className="handoff">
      <header>
        <h1>{t('Hand off')}</h1>
        {brief && (
          <p className="muted truncate">
            {AGENT_NAMES[brief.session.agent]} · {brief.session.title ?? brief.session.id}
          </p>
        )}
      </header>
      <div className="handoff-side">
        <BriefChoices choices={choices} onChange={change} targets={targets} />
        <SectionToggles choices={choices} onChange={change} brief={brief} />
      </div>
      <div className="handoff-preview">
        {failure && (
          <Notice icon={CircleAlert} tone="error" title={t('No brief could be made')} text={say(failure)}>
            <Button onClick={retry}>{t('Try again')}</Button>
          </Notice>
        )}
        {!failure && !brief && (
          <p className="empty-state" role="status">
            {t('Reading the session…')}
          </p>
        )}
        {brief?.origin === 'snapshot' && (
          <Notice
            icon={Archive}
            tone="info"
            text={t('The transcript is gone, so this comes from its last snapshot.')}
          />
        )}
        {brief?.lost && (
          <Notice
            icon={FolderX}
            tone="info"
            text={lostFolderNote(brief.lost, (path) => homeRelative(path, home))}
          />
        )}
        {brief && (
          <>
            <BudgetBar brief={brief} />
            <div
              className="brief-text mono plain-text"
              role="region"
              aria-label={t('Brief')}
              aria-busy={!isCurrent}
              tabIndex={0}
              lang="en"
            >
              {brief.text}
            </div>
          </>
        )}
        <FlashLine />
      </div>
      <BriefDelivery
        request={request}
        text={isCurrent ? brief?.text : undefined}
        target={targets.find((one) => one.id === choices.target)}
      />
    </main>
  );
}

export function Handoff(): ReactNode {
  useEffect(() => void (document.title = t('Hand off')), []);
  return <HandoffPanel id={query('id')} target={TARGET_IDS.find((one) => one === query('target'))} />;
}
