import { once } from 'node:events';
import { BaseWindow, type BrowserWindow, Menu, type MenuItemConstructorOptions as Item } from 'electron';
import { finishesWithin } from '../../base/timing.ts';
import { cursorPoint } from './cursor.ts';
import type { PageWindow } from './page-window.ts';

const mac = process.platform === 'darwin';
/** A window manager may refuse the focus. The menu still works with the mouse. */
const FOCUS_DEADLINE_MS = 1000;

/** Chromium's own menus run an item as soon as its first letter is typed. Nobody types a word joiner. */
function deafToLetters(items: Item[]): Item[] {
  return items.map(({ label, submenu, ...item }) => ({
    ...item,
    ...(label && { label: `\u2060${label}` }),
    ...(Array.isArray(submenu) && { submenu: deafToLetters(submenu) }),
  }));
}

/**
 * Except on macOS, a menu hears keys only while one of our windows has the focus, and the dock never has.
 * When this invisible one goes, the system gives the focus back to the window that had it.
 */
async function borrowFocus(): Promise<BaseWindow> {
  const window = new BaseWindow({
    ...cursorPoint(),
    width: 1,
    height: 1,
    title: 'Pickle HUD',
    show: false,
    frame: false,
    transparent: true,
    hasShadow: false,
    alwaysOnTop: true,
    skipTaskbar: true,
    resizable: false,
  });
  const focused = once(window, 'focus');
  window.show();
  await finishesWithin(FOCUS_DEADLINE_MS, focused);
  return window;
}

/** Shows a native menu at the pointer, and resolves when it has closed. */
export async function popUp(items: Item[] | Promise<Item[]>, over: PageWindow): Promise<void> {
  const borrowed = mac || over.window.isFocusable() ? undefined : await borrowFocus();
  const window: BaseWindow | BrowserWindow = borrowed ?? over.window;
  try {
    const menu = Menu.buildFromTemplate(mac ? await items : deafToLetters(await items));
    if (!window.isDestroyed()) await new Promise<void>((callback) => menu.popup({ window, callback }));
  } finally {
    if (borrowed?.isDestroyed() === false) borrowed.destroy();
  }
}
