import { clipboard, screen, shell } from 'electron';
import { transcriptionUrl } from '../../native/speech/remote.ts';
import { openInTerminal } from '../../native/os/terminal.ts';
import type { DeskMethods } from '../api/methods/desk.ts';
import { Refusal } from '../api/language.ts';
import { isSafeLink } from '../api/model/links.ts';
import type { Handlers } from '../api/methods/table.ts';
import { pickyInstructionsFile, preparePickyWorkspace } from '../pickles/picky.ts';
import { chooseFolder } from './windows/dialogs.ts';
import { dragged } from './windows/geometry.ts';
import type { Hud } from './hud.ts';
import { installHandlers } from './install-handlers.ts';
import { groupItems } from './menus/group-items.ts';
import { appItems } from './menus/app-menu.ts';
import { toggleOverview } from './menus/commands.ts';
import { newPickleItems, tileItems } from './menus/menus.ts';
import type { PageWindow } from './windows/page-window.ts';
import { inputObstacles, openSystemSettings } from './input/permissions.ts';
import { popUp } from './windows/pop-up.ts';
import type { Shortcuts } from './input/shortcuts.ts';
import { Sketches } from './windows/sketch.ts';
import type { SpeechKey } from './input/speech-key.ts';

export function deskHandlers(
  hud: Hud,
  shortcuts: Shortcuts,
  speechKey: SpeechKey,
): Handlers<DeskMethods, PageWindow> {
  const { dock, cards, link, quickInput } = hud;
  const sketches = new Sketches();
  return {
    ...installHandlers(link.shared.dataFolder),
    ready: (_input, window) => window.markReady(),
    takeKeys: (_input, window) => cards.earlyKeys.deliverTo(window),
    saved: (_input, window) => window.markSaved?.(),
    closeWindow: (_input, window) => window.close(),
    startDrag: ({ x, y, handle }, window) => {
      const bounds = window.window.getBounds();
      window.drag = { handle, bounds, cursor: { x: bounds.x + x, y: bounds.y + y } };
    },
    drag: ({ last }, window) => {
      const { drag } = window;
      if (!drag) return;
      const cursor = screen.getCursorScreenPoint();
      window.place(
        dragged(drag.bounds, drag.handle, { x: cursor.x - drag.cursor.x, y: cursor.y - drag.cursor.y }),
      );
      if (!last) return;
      window.drag = undefined;
      window.onDragEnd?.(cursor);
    },
    dockLength: ({ length }) => dock.settle(length),
    toggleCard: async ({ id, at }) => cards.toggle((await link.call('summary', { id })).id, at),
    showPreview: async ({ id, at }) => {
      cards.expect(id);
      if (cards.has(id)) dock.hidePreview();
      else await dock.showPreview(id, at);
    },
    hidePreview: () => dock.leavePreview(),
    previewHeight: ({ height }) => dock.fitPreview(height),
    pointerInPreview: ({ inside }) => dock.pointerInPreview(inside),
    tileMenu: ({ id }, window) => {
      const pickle = link.pickle(id);
      dock.hidePreview();
      if (pickle) hud.runOrToast(() => popUp(tileItems(hud, pickle), window));
    },
    groupMenu: ({ key }, window) => {
      const group = hud.groups.find((one) => one.key === key);
      if (group) hud.runOrToast(() => popUp(groupItems(hud, group), window));
    },
    newMenu: (_input, window) => hud.runOrToast(() => popUp(newPickleItems(hud), window)),
    appMenu: (_input, window) => hud.runOrToast(() => popUp(appItems(hud), window)),
    toggleOverview: () => toggleOverview(hud),
    runCommand: ({ index }) => hud.overview.run(index),
    attendNext: () => hud.attendNext(),
    archiveFinished: () => hud.archiving.archiveFinished(),
    undoArchive: () => hud.runOrToast(() => hud.archiving.undo()),
    chooseFolder: () => chooseFolder(link.shared),
    openHub: ({ page }) => hud.openHub(page),
    openReport: ({ id, rowId }) => hud.openReport(id, rowId),
    openChanges: ({ id, turn }) => hud.openChanges(id, turn),
    expectChanges: ({ id }) => hud.changes.expect(id),
    openHandoff: ({ id, target }) => hud.openHandoff(id, target),
    openLink: ({ url }) => {
      if (!isSafeLink(url)) throw new Refusal('Only web and mail links can be opened.');
      return shell.openExternal(url);
    },
    copy: ({ text }) => clipboard.writeText(text),
    focusWindow: (_input, window) => window.reveal(true),
    toastHeight: ({ height }) => dock.fitToast(height),
    resumeInTerminal: async ({ id }) => openInTerminal(await link.call('resumeCommand', { id })),

    quickHeight: ({ height }) => quickInput.resize(height),
    quickSent: ({ id, staysOpen = false }) => quickInput.sentTo(id, staysOpen),
    captureScreen: () => hud.captureScreen(),
    sketch: ({ imageId }, window) => sketches.draw(imageId, window),
    finishSketch: ({ imageId }, window) => sketches.finish(window, imageId),
    inputReport: async () => ({
      obstacles: await inputObstacles(shortcuts),
      taken: shortcuts.taken,
      hasSpeechKey: speechKey.isSavedFor(link.shared.settings.speech.url),
    }),
    suspendShortcuts: ({ suspended }, window) => {
      shortcuts.suspend(suspended);
      window.recordsKeys = suspended;
      if (suspended) window.window.once('closed', () => shortcuts.suspend(false));
    },
    openSystemSettings: ({ permission }) => openSystemSettings(permission),
    saveSpeechKey: ({ key }) => {
      const { url } = link.shared.settings.speech;
      if (key) transcriptionUrl({ url, key });
      return speechKey.save(url, key);
    },
    editPickyInstructions: async () => {
      const { dataFolder } = link.shared;
      preparePickyWorkspace(dataFolder);
      const cause = await shell.openPath(pickyInstructionsFile(dataFolder));
      if (cause)
        throw new Refusal('{{file}} could not be opened: {{cause}}', {
          file: pickyInstructionsFile(dataFolder),
          cause,
        });
    },
    logInInTerminal: async ({ agent }) => openInTerminal(await link.call('agentLoginCommand', { agent })),
  };
}
