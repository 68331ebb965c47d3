import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { phrase, t } from '../../electron/api/language.ts';
import { AGENT_NAMES, BUNDLED_AGENT } from '../../electron/api/model/agents.ts';
import { call, desk } from './bridge.ts';
import { Button } from '../ui/controls.tsx';
import { showOutcome } from '../ui/flash.tsx';
import { Notice } from '../ui/notice.tsx';

export function LoginGuide(): ReactNode {
  const agent = AGENT_NAMES[BUNDLED_AGENT];
  const copy = async (): Promise<void> => desk('copy', { text: await call('loginCommand', {}) });
  return (
    <Notice
      icon={KeyRound}
      tone="warning"
      title={t('{{agent}} is not logged in to a model', { agent })}
      text={t(
        'Open {{agent}} in a terminal, type /login and choose a provider. This message goes away once you are logged in.',
        { agent },
      )}
    >
      <Button look="primary" onClick={() => showOutcome(desk('logInInTerminal', { agent: BUNDLED_AGENT }))}>
        {t('Open {{agent}} to log in', { agent })}
      </Button>
      <Button onClick={() => showOutcome(copy(), phrase('Copied'))}>{t('Copy command')}</Button>
      <Button onClick={() => showOutcome(call('checkLogin', {}))}>{t('Check again')}</Button>
    </Notice>
  );
}
