import { flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { app, dialog, shell } from 'electron';
import { dataFolder } from '../../native/os/data-folder.ts';
import { adoptLoginEnvironment } from '../../native/os/login-environment.ts';
import { showBanner, stopListeningToBanners } from '../../native/os/notifications.ts';
import { causeOf, phraseOf, say } from '../api/language.ts';
import type { HostOptions } from '../host/options.ts';
import { Host } from '../host/host.ts';
import { HostRunning } from '../host/transport/lock.ts';
import { placesOfThisProcess } from '../agents/places.ts';
import { connectToHost } from '../host/transport/socket-client.ts';
import { finishesWithin } from '../base/timing.ts';
import { deskHandlers } from './desk-handlers.ts';
import { desktopProblem } from './desktop-checks.ts';
import { HostLink } from './host-link.ts';
import { Hud } from './hud.ts';
import { confinePages, servePages } from './ipc.ts';
import { offerMoveToApplications } from './move-to-applications.ts';
import { stayAwakeDuringTurns } from './stay-awake.ts';
import { handFocusBackAfterWindows } from './windows/hand-back.ts';
import { PageWindow } from './windows/page-window.ts';
import { Shortcuts } from './input/shortcuts.ts';
import { SpeechKey } from './input/speech-key.ts';
import { createTray } from './menus/tray.ts';
import { installWindowKeys } from './input/window-keys.ts';

/** A dock that fails to paint must not keep the Pickles from loading. */
const FIRST_PAINT_DEADLINE_MS = 5000;
/** Well past the time that a quitting host gives Pi. */
const HANDOVER_DEADLINE_MS = 60_000;

const folder = dataFolder();

let closing: Promise<void> | undefined;
let relaunching = false;

/** The host may wait many seconds for Pi, so everything that can be seen goes first. */
function closeInOrder(host: Host, hud: Hud, shortcuts: Shortcuts): void {
  const close = async (): Promise<void> => {
    hud.cards.beforeQuit();
    stopListeningToBanners();
    shortcuts.stop();
    hud.quickInput.close();
    await PageWindow.closeAll().finally(() => host.close());
  };
  app.on('before-quit', (event) => {
    event.preventDefault();
    closing ??= close().finally(() => {
      if (relaunching) app.relaunch();
      app.exit();
    });
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.quit());
}

/** Someone has launched the app again. macOS then starts no second process, even while this one quits. */
function reopen(hud: Hud): void {
  if (closing) relaunching = true;
  else hud.openHub();
}

/** False when the host that has the lock does not answer, because it is still starting or already leaving. */
async function raiseRunningHost(): Promise<boolean> {
  const running = await connectToHost(folder);
  if (!running) return false;
  try {
    await running.call('open', {});
    return true;
  } catch (error) {
    if (await connectToHost(folder)) throw error;
    return false;
  }
}

/** Null when another copy of the app has been raised instead. */
async function startHost(options: HostOptions): Promise<Host | null> {
  const deadline = Date.now() + HANDOVER_DEADLINE_MS;
  for (let tries = 0; ; tries++) {
    try {
      // It waits a second for the lock.
      return await Host.start(options);
    } catch (error) {
      if (!(error instanceof HostRunning) || Date.now() > deadline) throw error;
      if (await raiseRunningHost()) return null;
      if (tries === 0) console.error('Waiting for another Pickle HUD to finish starting or quitting.');
    }
  }
}

async function start(): Promise<void> {
  await Promise.all([app.whenReady(), adoptLoginEnvironment()]);
  if (process.platform === 'darwin') app.setActivationPolicy('accessory');
  const systemLanguage = app.getPreferredSystemLanguages()[0] ?? 'en';
  if (offerMoveToApplications(systemLanguage)) return;
  const speechKey = new SpeechKey(folder);
  let markPainted = (): void => undefined;
  const painted = new Promise<void>((resolve) => (markPainted = resolve));
  const host = await startHost({
    firstPaint: painted,
    dataFolder: folder,
    places: placesOfThisProcess(),
    systemLanguage,
    showBanner,
    desktop: {
      open: (id) => (id === undefined ? reopen(hud) : hud.cards.show(id)),
      isInFront: (id) => hud.cards.isFocused(id),
      trash: (file) => shell.trashItem(file),
      speechKey: (url) => speechKey.read(url),
      problemWith: (check) => desktopProblem(check, shortcuts),
      alerted: (alert) => hud.quickInput.present(alert),
      limitOffers: (id) => hud.limitOffers(id),
    },
  });
  if (!host) {
    app.exit();
    return;
  }
  confinePages();
  handFocusBackAfterWindows();
  installWindowKeys(() => hud);
  const hud: Hud = new Hud(new HostLink(host));
  const shortcuts: Shortcuts = new Shortcuts(hud);
  servePages(host, deskHandlers(hud, shortcuts, speechKey));
  closeInOrder(host, hud, shortcuts);
  app.on('activate', () => reopen(hud));
  app.on('before-quit', markPainted);
  if (!hud.link.pickles.some(({ role }) => role === 'pickle')) hud.openHub('home');

  // Off the path to the dock's first paint.
  await finishesWithin(FIRST_PAINT_DEADLINE_MS, hud.dock.rail.painted());
  markPainted();
  if (closing) return;
  const tray = createTray(hud);
  app.once('before-quit', () => tray.destroy());
  hud.quickInput.prepare();
  stayAwakeDuringTurns(hud.link);
  await shortcuts.start();
  // Node would save it on a way out that Electron does not take.
  flushCompileCache();
}

function giveUp(error: unknown): void {
  console.error(causeOf(error));
  // From a terminal the line above is enough, and a script would wait on the dialog for ever.
  if (!process.env.TERM) dialog.showErrorBox('Pickle HUD', say(phraseOf(error)));
  app.exit(1);
}

app.setName('Pickle HUD');
app.setPath('userData', join(folder, 'chromium'));
// Even where no page checks spelling, Chromium would fetch a dictionary from Google. macOS has its own.
if (process.platform !== 'darwin')
  app.on('session-created', (session) => session.setSpellCheckerLanguages([]));
// The dock is a window too, but the app must outlive a crash of it.
app.on('window-all-closed', () => undefined);

export const started: Promise<void> = start().catch(giveUp);
