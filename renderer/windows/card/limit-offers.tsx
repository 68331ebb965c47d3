import { Menu } from '@base-ui/react/menu';
import { ChevronDown, Hourglass } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import { type Alternative, alternativeLabel, limitTitle } from '../../../electron/api/model/alternatives.ts';
import type { CardState, PickleSummary } from '../../../electron/api/model/pickle.ts';
import { call, desk } from '../../host/bridge.ts';
import { useHost } from '../../host/host-store.ts';
import { useCall } from '../../host/use-call.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { Notice } from '../../ui/notice.tsx';
import { clockTime } from '../../ui/time.ts';
import { id } from './card-store.ts';
import { ModelMenu } from './model-pickers.tsx';

/** The rest are under “Continue with…” in the menu. */
const MAX_BUTTONS = 3;
/** A provider's clock and ours may differ a little. */
const RESET_MARGIN_MS = 5000;

export function LimitOffers({
  pickle,
  card: { limitResetsAt, resumeAt, model: current },
}: {
  pickle: PickleSummary;
  card: CardState;
}): ReactNode {
  const limitedNow = useHost(({ pickles }) => pickles.filter(({ status }) => status === 'limited').length);
  const {
    failed = current,
    best = [],
    models = [],
  } = useCall('alternatives', { id }, `${limitedNow} ${pickle.updatedAt}`).value ?? {};
  const [continuing, setContinuing] = useState(false);
  const carryOn = (alternative: Alternative): void => {
    setContinuing(true);
    showOutcome(call('carryOn', { id, ...alternative }).finally(() => setContinuing(false)));
  };
  const text = resumeAt
    ? t('It resumes at {{time}}, if the app is running then.', { time: clockTime(resumeAt) })
    : limitResetsAt
      ? t('The limit resets at {{time}}.', { time: clockTime(limitResetsAt) })
      : t('The session does not say when the limit resets.');

  return (
    <Notice icon={Hourglass} tone="held" title={limitTitle(pickle.agent, failed)} text={text}>
      {best.slice(0, MAX_BUTTONS).map((alternative, index) => (
        <Button
          key={`${alternative.agent} ${alternative.model?.provider ?? ''}`}
          look={index === 0 ? 'primary' : 'plain'}
          disabled={continuing}
          onClick={() => carryOn(alternative)}
        >
          {alternativeLabel(alternative)}
        </Button>
      ))}
      {models.length > 0 && (
        <ModelMenu
          models={models}
          chosen={null}
          onChoose={(model) => carryOn({ agent: pickle.agent, model })}
        >
          <Menu.Trigger
            render={<Button look={best.length > 0 ? 'plain' : 'primary'} />}
            disabled={continuing}
          >
            {t('Switch model and retry')}
            <ChevronDown size={11} aria-hidden />
          </Menu.Trigger>
        </ModelMenu>
      )}
      {pickle.driven && (
        <Button onClick={() => showOutcome(desk('openHandoff', { id }))}>{t('Hand off…')}</Button>
      )}
      {pickle.driven && limitResetsAt && !resumeAt && (
        <Button onClick={() => showOutcome(call('resumeAt', { id, at: limitResetsAt + RESET_MARGIN_MS }))}>
          {t('Resume at {{time}}', { time: clockTime(limitResetsAt) })}
        </Button>
      )}
      {resumeAt && (
        <Button onClick={() => showOutcome(call('resumeAt', { id, at: null }))}>{t('Do not resume')}</Button>
      )}
    </Notice>
  );
}
