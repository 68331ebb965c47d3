// The real app on a private desktop, with a real mouse and keyboard where the page alone would not prove it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { _electron, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect } from 'vitest';
import { unwrap } from '../../electron/api/methods/table.ts';
import { Host } from '../../electron/host/host.ts';
import { connectToHost } from '../../electron/host/transport/socket-client.ts';
import { appFile } from '../../native/app-files.ts';
import { electronLaunch } from '../../native/electron-runtime.ts';
import { type Desktop, startDesktop } from './desktop.ts';
import { pickleOn } from './host.ts';
import { createWorld, type World } from './world.ts';

type MenuEntry = { label: string; enabled: boolean; checked: boolean; type: string; submenu?: MenuEntry[] };

/** One desktop for a file's tests. */
export function useDesktop() {
  const desktop = {} as Desktop;
  beforeAll(async () => void Object.assign(desktop, await startDesktop()));
  afterAll(() => desktop.stop());
  return desktop;
}

/** Playwright has every page believe that it is in sight and has the focus. Only its own session can undo that. */
async function feelFocus(page: Page) {
  const { _client: session } = page._connection.toImpl(page).delegate._mainFrameSession;
  await session.send('Emulation.setFocusEmulationEnabled', { enabled: false });
}

const hasGone = (page: Page, error: Error) => page.isClosed() || /closed|crashed/i.test(error.message);

export type App = Awaited<ReturnType<typeof launchApp>>;

export async function launchApp(world: World, desktop: Desktop, moreArgs: string[] = []) {
  Object.assign(world.env, desktop.env);
  const { command, args } = electronLaunch();
  const electron = await _electron.launch({
    executablePath: command,
    args: [...args, '--disable-gpu', '--ozone-platform=x11', ...moreArgs],
    env: world.env,
    cwd: world.home,
    colorScheme: null,
    timeout: 90_000,
  });
  const child = electron.process();
  const exited = once(child, 'exit');
  const pageErrors: string[] = [];
  const watch = (page: Page) => {
    page.on('pageerror', (error) => pageErrors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && pageErrors.push(message.text()));
    // A page that goes on drawing in a hidden window can hang the process that it shares with the cards.
    page.waitForURL(/page=(quick|overview|preview)/, { timeout: 0 }).then(
      () => feelFocus(page).catch((error) => hasGone(page, error) || pageErrors.push(String(error))),
      () => undefined,
    );
  };
  electron.windows().forEach(watch);
  electron.on('window', watch);
  const end = async (signal: NodeJS.Signals) => {
    child.kill(signal);
    await exited;
  };
  world.onCleanup(async () => {
    await end('SIGTERM');
    await desktop.closeBanners();
    expect(pageErrors).toEqual([]);
  });

  // Native menus cannot be read from outside, so note which one is open. It still really opens.
  await electron.evaluate(({ Menu }) => {
    const { popup } = Menu.prototype;
    Menu.prototype.popup = function (options) {
      this.once('menu-will-show', () => (globalThis.openMenu = this));
      this.once('menu-will-close', () => (globalThis.openMenu = undefined));
      popup.call(this, options);
    };
  });

  const pagesNamed = (name: string, id?: string) =>
    electron
      .windows()
      // The spare card has no id.
      .filter((page) => page.url().includes(name === 'card' ? 'page=card&id=' : `page=${name}`))
      .filter((page) => !id || page.url().includes(`id=${id}`));
  const nativeState = (page: Page) =>
    electron.evaluate(({ BrowserWindow }, url) => {
      const window = BrowserWindow.getAllWindows().find(({ webContents }) => webContents.getURL() === url);
      return (
        window && {
          ...window.getBounds(),
          visible: window.isVisible(),
          focused: window.isFocused(),
          onTop: window.isAlwaysOnTop(),
        }
      );
    }, page.url());

  async function window(name: string, id?: string) {
    await expect
      .poll(async () => pagesNamed(name, id)[0] && (await nativeState(pagesNamed(name, id)[0]))?.visible, {
        timeout: 60_000,
      })
      .toBe(true);
    return pagesNamed(name, id)[0];
  }

  const dock = await window('dock');
  const host = (await connectToHost(world.dataFolder))!;
  world.onCleanup(() => host.close());

  /** Where an element's middle is on the screen, once its window has caught up with it. */
  async function pointOf(target: Locator) {
    const page = target.page();
    // The dock moves as tiles come and go. Once it has this answer, it has asked for its new length.
    if (page === dock) await dock.evaluate('window.pickle.call("host", "snapshot", {}).then(() => {})');
    let point = { x: 0, y: 0 };
    await expect
      .poll(async () => {
        const before = point;
        const [box, frame] = [(await target.boundingBox())!, (await nativeState(page))!];
        // While the window manager takes a new window over, it reads as at 0,0.
        if (frame.x === 0 && frame.y === 0) return false;
        const fillsFrame = `innerWidth === ${frame.width} && innerHeight === ${frame.height}`;
        if (page === dock && !(await dock.evaluate(fillsFrame))) return false;
        const inside = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
        point = { x: Math.round(frame.x + inside.x), y: Math.round(frame.y + inside.y) };
        return (
          inside.x < frame.width && inside.y < frame.height && point.x === before.x && point.y === before.y
        );
      })
      .toBe(true);
    return point;
  }

  let clickShift = 2;
  async function hover(target: Locator, shift = 0) {
    const middle = await pointOf(target);
    const [x, y] = [middle.x + shift, middle.y];
    await desktop.xdotool('mousemove', 700, 20, 'mousemove', x - 1, y, 'mousemove', x, y);
    return { x, y };
  }

  const readMenu = () =>
    electron.evaluate(() => {
      const read = (menu) =>
        menu?.items.map(({ label, enabled, checked, type, submenu }) => ({
          label: label.replace(/^\u2060/, ''),
          enabled,
          checked,
          type,
          submenu: read(submenu),
        }));
      return read(globalThis.openMenu) as MenuEntry[] | undefined;
    });

  const app = {
    electron,
    desktop,
    dock,
    window,
    pagesNamed,
    /** A test that expects some takes them out. */
    pageErrors,
    nativeState,
    /** A window is visible before it has the keys, and Playwright tells every page that it has them. */
    async focused(page: Page) {
      const hasKeys = async () => {
        const { url, id } = await electron.evaluate(({ BrowserWindow }) => {
          const window = BrowserWindow.getFocusedWindow();
          return { url: window?.webContents.getURL(), id: window?.getNativeWindowHandle().readUInt32LE() };
        });
        // Electron says so too early of a window that is shown again.
        return url === page.url() && id === Number(await desktop.xdotool('getwindowfocus'));
      };
      await expect.poll(hasKeys).toBe(true);
    },
    pointOf,
    hover,
    call: host.call,
    quit: () => end('SIGTERM'),
    kill: () => end('SIGKILL'),
    tile: (title: string) => dock.locator(`.tile[aria-label^=${JSON.stringify(title)}]`),

    /** Another app has the focus meanwhile: a card that has it gets no banners, and is read at once. */
    async whileAway<Result>(work: () => Promise<Result>) {
      const hasFocus = () => electron.evaluate(({ BrowserWindow }) => !!BrowserWindow.getFocusedWindow());
      const look = ['-T', 'elsewhere', '-geometry', '20x2+0+820'];
      const terminal = world.own(spawn('xterm', [...look, '-e', 'cat'], { env: world.env }));
      await expect.poll(desktop.activeTitle).toBe('elsewhere');
      await expect.poll(hasFocus).toBe(false);
      const result = await work();
      terminal.kill();
      await expect.poll(desktop.activeTitle).not.toBe('elsewhere');
      return result;
    },

    feelFocus,

    /** To another app and back, as the page that feels the focus sees it. */
    async glanceAway(page: Page) {
      const hasFocus = () => page.evaluate('document.hasFocus()');
      await app.whileAway(() => expect.poll(hasFocus).toBe(false));
      await app.focused(page);
      await expect.poll(hasFocus).toBe(true);
    },

    async click(target: Locator, button = 1) {
      await expect.poll(() => target.isEnabled()).toBe(true);
      // Two quick clicks at one point would be a double click, of which a button ignores the second.
      const { x, y } = await hover(target, (clickShift = -clickShift));
      // Keys would overtake a click that the window manager holds up. The pointer cannot move until it has passed.
      const nudge = ['mousemove_relative', '--sync', '--', -1, 0, 'mousemove', x, y];
      await desktop.xdotool('click', button, ...nudge);
    },

    /** The second click comes once the first has had its effect, however slow the machine. */
    async doubleClick(target: Locator, done: () => Promise<unknown>) {
      const { mouse } = target.page();
      await target.click();
      await done();
      await mouse.down({ clickCount: 2 });
      await mouse.up({ clickCount: 2 });
    },

    /** `moved` says when the app has followed the pointer, so that the release is not early. */
    async drag(
      target: Locator,
      to: (from: { x: number; y: number }) => { x: number; y: number },
      moved: () => Promise<unknown>,
    ) {
      const from = await hover(target);
      const { x, y } = to(from);
      await desktop.xdotool('mousedown', 1, 'mousemove', from.x + 3, from.y + 3);
      let nudge = 0;
      await expect
        .poll(async () => (await desktop.xdotool('mousemove', x + (nudge++ % 2), y), moved()))
        .toBeTruthy();
      await desktop.xdotool('mousemove', x, y, 'mouseup', 1);
    },

    async menu() {
      await expect.poll(readMenu).toBeDefined();
      return (await readMenu())!;
    },

    /** Walks the open native menu with the arrow keys. */
    async choose(...labels: string[]) {
      let entries = await app.menu();
      // The pointer would choose whatever it rests on.
      await desktop.xdotool('mousemove', 700, 20);
      for (const [depth, label] of labels.entries()) {
        const reachable = entries.filter(({ enabled, type }) => enabled && type !== 'separator');
        const index = reachable.findIndex((entry) => entry.label.startsWith(label));
        expect(index, `${label} in ${reachable.map((entry) => entry.label).join(', ')}`).not.toBe(-1);
        const downs = Array(index).fill('Down');
        await desktop.xdotool(
          'key',
          '--delay',
          60,
          'Home',
          ...downs,
          depth === labels.length - 1 ? 'Return' : 'Right',
        );
        entries = reachable[index].submenu ?? [];
      }
      await expect.poll(readMenu).toBeUndefined();
    },

    async closeMenu() {
      await desktop.xdotool('key', 'Escape');
      await expect.poll(readMenu).toBeUndefined();
    },

    async openCard(id: string) {
      await host.call('open', { id });
      const page = await window('card', id);
      const composer = page.getByRole('textbox', { name: 'Message', exact: true });
      return {
        ...pickleOn(host.call, id),
        page,
        composer,
        async type(text: string, key = 'Enter') {
          await composer.fill(text);
          await composer.press(key);
        },
        async pick(item: string) {
          await page.getByRole('button', { name: 'Pickle menu' }).click();
          await page
            .locator('.menu-item')
            .getByText(item, { exact: true })
            .or(page.locator('.menu-item', { hasText: new RegExp(`^${item}$`) }))
            .click();
        },
        sees: (text: string | RegExp) => page.getByText(text).first().waitFor(),
        shownStatus: () => page.locator('.card-status').innerText(),
        shownQueue: () => page.locator('.queued-text').allInnerTexts(),
        shownPrompts: () => page.locator('.bubble').allInnerTexts(),
      };
    },

    newCard: async (cwd = world.project) => app.openCard((await host.call('create', { cwd })).id),

    /** Leaves a picture of the desktop in each theme in test-results/, for a person to look at. */
    async photograph(name: string) {
      if (!process.env.PICKLE_PICTURES) return;
      for (const theme of ['dark', 'light'] as const) {
        await host.call('updateSettings', { theme });
        for (const page of electron.windows()) {
          if (!(await nativeState(page))?.visible) continue;
          await page.waitForFunction(`matchMedia('(prefers-color-scheme: ${theme})').matches`);
          await page.screenshot({ animations: 'disabled', caret: 'initial' });
        }
        await desktop.screenshot(appFile('test-results', `${name}-${theme}.png`));
      }
    },
  };
  return app;
}

/** In this process and with no index worker, which is far cheaper than a host and a command. */
async function createBeforeLaunch({ dataFolder, home, env, project }: World) {
  const host = await Host.start({
    dataFolder,
    places: { home, platform: process.platform, env, projects: [] },
    systemLanguage: 'en',
    showBanner: () => undefined,
    firstPaint: new Promise(() => undefined),
  });
  try {
    return unwrap(await host.connect(() => undefined).call('create', { cwd: project })) as { id: string };
  } finally {
    await host.close();
  }
}

/** The app as on any later day: a Pickle exists, so the Hub does not open by itself. */
export async function appWithCard(
  desktop: Desktop,
  options?: Parameters<typeof createWorld>[0] & { args?: string[] },
) {
  const world = await createWorld(options);
  const { id } = await createBeforeLaunch(world);
  const app = await launchApp(world, desktop, options?.args);
  const card = await app.openCard(id);
  // Otherwise it could take the focus from a window that the test opens next.
  await app.focused(card.page);
  const holdTurn = async (text = 'Long job') => {
    await card.type(`${text}\nHOLD`);
    await expect.poll(world.model.held).toBe(1);
    await expect.poll(card.shownPrompts).toContain(`${text}\nHOLD`);
  };
  return { world, model: world.model, app, card, holdTurn };
}

/** Answers a native file dialog by pasting a path into it; typing would race its completion. */
export async function answerFileDialog(app: App, title: string, path: string) {
  const { desktop } = app;
  const find = () => desktop.xdotool('search', '--onlyvisible', '--name', title).catch(() => '');
  await expect.poll(find).not.toBe('');
  await app.electron.evaluate(({ clipboard }, text) => clipboard.writeText(text), path);
  await desktop.xdotool('windowactivate', '--sync', await find(), 'key', '--delay', 100, 'ctrl+l', 'ctrl+v');
  // The dialog ignores Return while it is still completing the path.
  await expect
    .poll(async () => (await find()) && (await desktop.xdotool('key', 'Return'), find()), { interval: 1000 })
    .toBe('');
}
