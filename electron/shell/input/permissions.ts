import { shell, systemPreferences } from 'electron';
import type { InputReport, Permission } from '../../api/methods/desk.ts';
import { phrase } from '../../api/language.ts';
import type { Shortcuts } from './shortcuts.ts';

const mac = process.platform === 'darwin';

const MAC_PANES: Record<Permission, string> = {
  keys: 'Privacy_Accessibility',
  microphone: 'Privacy_Microphone',
  screen: 'Privacy_ScreenCapture',
};

function isDenied(device: 'microphone' | 'screen'): boolean {
  return (
    process.platform !== 'linux' &&
    ['denied', 'restricted'].includes(systemPreferences.getMediaAccessStatus(device))
  );
}

/** What keeps each kind of input from working, with its cure. */
export async function inputObstacles(shortcuts: Shortcuts): Promise<InputReport['obstacles']> {
  await shortcuts.start();
  const { hook } = shortcuts;
  const microphone = mac
    ? phrase(
        'Voice needs a permission. Allow Pickle HUD in System Settings > Privacy & Security > Microphone.',
      )
    : phrase('Voice needs a permission. Let desktop apps use the microphone in Settings > Privacy.');
  return {
    keys: hook && 'reason' in hook ? hook.reason : null,
    microphone: isDenied('microphone') ? microphone : null,
    screen: isDenied('screen')
      ? phrase(
          'Screenshots need a permission. Allow Pickle HUD in System Settings > Privacy & Security > Screen Recording.',
        )
      : null,
  };
}

export async function openSystemSettings(permission: Permission): Promise<void> {
  // Asking puts the app into the Accessibility list.
  if (mac && permission === 'keys') systemPreferences.isTrustedAccessibilityClient(true);
  await shell.openExternal(
    mac
      ? `x-apple.systempreferences:com.apple.preference.security?${MAC_PANES[permission]}`
      : 'ms-settings:privacy-microphone',
  );
}

/** macOS asks the person the first time. */
export function mayUseMicrophone(): Promise<boolean> {
  return mac ? systemPreferences.askForMediaAccess('microphone') : Promise.resolve(true);
}
