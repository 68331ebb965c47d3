import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { electronLaunch } from '../../native/electron-runtime.ts';
import { findProcesses, isAlive } from '../../native/os/processes.ts';
import { answerFileDialog, appWithCard, launchApp, useDesktop } from '../support/app.ts';
import { SCREEN } from '../support/desktop.ts';
import { pickleOn } from '../support/host.ts';
import { createWorld } from '../support/world.ts';

const desktop = useDesktop();

test('first run leads to a real login, and from there to a working Pickle', async () => {
  const world = await createWorld({ loggedIn: false });
  world.env.TERMINAL = 'xterm';
  const app = await launchApp(world, desktop);
  const hub = await app.window('hub');
  await hub.getByText('Pi is not logged in to a model').waitFor();
  await app.photograph('hub-first-run');

  await hub.getByRole('button', { name: 'Choose Folder…' }).click();
  await answerFileDialog(app, 'Choose a folder', world.project);
  await app.tile('shop').waitFor();
  const card = await app.openCard((await world.json('list'))[0].id);
  await card.type('Hello');
  await card.sees('Paused after a failure');
  await app.photograph('card-no-login');

  await card.page.getByRole('button', { name: 'Open Pi to log in' }).click();
  const terminals = async () =>
    (await findProcesses(['xterm'])).filter(({ parentPid }) => parentPid === app.electron.process().pid);
  await expect.poll(terminals).toHaveLength(1);
  const [terminal] = await terminals();
  world.onCleanup(() => isAlive(terminal.pid) && process.kill(terminal.pid));
  await expect
    .poll(async () => (await findProcesses(['pi'])).some(({ cwd }) => cwd === world.home))
    .toBe(true);
  // The launcher that the terminal runs, asked for the same login without its menus.
  await card.page.getByRole('button', { name: 'Copy command' }).click();
  await expect.poll(desktop.clipboard).toContain('/bin/pi');
  const login = (await desktop.clipboard()).replace('--no-session', 'auth login local --api-key');
  const prompt = world.own(spawn('script', ['-qec', login, '/dev/null'], { env: world.env }));
  let screen = '';
  prompt.stdout.on('data', (text) => (screen += text));
  await expect.poll(() => screen).toMatch(/key/i);
  prompt.stdin.write('test-key\r');

  await card.page.getByText('Pi is not logged in to a model').waitFor({ state: 'hidden' });
  await hub.getByText('Pi is logged in and ready.').waitFor();
  await card.page.getByRole('button', { name: 'Resume' }).click();
  await card.sees('Done: Hello');
});

test('tiles show status and unread without taking the focus; hover previews, and a click or a banner opens the card', async () => {
  const { world, app, card } = await appWithCard(desktop);
  await app.click(app.tile('shop'));
  await expect.poll(() => card.page.isClosed()).toBe(true);
  world.own(spawn('xterm', ['-T', 'editor', '-geometry', '80x24+400+400', '-e', 'cat'], { env: world.env }));
  await expect.poll(desktop.activeTitle).toBe('editor');

  await card.say('Fix the totals');
  const tile = app.dock.getByRole('button', { name: 'Fix the totals, Completed, unread' });
  await tile.locator('.unread-dot').waitFor();
  await app.hover(tile);
  const preview = await app.window('preview');
  await preview.getByText('Done: Fix the totals').waitFor();
  await app.photograph('dock-preview');
  expect(await desktop.activeTitle()).toBe('editor');
  await desktop.xdotool('mousemove', 700, 100);
  await expect.poll(async () => (await app.nativeState(preview))?.visible).toBe(false);

  const { x, y } = await app.hover(tile);
  await desktop.xdotool('click', 3);
  await app.menu();
  // The menu opens to the left of the pointer, with its first item just below it.
  await desktop.xdotool('mousemove', x - 70, y + 20, 'sleep', 0.3, 'mousemove', x - 60, y + 22, 'click', 1);
  await app.dock.getByRole('button', { name: /pinned/ }).waitFor();
  await expect.poll(desktop.activeTitle).toBe('editor');

  await expect
    .poll(desktop.banners)
    .toContainEqual({ summary: 'Completed: Fix the totals', body: 'Done: Fix the totals' });
  await desktop.clickBanner();
  await app.window('card', card.id);
  await expect.poll(() => app.dock.locator('.unread-dot').count()).toBe(0);
  await expect.poll(desktop.activeTitle).toBe('Fix the totals');
  await desktop.xdotool('type', 'typed at once');
  await expect.poll(async () => (await card.show()).draft).toBe('typed at once');
  await desktop.xdotool('key', 'Escape');
  await expect.poll(() => app.pagesNamed('card')).toEqual([]);
  await app.click(app.tile('Fix the totals'));
  await app.window('card', card.id);
});

test('the native menu stops, compacts and archives, by right-click or Control-click', async () => {
  const { app, card, holdTurn } = await appWithCard(desktop);
  const enabled = async () =>
    Object.fromEntries((await app.menu()).slice(-3).map((item) => [item.label, item.enabled]));
  await card.say('first');
  await holdTurn();
  await app.click(app.tile('first'), 3);
  expect(await enabled()).toEqual({ Compact: false, Archive: true, Stop: true });
  await app.photograph('dock-menu');
  await app.choose('Stop');
  await expect.poll(card.shownStatus).toBe('Stopped');

  await desktop.xdotool('keydown', 'ctrl');
  await app.click(app.tile('first'));
  await desktop.xdotool('keyup', 'ctrl');
  expect(await enabled()).toEqual({ Compact: true, Archive: true, Stop: false });
  await app.choose('Compact');
  await card.sees('Session compacted');
  await app.click(app.tile('first'), 3);
  await app.choose('Archive');
  await app.tile('first').waitFor({ state: 'hidden' });
});

test('+ starts a Pickle in a recent or chosen folder, or opens a Pi session', async () => {
  const { world, app } = await appWithCard(desktop);
  await app.call('updateSettings', { unwatchedAgents: ['pi'] });
  await world.paste(
    `cd shop && ${await app.call('loginCommand', {}).then((line) => line.replace('--no-session', ''))} --print 'Made in a terminal'`,
  ).exited;
  const plus = app.dock.getByRole('button', { name: 'New Pickle' });
  await app.click(plus);
  await app.choose('~/shop');
  await expect.poll(() => app.tile('shop').count()).toBe(2);

  mkdirSync(`${world.home}/blog`);
  await app.click(plus);
  await app.choose('Choose Folder…');
  await answerFileDialog(app, 'Choose a folder', `${world.home}/blog`);
  await app.tile('blog').waitFor();

  await app.click(plus);
  await app.choose('Open Pi Session', 'Made in a terminal');
  await app.tile('Made in a terminal').waitFor();
  const opened = (await app.call('snapshot', {})).pickles.find(
    ({ title }) => title === 'Made in a terminal',
  )!;
  await pickleOn(app.call, opened.id).say('And on');
  expect(world.model.prompts()).toEqual(['Made in a terminal', 'And on']);
});

test('tiles reorder and the dock moves by dragging, both are remembered, and tiles without room are counted', async () => {
  const { world, app, card } = await appWithCard(desktop);
  await app.call('configure', { id: card.id, title: 'A' });
  for (const title of ['B', 'C'])
    await app.call('configure', { id: (await app.call('create', { cwd: world.project })).id, title });
  const orderIn = ({ dock }) => dock.locator('.tiles .tile-label').allInnerTexts();
  const order = () => orderIn(app);
  await expect.poll(order).toEqual(['A', 'B', 'C']);
  await expect
    .poll(() => app.nativeState(app.dock))
    .toMatchObject({ x: SCREEN.width - 58, width: 54, focused: false });

  await app.drag(
    app.tile('A'),
    ({ x, y }) => ({ x, y: y + 104 }),
    async () => (await order())[2] === 'A',
  );
  await expect.poll(async () => (await app.call('summary', { id: card.id })).position).toBe(2);
  expect(card.page.isClosed()).toBe(false);
  await app.drag(
    app.dock.locator('.grip'),
    () => ({ x: 500, y: SCREEN.height - 30 }),
    async () => (await app.nativeState(app.dock))!.x < 600,
  );
  await expect.poll(() => app.nativeState(app.dock)).toMatchObject({ y: SCREEN.height - 58, height: 54 });
  await app.photograph('dock-horizontal');
  const dropped = await app.nativeState(app.dock);
  await app.quit();

  const again = await launchApp(world, desktop);
  await expect.poll(() => again.nativeState(again.dock)).toEqual(dropped);
  expect(await orderIn(again)).toEqual(['B', 'C', 'A']);
  for (let count = 0; count < 30; count++) await again.call('create', { cwd: world.project });
  await expect.poll(() => again.nativeState(again.dock)).toMatchObject({ x: 4, width: SCREEN.width - 8 });
  await again.click(again.dock.getByRole('button', { name: /^\d+ more/ }));
  const overview = await again.window('overview');
  await expect.poll(() => overview.getByRole('option').count()).toBe(33);
});

test('a crashed Pi and a vanished folder are explained on the card, which keeps the input', async () => {
  const { world, app, card, holdTurn } = await appWithCard(desktop);
  await holdTurn();
  await card.type('kept');
  await expect.poll(card.shownQueue).toEqual(['kept']);
  const [pi] = (await findProcesses(['pi-rpc'])).filter(
    ({ parentPid }) => parentPid === app.electron.process().pid,
  );
  process.kill(pi.pid, 'SIGKILL');
  await card.sees('Pi stopped unexpectedly (SIGKILL).');

  renameSync(world.project, `${world.home}/store`);
  await card.page.getByRole('button', { name: 'Resume' }).click();
  await card.sees(/The folder .*shop is gone/);
  expect(await card.shownQueue()).toEqual(['kept']);
  await app.photograph('card-folder-gone');
  await card.page.getByRole('button', { name: 'Choose Folder…' }).click();
  await answerFileDialog(app, 'Choose a folder', `${world.home}/store`);
  await card.sees('~/store');
  await card.page.getByRole('button', { name: 'Resume' }).click();
  await expect.poll(card.shownStatus).toBe('Completed');
  expect(world.model.prompts().at(-1)).toMatch(/You now work in [^]*\nkept$/);
});

test('pickle open starts the app, and then raises it on a card', async () => {
  const world = await createWorld();
  Object.assign(world.env, desktop.env);
  const { pid, windows } = await world.json('open');
  world.onCleanup(async () => {
    process.kill(pid);
    await expect.poll(() => isAlive(pid)).toBe(false);
  });
  expect(windows).toBe(true);
  const { id } = await world.json('new', '/name Opened from a terminal', '--cwd', world.project);
  expect(await world.json('open', id)).toMatchObject({ pid });
  await expect.poll(desktop.activeTitle).toBe('Opened from a terminal');
});

test('a second launch raises the first app and leaves', async () => {
  const { world, app } = await appWithCard(desktop);
  const { command, args } = electronLaunch();
  const second = world.own(spawn(command, args, { env: world.env, stdio: 'ignore' }));
  expect(await once(second, 'exit')).toEqual([0, null]);
  await app.window('hub');
});

test('quitting asks first while a Pickle works, and Cancel lets it go on', async () => {
  const { world, app, card, holdTurn } = await appWithCard(desktop);
  await holdTurn();
  const isAsking = async () =>
    /MODAL/.test(
      await desktop.run('xprop', '-id', await desktop.xdotool('getactivewindow'), '_NET_WM_STATE'),
    );
  const askToQuit = async () => {
    await desktop.xdotool('key', 'ctrl+q');
    await expect.poll(isAsking).toBe(true);
  };
  await app.click(card.composer);
  await askToQuit();
  await app.photograph('quit');
  await desktop.xdotool('key', 'Escape');
  await expect.poll(isAsking).toBe(false);
  expect(await card.shownStatus()).toMatch(/Running/);

  await app.click(card.composer);
  await askToQuit();
  const exited = once(app.electron.process(), 'exit');
  await desktop.xdotool('key', 'Left', 'Return');
  expect(await exited).toEqual([0, null]);
  expect(await world.json('list')).toMatchObject([{ status: 'interrupted' }]);
});
