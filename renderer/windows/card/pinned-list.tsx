import { Pin, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { Pinned } from '../../../electron/api/model/pickle.ts';
import { excerpt } from '../../../electron/api/wording/words.ts';
import { Fold } from '../../conversation/fold.tsx';
import { call } from '../../host/bridge.ts';
import { IconButton } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { id } from './card-store.ts';
import './pinned-list.css';

/** What the model is told whatever a compaction leaves out. */
export function PinnedList({ pinned: { goal, facts, decisions } }: { pinned: Pinned }): ReactNode {
  const [open, setOpen] = useState(false);
  const fixed = [
    ...(goal ? [t('Goal: {{goal}}', { goal })] : []),
    ...decisions.map(({ what, why }) => t('Decided: {{what}} ({{why}})', { what, why })),
  ];
  const all = [...fixed, ...facts];
  if (all.length === 0) return null;
  const line = (
    <>
      <span className="tool-name">{t('Pinned: {{total}}', { total: all.length })}</span>
      <span className="truncate subject">{open ? '' : excerpt(all.join(' · '), 200)}</span>
    </>
  );
  return (
    <div className="pinned-list">
      <Fold icon={Pin} line={line} open={open} onToggle={() => setOpen(!open)}>
        <ul>
          {fixed.map((text) => (
            <li key={text} className="plain-text">
              {text}
            </li>
          ))}
          {facts.map((text) => (
            <li key={text}>
              <span className="plain-text spacer">{text}</span>
              <IconButton
                icon={X}
                label={t('Unpin')}
                onClick={() => showOutcome(call('unremember', { id, text }))}
              />
            </li>
          ))}
        </ul>
      </Fold>
    </div>
  );
}
