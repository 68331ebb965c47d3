import { type ReactNode, useEffect, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import { type Binding, NEW_RECORDING, recordKey } from '../../../electron/api/settings/shortcuts.ts';
import { desk } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';

export function ShortcutRecorder({
  label,
  keys,
  onRecord,
}: {
  label: string;
  keys: string;
  onRecord: (binding: Binding) => void;
}): ReactNode {
  const [recording, setRecording] = useState(false);

  useEffect(() => {
    if (!recording) return undefined;
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    let progress = NEW_RECORDING;
    const onKey = (event: KeyboardEvent): void => {
      event.preventDefault();
      progress = recordKey(progress, event);
      if (!progress.outcome) return;
      listening.abort();
      setRecording(false);
      if (progress.outcome !== 'cancelled') onRecord(progress.outcome);
    };
    window.addEventListener('keydown', onKey, options);
    window.addEventListener('keyup', onKey, options);
    window.addEventListener('blur', () => setRecording(false), options);
    void desk('suspendShortcuts', { suspended: true });
    return () => {
      listening.abort();
      void desk('suspendShortcuts', { suspended: false });
    };
  }, [recording, onRecord]);

  return (
    <Button
      repeats
      look={recording ? 'primary' : 'plain'}
      aria-label={`${label}: ${recording ? t('Press keys…') : keys}`}
      onClick={() => setRecording(!recording)}
    >
      {recording ? t('Press keys…') : keys}
    </Button>
  );
}
