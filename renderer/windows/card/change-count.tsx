import { Check } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { t } from '../../../electron/api/language.ts';
import { fileCount } from '../../../electron/api/model/changes.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { LineCount } from '../../diff/line-count.tsx';
import { call, desk } from '../../host/bridge.ts';
import { useLiveChanges } from '../../host/use-live-changes.ts';
import { attempt } from '../../ui/flash.tsx';
import './change-count.css';

function LiveCount({ id }: { id: string }): ReactNode {
  const ask = useCallback(() => call('changeCount', { id }), [id]);
  const { value: count, failure } = useLiveChanges(id, ask);
  if (!count?.files || failure) return null;
  const expect = (): void => attempt(desk('expectChanges', { id }));
  return (
    <button
      type="button"
      className="picker change-count"
      title={count.allCommitted ? t('Review changes, all committed') : t('Review changes')}
      onPointerEnter={expect}
      onFocus={expect}
      onClick={() => attempt(desk('openChanges', { id }))}
    >
      {count.allCommitted && <Check size={11} aria-hidden />}
      <span>
        {fileCount(count.files)}
        <LineCount {...count} />
      </span>
    </button>
  );
}

/** "3 files +42 −7", which opens the Changes window. */
export function ChangeCount({ pickle }: { pickle: PickleSummary }): ReactNode {
  const hasBegun = pickle.status !== 'idle' || pickle.file !== null || pickle.earlier.length > 0;
  return hasBegun && <LiveCount key={pickle.id} id={pickle.id} />;
}
