import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { connectToHost } from '../../electron/host/transport/socket-client.ts';
import { electronLaunch } from '../../native/electron-runtime.ts';
import { findProcesses, isAlive } from '../../native/os/processes.ts';
import { appWithCard, useDesktop } from '../support/app.ts';

const desktop = useDesktop();
const shown = (title: string) => desktop.xdotool('search', '--onlyvisible', '--name', title).catch(() => '');

test('the windows go before a slow Pi does, with what was typed, and a launch meanwhile takes over', async () => {
  const { world, app, card } = await appWithCard(desktop);
  await card.say('first');
  await card.composer.fill('my draft');
  await card.page.getByRole('button', { name: 'first' }).click();
  await card.page.getByRole('textbox', { name: 'Title' }).fill('Half renamed');
  const first = app.electron.process();
  const [pi] = (await findProcesses(['pi-rpc'])).filter(({ parentPid }) => parentPid === first.pid);
  const resume = () => [pi.pid, first.pid!].filter(isAlive).forEach((pid) => process.kill(pid, 'SIGCONT'));
  world.onCleanup(resume);
  process.kill(pi.pid, 'SIGSTOP');
  const exited = once(first, 'exit');
  first.kill();
  await expect.poll(() => app.electron.windows()).toEqual([]);
  expect(await shown('Pickle HUD|first|Half renamed')).toBe('');
  expect(isAlive(pi.pid)).toBe(true);

  await expect.poll(() => connectToHost(world.dataFolder)).toBe(null);
  first.kill('SIGSTOP');
  const { command, args } = electronLaunch();
  const second = world.own(spawn(command, args, { env: world.env, stdio: ['ignore', 'ignore', 'pipe'] }));
  let said = '';
  second.stderr.on('data', (text) => (said += text));
  await expect.poll(() => said).toContain('Waiting for');
  resume();
  expect(await exited).toEqual([0, null]);
  await expect.poll(() => shown('Half renamed')).not.toBe('');
  expect(await world.json('show', card.id)).toMatchObject({ draft: 'my draft' });
  expect(second.exitCode).toBe(null);
});

test('the machine is kept awake while a Pickle works, but not while it waits for another program', async () => {
  const { app, model, holdTurn, world, card } = await appWithCard(desktop);
  const isKeptAwake = () =>
    app.electron.evaluate(({ powerSaveBlocker }) =>
      Array.from({ length: 20 }, (_, id) => powerSaveBlocker.isStarted(id)).includes(true),
    );
  expect(await isKeptAwake()).toBe(false);
  await holdTurn();
  await expect.poll(isKeptAwake).toBe(true);
  model.release();
  await expect.poll(isKeptAwake).toBe(false);

  const { file, messages } = await world.json('show', card.id);
  const message = { role: 'user', content: 'from a container', timestamp: Date.now() };
  const parentId = messages.at(-1).id;
  appendFileSync(
    file,
    `${JSON.stringify({ type: 'message', id: 'far', parentId, timestamp: new Date(), message })}\n`,
  );
  await card.page.getByText('is running this session').waitFor();
  expect(await isKeptAwake()).toBe(false);
});
