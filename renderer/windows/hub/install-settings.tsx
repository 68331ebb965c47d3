import { type ReactNode, useEffect, useState } from 'react';
import type { Installation } from '../../../electron/api/methods/install.ts';
import { t } from '../../../electron/api/language.ts';
import { homeRelative } from '../../../electron/api/wording/words.ts';
import { desk } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { useHost } from '../../host/host-store.ts';
import { useReturns } from '../../ui/use-window-event.ts';
import { Group, Setting, Toggle } from './parts.tsx';

function commandHint(command: Installation['command'], home: string): string {
  const [file, folder] = [homeRelative(command.file, home), homeRelative(command.folder, home)];
  if (command.state === 'foreign') return t('{{file}} exists already, and was left as it is.', { file });
  if (command.state === 'absent') return t('Adds {{file}}, which needs no Node.', { file });
  return command.isOnPath
    ? t('Installed as {{file}}.', { file })
    : t('Installed, but {{folder}} is not on your PATH. Add it in your shell’s profile.', { folder });
}

export function InstallSettings(): ReactNode {
  const home = useHost((host) => host.shared.home);
  const [installation, setInstallation] = useState<Installation>();
  // Asked again when the person comes back, which may be from a terminal or the system's settings.
  const returns = useReturns();
  useEffect(() => showOutcome(desk('installation', {}).then(setInstallation)), [returns]);
  if (!installation) return null;

  const { command, login } = installation;
  const isInstalled = command.state === 'installed';
  const change = (request: Promise<Installation>): void => showOutcome(request.then(setInstallation));
  return (
    <Group title={t('This computer')}>
      {login === 'needsPackage' ? (
        <Setting
          label={t('Start at login')}
          hint={t('On macOS, only the packaged app can start at login.')}
        />
      ) : (
        <Toggle
          label={t('Start at login')}
          hint={
            login === 'needsApproval'
              ? t('Allow Pickle HUD in System Settings > General > Login Items.')
              : undefined
          }
          value={login !== 'off'}
          onChange={(enabled) => change(desk('startAtLogin', { enabled }))}
        />
      )}
      <Setting label={t('The pickle command')} hint={commandHint(command, home)}>
        <Button
          disabled={command.state === 'foreign'}
          onClick={() => change(desk('installCommand', { installed: !isInstalled }))}
        >
          {isInstalled ? t('Remove') : t('Install')}
        </Button>
      </Setting>
    </Group>
  );
}
