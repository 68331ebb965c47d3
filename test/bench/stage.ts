// The real app with 20 Pickles in its dock, and an empty Electron app to set it against.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium, type Page } from 'playwright-core';
import type { Methods } from '../../electron/api/methods/host.ts';
import { type Caller, unwrap } from '../../electron/api/methods/table.ts';
import { appFile } from '../../native/app-files.ts';
import { electronLaunch } from '../../native/electron-runtime.ts';
import { type Desktop, startDesktop } from '../support/desktop.ts';
import { settleIn } from './command-rows.ts';
import { inSeries } from './figures.ts';
import { pi } from './formats.ts';
import { startSession } from './history.ts';
import type { Lab } from './lab.ts';
import { startStreamingModel } from './streaming-model.ts';
import { Words } from './words.ts';

const PATIENCE_MS = 60_000;
/** Seldom, because looking takes time from the launch. */
const LAUNCH_POLL_MS = 1000;
export const LAST_WORDS = 'That was the last of it.';

const EMPTY_APP = `const { app, BrowserWindow } = require('electron');
app.whenReady().then(() => new BrowserWindow({ width: 200, height: 200 }).loadFile('index.html'));`;

export type Stage = Awaited<ReturnType<typeof createStage>>;
export type Running = { pid: number; startedAt: number; attach: () => Promise<Attached> };
export type Attached = Awaited<ReturnType<typeof attach>>;

export async function until<Value>(what: string, find: () => Value | Promise<Value>) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(10)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

async function attach(address: string) {
  const browser = await chromium.connectOverCDP(address);
  const page = (url: string | RegExp): Promise<Page> =>
    until(String(url), () =>
      browser
        .contexts()[0]!
        .pages()
        .find((one) => (url instanceof RegExp ? url.test(one.url()) : one.url().includes(url))),
    );
  const card = (id: string) => page(`page=card&id=${encodeURIComponent(id)}`);
  const call = (async (name: string, input: unknown) => {
    const dock = await page('page=dock');
    return unwrap(
      await dock.evaluate((ask) => window.pickle.call('host', ask.name, ask.input), { name, input }),
    );
  }) as Caller<Methods>;
  return { page, card, call };
}

/** The debugger stays away until it is asked for, so that it slows neither a launch nor an idle app. */
async function withElectron<Result>(
  lab: Lab,
  desktop: Desktop,
  folder: string,
  use: (running: Running) => Promise<Result>,
) {
  const { command, args } = electronLaunch();
  const allArgs = [
    folder,
    ...args.slice(1),
    '--disable-gpu',
    '--ozone-platform=x11',
    '--remote-debugging-port=0',
  ];
  const startedAt = Date.now();
  const child = spawn(command, allArgs, {
    env: { ...lab.env, ...desktop.env },
    cwd: lab.project,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  const kill = () => child.kill('SIGKILL');
  process.on('exit', kill);
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const tooLong = AbortSignal.timeout(4 * PATIENCE_MS);
  tooLong.addEventListener('abort', kill);
  try {
    await until('a window', async () => {
      await setTimeout(LAUNCH_POLL_MS);
      if (child.exitCode !== null || child.signalCode) throw new Error(`Electron ended: ${log.slice(-300)}`);
      return desktop.xdotool('search', '--onlyvisible', '--pid', child.pid!).catch(() => '');
    });
    const address = await until('the debugger', () => /ws:\/\/\S+/.exec(log)?.[0]);
    return await use({ pid: child.pid!, startedAt, attach: () => attach(address) });
  } finally {
    child.kill();
    await exited;
    process.off('exit', kill);
  }
}

/** Once the work that follows a launch is over. */
export function withSettledApp<Result>(stage: Stage, use: (app: Attached) => Promise<Result>) {
  return stage.withApp(async (running) => {
    const app = await running.attach();
    await app.call('sessions', {});
    await (await app.page('page=quick')).locator('textarea').waitFor({ state: 'attached' });
    await setTimeout(2000);
    return use(app);
  });
}

export async function withCard<Result>(app: Attached, id: string, use: (card: Page) => Promise<Result>) {
  await app.call('open', { id });
  const card = await app.card(id);
  try {
    return await use(card);
  } finally {
    // Or the next launch would open it again.
    await card.close();
  }
}

/** `use` gets the last, which has the focus. */
export function withCards<Result>(
  app: Attached,
  [id, ...others]: string[],
  use: (card: Page) => Promise<Result>,
): Promise<Result> {
  return withCard(app, id!, others.length ? () => withCards(app, others, use) : use);
}

function writeConversation(lab: Lab, words: Words, messages: number) {
  const { file, format, append } = startSession(lab.home, pi, words, lab.project, Date.now() - 86_400_000);
  const turn = (_: unknown, at: number) => [
    ...format.prompt(words.prose(100)),
    ...format.reply(at === messages / 2 - 1 ? LAST_WORDS : words.prose(400)),
  ];
  append(Array.from({ length: messages / 2 }, turn).flat());
  return file;
}

export async function createStage(lab: Lab, onEnd: (stop: () => unknown) => void) {
  settleIn(lab);
  const desktop = await startDesktop();
  onEnd(desktop.stop);
  const model = await startStreamingModel(lab.home);
  onEnd(model.stop);

  const emptyApp = join(lab.scratch, 'empty-app');
  mkdirSync(emptyApp);
  writeFileSync(join(emptyApp, 'package.json'), '{ "name": "empty" }');
  writeFileSync(join(emptyApp, 'index.js'), EMPTY_APP);
  writeFileSync(join(emptyApp, 'index.html'), '<!doctype html>Empty');
  const withApp = <Result>(use: (running: Running) => Promise<Result>) =>
    withElectron(lab, desktop, appFile(), use);
  const withEmptyApp: typeof withApp = (use) => withElectron(lab, desktop, emptyApp, use);

  // Seeded apart from the history, whose ids it would otherwise repeat.
  const words = new Words(2);
  const pickles = await withApp(async (running) => {
    const { call } = await running.attach();
    const add = (count: number, messages: number) =>
      inSeries(
        count,
        async () => (await call('openSessionFile', { file: writeConversation(lab, words, messages) })).id,
      );
    return { short: await add(15, 10), long: await add(5, 10_000) };
  });
  return { lab, desktop, model, words, pickles, withApp, withEmptyApp };
}
