import { BookOpenText, Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../electron/api/language.ts';
import type { TextRow, UserRow } from '../../electron/api/model/session.ts';
import { desk, inBrowser } from '../host/bridge.ts';
import { IconButton } from '../ui/controls.tsx';
import { showOutcome } from '../ui/flash.tsx';
import { clockTime } from '../ui/time.ts';
import { copyText } from './markdown.tsx';
import { RememberButton } from './remember.tsx';
import { useSource } from './source.ts';

/** A message's time, and what can be done with it. */
export function MessageTools({ row: { id: rowId, kind, text, at } }: { row: UserRow | TextRow }): ReactNode {
  const { id } = useSource();
  return (
    <div className="message-tools">
      {/* Drawn by the style sheet, so that copying and finding meet only the message. */}
      {at !== null && <time dateTime={new Date(at).toISOString()} data-text={clockTime(at)} />}
      {text && <IconButton icon={Copy} label={t('Copy message')} onClick={() => copyText(text)} />}
      {kind === 'assistant' && !inBrowser && (
        <IconButton
          icon={BookOpenText}
          label={t('Open reply as a report')}
          onClick={() => showOutcome(desk('openReport', { id, rowId }))}
        />
      )}
      {text && !inBrowser && <RememberButton sessionId={id} text={text} />}
    </div>
  );
}
