import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import { MAX_GROUP_CHARS } from '../../../electron/api/model/tile-groups.ts';
import { call, desk } from '../../host/bridge.ts';
import { isComposing, keyName } from '../../host/keys.ts';
import { useUnsentValue } from '../../input/use-unsent.ts';
import { CARET_HOME } from '../../ui/caret.ts';
import { showOutcome, FlashLine } from '../../ui/flash.tsx';

export function GroupName({ ids, name }: { ids: string[]; name: string }): ReactNode {
  // Kept for the group, since words that are kept for a Pickle hold its tile in the dock.
  const { left, keep, drop } = useUnsentValue({ field: `group ${name}` });
  const save = async (group: string): Promise<void> => {
    await call('regroup', { ids, group });
    drop();
    await desk('closeWindow', {});
  };
  return (
    <main className="panel overview">
      <header>
        <input
          key={left}
          {...CARET_HOME}
          autoFocus
          aria-label={t('Name of the group')}
          placeholder={t('Name of the group')}
          maxLength={MAX_GROUP_CHARS}
          defaultValue={left ?? name}
          onChange={({ target }) => keep(target.value)}
          onFocus={({ target }) => target.select()}
          onKeyDown={(event) => {
            const { value } = event.currentTarget;
            if (isComposing(event)) return;
            if (event.key === 'Escape') drop();
            if (event.key === 'Enter' && value.trim()) showOutcome(save(value));
          }}
        />
      </header>
      <FlashLine />
      <footer className="muted">{t('{{enter}} saves · Esc cancels', { enter: keyName('↩') })}</footer>
    </main>
  );
}
