// A commit or a push: that it is running, and what git and its hooks printed.
import { CircleAlert, CircleCheck, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { type Phrase, phraseOf, say, t } from '../../../electron/api/language.ts';
import { call, desk } from '../../host/bridge.ts';
import { Button, IconButton } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { StatusIcon } from '../../ui/status.tsx';
import { id } from './review-store.ts';

interface Errand {
  state: 'running' | 'completed' | 'failed';
  words: Phrase;
  output?: string;
  url?: string | null;
}

export const useErrand = create<{ errand: Errand | null }>(() => ({ errand: null }));

export function runErrand(words: Phrase, work: () => Promise<Omit<Errand, 'state'> & { ok: boolean }>): void {
  if (useErrand.getState().errand?.state === 'running') return;
  const show = (errand: Errand): void => useErrand.setState({ errand });
  show({ state: 'running', words });
  work().then(
    (outcome) => show({ ...outcome, state: outcome.ok ? 'completed' : 'failed' }),
    (error: unknown) => show({ state: 'failed', words: phraseOf(error) }),
  );
}

export function ErrandPanel(): ReactNode {
  const errand = useErrand((state) => state.errand);
  if (!errand) return null;
  const { state, words, output, url } = errand;
  const Icon = state === 'failed' ? CircleAlert : CircleCheck;
  return (
    <div className="errand" data-status={state}>
      <div className="errand-line">
        {state === 'running' ? <StatusIcon status="running" size={14} /> : <Icon size={14} aria-hidden />}
        <p className="spacer plain-text" role={state === 'failed' ? 'alert' : 'status'}>
          {say(words)}
        </p>
        {url && (
          <Button look="link" title={url} onClick={() => showOutcome(desk('openLink', { url }))}>
            {t('Open in browser')}
          </Button>
        )}
        {state === 'running' ? (
          <Button onClick={() => showOutcome(call('stopGit', { id }))}>{t('Stop')}</Button>
        ) : (
          <IconButton icon={X} label={t('Dismiss')} onClick={() => useErrand.setState({ errand: null })} />
        )}
      </div>
      {output && (
        <pre className="plain-text" tabIndex={0}>
          {output}
        </pre>
      )}
    </div>
  );
}
