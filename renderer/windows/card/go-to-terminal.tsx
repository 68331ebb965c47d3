import type { ReactNode } from 'react';
import { phrase, t } from '../../../electron/api/language.ts';
import { call } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';
import { announce, showOutcome, dismissFlash } from '../../ui/flash.tsx';
import { id } from './card-store.ts';

async function go(): Promise<void> {
  dismissFlash();
  const { window } = await call('goToTerminal', { id });
  if (!window) announce(phrase('Its tmux pane is showing, but the window could not be raised.'));
}

export function GoToTerminal(): ReactNode {
  return <Button onClick={() => showOutcome(go())}>{t('Go to terminal')}</Button>;
}
