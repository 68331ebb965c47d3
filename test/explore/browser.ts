import { _electron } from 'playwright-core';
import { electronLaunch } from '../../native/electron-runtime.ts';
import type { Desktop } from '../support/desktop.ts';
import type { World } from '../support/world.ts';

const BARE_WINDOW = `const { app, BrowserWindow } = require('electron');
app.whenReady().then(() => new BrowserWindow({ width: 1200, height: 760 }).loadURL('about:blank'));`;

/** With no preload script, an Electron window is plain Chromium. */
export async function openBrowser(world: World, desktop: Desktop) {
  const { command, args } = electronLaunch();
  const browser = await _electron.launch({
    executablePath: command,
    args: [world.write('browser.cjs', BARE_WINDOW), ...args.slice(1), '--disable-gpu'],
    env: { ...world.env, ...desktop.env },
    timeout: 90_000,
  });
  world.onCleanup(() => browser.close());
  return browser;
}
