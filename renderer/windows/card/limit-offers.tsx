import { Hourglass } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { currentLanguage, t } from '../../../electron/api/language.ts';
import type { CardState, PickleSummary } from '../../../electron/api/model/pickle.ts';
import { AGENT_NAMES, BUNDLED_AGENT } from '../../../electron/api/model/agents.ts';
import { continueInPickle } from '../../../electron/api/methods/continuing.ts';
import { call, desk } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';
import { attempt } from '../../ui/flash.tsx';
import { Notice } from '../../ui/notice.tsx';
import { id } from './card-store.ts';

/** A provider's clock and ours may differ a little. */
const RESET_MARGIN_MS = 5000;

function clockTime(when: number): string {
  const today = new Date(when).toDateString() === new Date().toDateString();
  return new Intl.DateTimeFormat(currentLanguage(), {
    timeStyle: 'short',
    dateStyle: today ? undefined : 'medium',
  }).format(when);
}

export function LimitOffers({
  pickle,
  card: { limitResetsAt, resumeAt },
}: {
  pickle: PickleSummary;
  card: CardState;
}): ReactNode {
  const [others, setOthers] = useState<{ id: string; name: string }[]>([]);
  const [continuing, setContinuing] = useState(false);
  useEffect(() => {
    const offer = (targets: { id: string; name: string; installed: boolean }[]): void =>
      setOthers(
        targets.filter(
          (target) => target.installed && target.id !== pickle.agent && target.id !== BUNDLED_AGENT,
        ),
      );
    attempt(call('handoffTargets', {}).then(offer));
  }, [pickle.agent]);

  const carryOn = (): void => {
    setContinuing(true);
    attempt(continueInPickle(call, id).finally(() => setContinuing(false)));
  };
  const text = resumeAt
    ? t('It resumes at {{time}}, if the app is running then.', { time: clockTime(resumeAt) })
    : limitResetsAt
      ? t('The limit resets at {{time}}.', { time: clockTime(limitResetsAt) })
      : t('The session does not say when the limit resets.');

  return (
    <Notice
      icon={Hourglass}
      tone="warning"
      title={t('{{agent}} has reached a limit', { agent: AGENT_NAMES[pickle.agent] })}
      text={text}
    >
      <Button look="primary" disabled={continuing} onClick={carryOn}>
        {t('Continue in a Pickle')}
      </Button>
      {others.slice(0, 2).map(({ id: target, name }) => (
        <Button key={target} onClick={() => attempt(desk('openHandoff', { id, target }))}>
          {t('Hand off to {{name}}…', { name })}
        </Button>
      ))}
      {others.length === 0 && (
        <Button onClick={() => attempt(desk('openHandoff', { id }))}>{t('Hand off…')}</Button>
      )}
      {pickle.driven && (
        <Button onClick={() => document.querySelector<HTMLElement>('.picker')?.click()}>
          {t('Switch model')}
        </Button>
      )}
      {pickle.driven && limitResetsAt && !resumeAt && (
        <Button onClick={() => attempt(call('resumeAt', { id, at: limitResetsAt + RESET_MARGIN_MS }))}>
          {t('Resume at {{time}}', { time: clockTime(limitResetsAt) })}
        </Button>
      )}
      {resumeAt && (
        <Button onClick={() => attempt(call('resumeAt', { id, at: null }))}>{t('Do not resume')}</Button>
      )}
    </Notice>
  );
}
