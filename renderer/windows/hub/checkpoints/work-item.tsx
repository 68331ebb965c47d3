import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../../electron/api/language.ts';
import { call } from '../../../host/bridge.ts';
import { usePickle } from '../../../host/host-store.ts';
import { Button } from '../../../ui/controls.tsx';
import { showOutcome } from '../../../ui/flash.tsx';
import './checkpoints.css';

interface ItemProps {
  title: ReactNode;
  facts: (string | null)[];
  badge: ReactNode;
  onOpen?: () => void;
  children: ReactNode;
}

/** A row that unfolds. */
export function Item({ title, facts, badge, onOpen, children }: ItemProps): ReactNode {
  return (
    <li>
      <details className="work-item" onToggle={({ currentTarget }) => currentTarget.open && onOpen?.()}>
        <summary className="setting">
          <ChevronRight size={13} aria-hidden />
          <div className="setting-words">
            <div className="truncate">{title}</div>
            <p className="muted truncate">{facts.filter(Boolean).join(' · ')}</p>
          </div>
          {badge}
        </summary>
        <div className="work-detail">{children}</div>
      </details>
    </li>
  );
}

export function OpenPickle({ id }: { id: string | undefined }): ReactNode {
  const pickle = usePickle(id);
  if (!pickle) return null;
  const open = async (): Promise<void> => {
    if (pickle.archived) await call('restore', { id: pickle.id });
    await call('open', { id: pickle.id });
  };
  return (
    <Button onClick={() => showOutcome(open())}>
      {pickle.archived ? t('Restore its Pickle') : t('Show its Pickle')}
    </Button>
  );
}
