import { app, dialog } from 'electron';
import { runsFromPassingPlace } from '../../native/os/mac-bundle.ts';
import { causeOf, LANGUAGES, setLanguage, t } from '../api/language.ts';

/** True when the app was moved, and is starting again from there. Before the host, because the box blocks. */
export function offerMoveToApplications(systemLanguage: string): boolean {
  if (!runsFromPassingPlace()) return false;
  setLanguage(LANGUAGES.find((language) => language === systemLanguage.split('-')[0]) ?? 'en');
  app.focus({ steal: true });
  const answer = dialog.showMessageBoxSync({
    type: 'question',
    message: t('Move Pickle HUD to the Applications folder?'),
    detail: t('Until it is there, hooks and the pickle command cannot be installed.'),
    buttons: [t('Move'), t('Not Now')],
    cancelId: 1,
  });
  try {
    return answer === 0 && app.moveToApplicationsFolder();
  } catch (error) {
    dialog.showErrorBox('Pickle HUD', causeOf(error));
    return false;
  }
}
