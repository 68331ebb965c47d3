import { app, type Input, Menu, type Point } from 'electron';
import { letterOf } from '../../api/model/keys.ts';
import { PICKY } from '../../api/settings/routing.ts';
import type { Hud } from '../hud.ts';
import { toggleOverview } from '../menus/commands.ts';
import { editItems, newPickleItems, quitAfterAsking, tileItems } from '../menus/menus.ts';
import { PageWindow } from '../windows/page-window.ts';
import { popUp } from '../windows/pop-up.ts';

const mac = process.platform === 'darwin';
const STEP = 40;
const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -STEP, y: 0 },
  ArrowRight: { x: STEP, y: 0 },
  ArrowUp: { x: 0, y: -STEP },
  ArrowDown: { x: 0, y: STEP },
};

function actionFor(hud: Hud, window: PageWindow, input: Input): (() => unknown) | undefined {
  if (input.type !== 'keyDown' || window.recordsKeys || !(mac ? input.meta : input.control)) return undefined;
  const arrow = ARROWS[input.key];
  if (input.alt)
    return arrow && window.page === 'card'
      ? () => hud.cards.nudge(window, input.shift ? 'se' : 'move', arrow)
      : undefined;
  const slot = /^Digit([1-9])$/.exec(input.code)?.[1];
  if (slot && !input.shift) return () => hud.openSlot(Number(slot) - 1);
  const key = letterOf(input);
  const pickle = hud.link.pickle(hud.cards.idOf(window) ?? '');
  const actions: Record<string, (() => unknown) | undefined> = {
    w: () => window.close(),
    q: () => quitAfterAsking(hud),
    k: () => toggleOverview(hud, pickle),
    n: () => popUp(newPickleItems(hud), window),
    ',': () => hud.openHub('settings'),
    0: () => hud.link.call('open', { id: PICKY }),
    d: pickle && (() => hud.openChanges(pickle.id)),
    '[': pickle && (() => hud.moveTile(pickle.id, -1)),
    ']': pickle && (() => hud.moveTile(pickle.id, 1)),
    'shift+t': () => hud.undoArchive(),
    'shift+k': pickle && (() => popUp(tileItems(hud, pickle), window)),
  };
  return actions[input.shift ? `shift+${key}` : key];
}

/** The keys and the text menu that every window shares. */
export function installWindowKeys(hud: () => Hud): void {
  // On macOS, copy and paste work only through a menu. The stock one could also hide the dock, with no way back.
  Menu.setApplicationMenu(
    mac
      ? Menu.buildFromTemplate([{ label: app.name, submenu: [{ role: 'about' }] }, { role: 'editMenu' }])
      : null,
  );
  app.on('web-contents-created', (_event, webContents) => {
    webContents.on('before-input-event', (event, input) => {
      const window = PageWindow.of(webContents);
      if (!window) return;
      const action = actionFor(hud(), window, input);
      const closes = action !== undefined && letterOf(input) === 'w';
      const isHeld = (!action || closes) && hud().cards.earlyKeys.take(window, input, closes);
      if (action || isHeld) event.preventDefault();
      if (action && !isHeld) hud().runOrToast(action);
    });
    webContents.on('context-menu', (_menuEvent, params) => {
      const window = PageWindow.of(webContents);
      const items = editItems(params);
      if (window && items.length) void popUp(items, window);
    });
  });
}
