import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { causeOf, t } from '../../../electron/api/language.ts';
import { ownPattern } from '../../../electron/api/model/own-pattern.ts';
import { changeSettings, Group, Setting } from './parts.tsx';
import { call } from '../../host/bridge.ts';
import { Button, IconButton } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { useHost } from '../../host/host-store.ts';
import './redaction-settings.css';

function faultOf(pattern: string): string | null {
  try {
    ownPattern(pattern);
    return null;
  } catch (error) {
    return causeOf(error);
  }
}

export function RedactionSettings(): ReactNode {
  const patterns = useHost((host) => host.shared.settings.redactPatterns);
  // Not stored as it is typed: a pattern often begins as a pasted secret.
  const [draft, setDraft] = useState('');
  const fault = faultOf(draft);
  const add = async (): Promise<void> => {
    await call('updateSettings', { redactPatterns: [...new Set([...patterns, draft])] });
    setDraft('');
  };
  return (
    <Group title={t('Redaction')}>
      <Setting
        label={t('Your own patterns')}
        hint={t(
          'Known keys, passwords and tokens are always taken out of briefs and checkpoints. Add regular expressions for anything else.',
        )}
      />
      {patterns.map((pattern) => (
        <div key={pattern} className="setting redaction-pattern">
          <div className="setting-words">
            <span className="mono plain-text">{pattern}</span>
            {faultOf(pattern) && <p className="redaction-fault">{faultOf(pattern)}</p>}
          </div>
          <IconButton
            icon={X}
            label={t('Remove {{pattern}}', { pattern })}
            onClick={() => changeSettings({ redactPatterns: patterns.filter((other) => other !== pattern) })}
          />
        </div>
      ))}
      <form
        className="setting redaction-pattern"
        onSubmit={(event) => {
          event.preventDefault();
          showOutcome(add());
        }}
      >
        <div className="setting-words">
          <input
            className="field mono"
            aria-label={t('New pattern')}
            aria-invalid={fault !== null}
            placeholder="acme-[0-9a-f]{32}"
            spellCheck={false}
            value={draft}
            onChange={({ target }) => setDraft(target.value)}
          />
          <p className="redaction-fault" role="status">
            {fault}
          </p>
        </div>
        <Button type="submit" disabled={!draft.trim() || fault !== null}>
          {t('Add')}
        </Button>
      </form>
    </Group>
  );
}
