// A real VS Code: conda-forge's code-server on loopback, in a window of the tests' Electron.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { _electron } from 'playwright-core';
import { expect } from 'vitest';
import { electronLaunch } from '../../native/electron-runtime.ts';
import type { Desktop } from '../support/desktop.ts';
import { installedEditor } from '../support/install-editor.ts';
import type { World } from '../support/world.ts';
import { run } from './install-support.ts';

const SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.reduceMotion': 'on',
  'workbench.settings.enableNaturalLanguageSearch': false,
  'remote.autoForwardPorts': false,
  'workbench.quickOpen.closeOnFocusLost': false,
  'files.autoSave': 'off',
};

async function serveEditor(world: World, vsix: string) {
  const folder = await installedEditor();
  const { home } = world;
  world.write('editor/User/settings.json', JSON.stringify(SETTINGS));
  // The editor takes its PATH from a login shell.
  world.write('.profile', `PATH='${world.env.PATH}'`);
  mkdirSync(join(home, 'tmp'));
  mkdirSync(join(home, 'editor/built-in'));
  // An empty gallery is no marketplace.
  const env = { ...world.env, TMPDIR: join(home, 'tmp'), SHELL: '/bin/sh', EXTENSIONS_GALLERY: '{}' };
  // Not bin/code-server, which splits arguments at spaces.
  const node = join(folder, 'bin/node');
  const args = [
    join(folder, 'share/code-server/out/node/entry.js'),
    ...['--user-data-dir', join(home, 'editor'), '--extensions-dir', join(home, 'editor/extensions')],
    ...['--builtin-extensions-dir', join(home, 'editor/built-in')],
    ...['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust', '--disable-proxy'],
  ];
  await run(node, [...args, '--install-extension', vsix], { env });

  const server = spawn(node, [...args, '--auth', 'none', '--bind-addr', '127.0.0.1:0'], {
    env,
    cwd: home,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(server, 'exit');
  // Its whole group, because an extension host waits hours for its window to come back.
  world.onCleanup(() => (process.kill(-server.pid!, 'SIGKILL'), exited));
  let log = '';
  server.stdout.setEncoding('utf8').on('data', (text) => (log += text));
  const address = () => /http:\/\/127\.0\.0\.1:\d+/.exec(log)?.[0];
  await expect.poll(address).toBeDefined();
  return address()!;
}

/** Installs the extension, and opens the world's project with `file` in front. */
export async function openEditor(world: World, desktop: Desktop, vsix: string, file: string) {
  const address = await serveEditor(world, vsix);
  const browser = world.write(
    'browser.cjs',
    `const { app, BrowserWindow } = require('electron');
     app.whenReady().then(() => new BrowserWindow({ width: 1300, height: 800, frame: false, webPreferences: { spellcheck: false } }).loadURL('about:blank'));`,
  );
  const { command, args } = electronLaunch();
  const electron = await _electron.launch({
    executablePath: command,
    args: [
      browser,
      ...args.slice(1),
      '--disable-gpu',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
    env: { ...world.env, ...desktop.env, TMPDIR: join(world.home, 'tmp') },
  });
  const window = electron.process();
  const closed = once(window, 'exit');
  world.onCleanup(() => (process.kill(-window.pid!, 'SIGKILL'), closed));
  const page = await electron.firstWindow();
  const elsewhere: string[] = [];
  page.on('request', (request) => {
    if (/^https?:/.test(request.url()) && !request.url().startsWith(address)) elsewhere.push(request.url());
  });
  const payload = JSON.stringify([
    ['openFile', `vscode-remote://${new URL(address).host}${encodeURI(file)}`],
  ]);
  await page.goto(`${address}/?${new URLSearchParams({ folder: world.project, payload })}`);
  await page.locator('.editor-instance .view-line').first().waitFor();

  const input = page.locator('.quick-input-widget input[type=text]');
  const choices = page.locator('.quick-input-list .monaco-list-row');
  const choose = (label: string) => choices.filter({ hasText: label }).first().click();
  return {
    page,
    input,
    choices,
    choose,
    /** Requests of the window that were meant for another host. None gets there. */
    elsewhere,
    async command(title: string) {
      // A palette that is open does not learn of extensions that load later.
      await expect
        .poll(async () => {
          await page.keyboard.press('F1');
          await input.fill(`>${title}`, { timeout: 2000 });
          return choices
            .filter({ hasText: title })
            .first()
            .waitFor({ timeout: 2000 })
            .then(() => true);
        })
        .toBe(true);
      await choose(title);
    },
    /** Waits for a notification and closes it, since only three show at once. */
    async told(text: string) {
      const toast = page.locator('.notification-toast', { hasText: text });
      await toast.hover();
      await toast.locator('.codicon-notifications-clear').click();
    },
    output: async () => (await page.locator('.output-view .view-lines').innerText()).replace(/\s+/g, ' '),
  };
}
