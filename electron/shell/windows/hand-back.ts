// On macOS only hiding the app activates the one that the person came from.
import { setTimeout as delay } from 'node:timers/promises';
import { app, BrowserWindow } from 'electron';
import { shouldHandFocusBack } from '../../../native/os/focus.ts';

/** What was closed often opens a card, which then has the focus. */
const SETTLE_MS = 300;
/** The system hides an app a moment after it is asked to. */
const HIDING_MS = 100;

let isActive = false;
let dialogs = 0;

async function handBackIfIdle(): Promise<void> {
  await delay(SETTLE_MS);
  const windows = BrowserWindow.getAllWindows().filter((window) => window.isVisible());
  const shown = windows.map((window) => ({
    isFloating: !window.isMinimizable(),
    isFocused: window.isFocused(),
  }));
  if (!shouldHandFocusBack({ isActive, hasDialog: dialogs > 0, shown }, process.platform)) return;
  isActive = false;
  app.hide();
  await delay(HIDING_MS);
  for (const window of windows) if (!window.isDestroyed()) window.showInactive();
  // The dock must come back, even at the price of the focus.
  if (app.isHidden()) app.show();
}

export function handFocusBackAfterWindows(): void {
  app.on('did-become-active', () => (isActive = true));
  app.on('did-resign-active', () => (isActive = false));
  app.on('browser-window-created', (_event, window) =>
    window.once('closed', () => isActive && void handBackIfIdle()),
  );
}

export function handFocusBackAfter<Answer>(dialog: Promise<Answer>): Promise<Answer> {
  dialogs++;
  return dialog.finally(() => {
    dialogs--;
    if (isActive) void handBackIfIdle();
  });
}
