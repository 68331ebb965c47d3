import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import { MAX_GROUP_CHARS } from '../../../electron/api/model/tile-groups.ts';
import { call, desk } from '../../host/bridge.ts';
import { isComposing, keyName } from '../../host/keys.ts';
import { CARET_HOME } from '../../ui/caret.ts';
import { attempt, FlashLine } from '../../ui/flash.tsx';

export function GroupName({ ids, name }: { ids: string[]; name: string }): ReactNode {
  const save = async (group: string): Promise<void> => {
    await call('regroup', { ids, group });
    await desk('closeWindow', {});
  };
  return (
    <main className="panel overview">
      <header>
        <input
          {...CARET_HOME}
          autoFocus
          aria-label={t('Name of the group')}
          placeholder={t('Name of the group')}
          maxLength={MAX_GROUP_CHARS}
          defaultValue={name}
          onFocus={({ target }) => target.select()}
          onKeyDown={(event) => {
            const { value } = event.currentTarget;
            if (event.key === 'Enter' && !isComposing(event) && value.trim()) attempt(save(value));
          }}
        />
      </header>
      <FlashLine />
      <footer className="muted">{t('{{enter}} saves · Esc cancels', { enter: keyName('↩') })}</footer>
    </main>
  );
}
