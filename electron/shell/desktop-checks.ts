// Each really does the thing, in the app, because that is whose permissions count. A failure names its cure.
import { showBanner } from '../../native/os/notifications.ts';
import { checkTerminal } from '../../native/os/terminal.ts';
import { type Phrase, phrase, phraseOf, t } from '../api/language.ts';
import type { DesktopCheck } from '../api/model/desktop-checks.ts';
import { checkMicrophone } from './input/microphone-check.ts';
import type { Shortcuts } from './input/shortcuts.ts';
import { captureScreen } from './windows/screen-capture.ts';

async function keysProblem(shortcuts: Shortcuts, awaitsPress: boolean): Promise<Phrase | null> {
  await shortcuts.start();
  const { hook } = shortcuts;
  if (hook && 'reason' in hook) return hook.reason;
  if (!awaitsPress || (await hook?.seesKeys())) return null;
  return phrase(
    'No key was seen. If you pressed one, restart Pickle HUD. On macOS, first turn off Secure Keyboard Entry, or remove the entry under Accessibility and add it again.',
  );
}

const failureOf = (attempt: Promise<unknown>): Promise<Phrase | null> => attempt.then(() => null, phraseOf);

export function desktopProblem(check: DesktopCheck, shortcuts: Shortcuts): Promise<Phrase | null> {
  switch (check) {
    case 'keys':
    case 'key-press':
      return keysProblem(shortcuts, check === 'key-press');
    case 'notification':
      return new Promise((resolve) =>
        showBanner({ title: 'Pickle HUD', body: t('Notifications work.'), group: 'doctor' }, resolve),
      );
    case 'microphone':
      return failureOf(checkMicrophone());
    case 'screenshot':
      return failureOf(captureScreen());
    case 'terminal':
      return failureOf(checkTerminal());
  }
}
