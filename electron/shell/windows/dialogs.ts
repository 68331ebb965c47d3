import { join } from 'node:path';
import { app, dialog, type OpenDialogOptions } from 'electron';
import { piFolder } from '../../agents/pi/folder.ts';
import { t } from '../../api/language.ts';
import type { Shared } from '../../api/methods/host.ts';
import { handFocusBackAfter } from './hand-back.ts';
import type { PageWindow } from './page-window.ts';

/** On macOS a menu-bar app's dialogs open behind the active app. */
function activate(): void {
  if (process.platform === 'darwin') app.focus({ steal: true });
}

async function choose(options: OpenDialogOptions): Promise<string | null> {
  activate();
  return (await handFocusBackAfter(dialog.showOpenDialog(options))).filePaths[0] ?? null;
}

export function chooseFolder({ settings, home }: Shared): Promise<string | null> {
  const defaultPath = settings.recentFolders[0] ?? home;
  return choose({
    title: t('Choose a folder'),
    defaultPath,
    properties: ['openDirectory', 'createDirectory'],
  });
}

export function chooseSessionFile({ home }: Shared): Promise<string | null> {
  return choose({
    title: t('Open a Pi session'),
    defaultPath: join(piFolder({ home, env: process.env }), 'sessions'),
    filters: [{ name: t('Pi sessions'), extensions: ['jsonl'] }],
    properties: ['openFile', 'showHiddenFiles'],
  });
}

export async function confirmQuit(working: number, over: PageWindow): Promise<boolean> {
  const response = await over.ask({
    type: 'question',
    message: t('Quit while Pickles are working?'),
    detail: t('Pickles at work: {{working}}. Their turns will be interrupted; queues and drafts are kept.', {
      working,
    }),
    buttons: [t('Quit'), t('Cancel')],
    defaultId: 1,
    cancelId: 1,
  });
  return response === 0;
}
