import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import { useHost } from '../../host/host-store.ts';
import { changeSettings, Group, Setting, Toggle } from './parts.tsx';

export function QuietHours(): ReactNode {
  const hours = useHost((host) => host.shared.settings.quietHours);
  const field = (end: 'from' | 'to', label: string): ReactNode => (
    <input
      className="field"
      type="time"
      aria-label={label}
      defaultValue={hours[end]}
      // A time that is half typed is empty.
      onChange={({ target }) =>
        target.value && changeSettings({ quietHours: { ...hours, [end]: target.value } })
      }
    />
  );
  return (
    <Group title={t('Notifications')}>
      <Toggle
        label={t('Quiet hours')}
        hint={t('No notifications. The dock and the tray still show what needs you.')}
        value={hours.on}
        onChange={(on) => changeSettings({ quietHours: { ...hours, on } })}
      />
      {hours.on && (
        <Setting label={t('Every day')}>
          {field('from', t('Quiet from'))}–{field('to', t('Quiet until'))}
        </Setting>
      )}
    </Group>
  );
}
