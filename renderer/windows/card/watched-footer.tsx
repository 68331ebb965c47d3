import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { desk } from '../../host/bridge.ts';
import { CARET_HOME } from '../../ui/caret.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { GoToTerminal } from './go-to-terminal.tsx';

/** For a session that another program runs. Where there is no composer, stray typing ends here. */
export function WatchedFooter({ pickle: { id, file, capabilities } }: { pickle: PickleSummary }): ReactNode {
  return (
    <div className="watched-footer" tabIndex={-1} {...(!capabilities && CARET_HOME)}>
      <Eye size={13} aria-hidden />
      <span className="spacer truncate">{capabilities ? t('Watching') : t('Read-only')}</span>
      <GoToTerminal />
      <Button disabled={file === null} onClick={() => showOutcome(desk('resumeInTerminal', { id }))}>
        {t('Open in terminal')}
      </Button>
      <Button onClick={() => showOutcome(desk('openHandoff', { id }))}>{t('Hand off…')}</Button>
    </div>
  );
}
