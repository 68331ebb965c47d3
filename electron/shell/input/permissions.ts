import { shell, systemPreferences } from 'electron';
import { permissionAdvice } from '../../../native/os/mac-permissions.ts';
import { bannerFailure } from '../../../native/os/notifications.ts';
import type { InputReport, Permission } from '../../api/methods/desk.ts';
import { type Phrase, phrase } from '../../api/language.ts';
import type { Shortcuts } from './shortcuts.ts';

const mac = process.platform === 'darwin';

const MAC_PANES: Record<Permission, string> = {
  keys: 'security?Privacy_Accessibility',
  microphone: 'security?Privacy_Microphone',
  screen: 'security?Privacy_ScreenCapture',
  notifications: 'notifications',
};

function isDenied(device: 'microphone' | 'screen'): boolean {
  return (
    process.platform !== 'linux' &&
    ['denied', 'restricted'].includes(systemPreferences.getMediaAccessStatus(device))
  );
}

export function microphoneAdvice(): Phrase {
  return mac
    ? permissionAdvice('microphone')
    : phrase('Voice needs a permission. Let desktop apps use the microphone in Settings > Privacy.');
}

/** What keeps each kind of input from working, with its cure. */
export async function inputObstacles(shortcuts: Shortcuts): Promise<InputReport['obstacles']> {
  await shortcuts.start();
  const { hook } = shortcuts;
  return {
    keys: hook && 'reason' in hook ? hook.reason : null,
    microphone: isDenied('microphone') ? microphoneAdvice() : null,
    screen: isDenied('screen') ? permissionAdvice('screen') : null,
    notifications: bannerFailure(),
  };
}

export async function openSystemSettings(permission: Permission): Promise<void> {
  // Asking puts the app into the Accessibility list.
  if (mac && permission === 'keys') systemPreferences.isTrustedAccessibilityClient(true);
  await shell.openExternal(
    mac
      ? `x-apple.systempreferences:com.apple.preference.${MAC_PANES[permission]}`
      : 'ms-settings:privacy-microphone',
  );
}

/** macOS asks the person the first time. */
export function mayUseMicrophone(): Promise<boolean> {
  return mac ? systemPreferences.askForMediaAccess('microphone') : Promise.resolve(true);
}
