import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { AGENT_NAMES } from '../../../electron/api/model/agents.ts';
import { desk } from '../../host/bridge.ts';
import { CARET_HOME } from '../../ui/caret.ts';
import { Button } from '../../ui/controls.tsx';
import { attempt } from '../../ui/flash.tsx';

/** Stands where the composer would, for a session that we cannot send to. Stray typing ends here. */
export function WatchedFooter({ pickle: { id, agent, file } }: { pickle: PickleSummary }): ReactNode {
  return (
    <div className="watched-footer" tabIndex={-1} {...CARET_HOME}>
      <Eye size={13} aria-hidden />
      <span className="spacer truncate">
        {t('Watching {{agent}}, read-only', { agent: AGENT_NAMES[agent] })}
      </span>
      <Button disabled={file === null} onClick={() => attempt(desk('resumeInTerminal', { id }))}>
        {t('Open in terminal')}
      </Button>
      <Button onClick={() => attempt(desk('openHandoff', { id }))}>{t('Hand off…')}</Button>
    </div>
  );
}
