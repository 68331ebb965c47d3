import { Check } from 'lucide-react';
import { type ReactNode, useCallback, useEffect } from 'react';
import { t } from '../../../electron/api/language.ts';
import { isBusy } from '../../../electron/api/model/availability.ts';
import { fileCount } from '../../../electron/api/model/changes.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { LineCount } from '../../diff/line-count.tsx';
import { call, desk } from '../../host/bridge.ts';
import { useLiveChanges } from '../../host/use-live-changes.ts';
import { showOutcome } from '../../ui/flash.tsx';
import './change-count.css';

/** Loading a window holds up the card for a moment, so it waits for a pause in the typing. */
const PAUSE_MS = 1000;

function expectChanges(id: string): void {
  showOutcome(desk('expectChanges', { id }));
}

/** No pointer announces the key that opens Changes, so it is expected while the person reads a card with work to review. */
function useExpectation(id: string, isLikely: boolean): void {
  useEffect(() => {
    if (!isLikely) return undefined;
    let timer: number | undefined;
    const wait = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(() => document.hasFocus() && expectChanges(id), PAUSE_MS);
    };
    const listening = new AbortController();
    for (const name of ['focus', 'keydown']) addEventListener(name, wait, { signal: listening.signal });
    wait();
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, [id, isLikely]);
}

/** "3 files +42 −7", which opens the Changes window. */
export function ChangeCount({ pickle: { id, status } }: { pickle: PickleSummary }): ReactNode {
  const ask = useCallback(() => call('changeCount', { id }), [id]);
  const { value: count, failure } = useLiveChanges(id, ask);
  useExpectation(id, !isBusy(status) && !!count?.files && !count.allCommitted);
  if (!count?.files || failure) return null;
  const expect = (): void => expectChanges(id);
  return (
    <button
      type="button"
      className="picker change-count"
      title={count.allCommitted ? t('Review changes, all committed') : t('Review changes')}
      onPointerEnter={expect}
      onFocus={expect}
      onClick={() => showOutcome(desk('openChanges', { id }))}
    >
      {count.allCommitted && <Check size={11} aria-hidden />}
      <span>
        {fileCount(count.files)}
        <LineCount {...count} />
      </span>
    </button>
  );
}
