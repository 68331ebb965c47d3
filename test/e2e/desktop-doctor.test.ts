import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { electronLaunch } from '../../native/electron-runtime.ts';
import { KEY_HELPER_FLAG, listenApart } from '../../native/keys/key-helper.ts';
import { launchApp, useDesktop } from '../support/app.ts';
import { pickleLine } from '../support/pickle-line.ts';
import { createWorld } from '../support/world.ts';

const desktop = useDesktop();

const FAKE_MICROPHONE = '--use-fake-device-for-media-stream';

test('doctor --desktop tries each part of a desktop that works, and the app asks the network for nothing', async () => {
  const world = await createWorld();
  world.env.TERMINAL = 'xterm';
  const netLog = join(world.home, 'net-log.json');
  const app = await launchApp(world, desktop, [
    FAKE_MICROPHONE,
    `--log-net-log=${netLog}`,
    '--host-resolver-rules=MAP * ~NOTFOUND',
  ]);
  expect(await world.json('doctor', '--desktop')).toEqual({
    ok: true,
    checks: ['keys', 'notification', 'microphone', 'screenshot', 'terminal'].map((name) => ({
      name,
      ok: true,
      problem: null,
    })),
  });
  await expect.poll(desktop.banners).toContainEqual({ summary: 'Pickle HUD', body: 'Notifications work.' });

  // On a terminal it also asks for a key.
  const line = pickleLine('doctor', '--desktop');
  const terminal = world.own(spawn('script', ['-qec', line, '/dev/null'], { env: world.env }));
  const exited = once(terminal, 'close');
  let shown = '';
  terminal.stdout.setEncoding('utf8').on('data', (text) => (shown += text));
  await expect.poll(() => shown).toMatch(/Press Shift\.\s+$/);
  await expect.poll(() => desktop.xdotool('key', 'shift').then(() => shown)).toContain('✓ key-press');
  expect(await exited).toEqual([0, null]);

  await app.quit();
  const log = readFileSync(netLog, 'utf8');
  expect(log).toContain('"events"');
  expect(log.match(/"url":"http[^"]*/g)).toBeNull();
});

test('it says what to fix on one that does not, as the Hub does for a banner', async () => {
  const world = await createWorld();
  const silence = join(world.home, 'silence.wav');
  execFileSync('sox', ['-D', '-n', '-r', '48000', '-b', '16', silence, 'trim', '0', '1']);
  // No terminal, and a notify-send that finds no server.
  chmodSync(world.write('tools/notify-send', '#!/bin/sh\necho "No server" >&2; exit 1\n'), 0o755);
  world.env.PATH = join(world.home, 'tools');
  const app = await launchApp(world, { ...desktop, env: { ...desktop.env, XDG_SESSION_TYPE: 'wayland' } }, [
    FAKE_MICROPHONE,
    `--use-file-for-fake-audio-capture=${silence}`,
    '--disable-features=AudioServiceSandbox',
  ]);
  const { code, stdout, stderr } = await world.cli('doctor', '--desktop');
  expect(stdout.trim().split('\n')).toEqual(
    [
      /^✗ keys +Wayland .* Log in to an X11 session/,
      /^✗ notification .*No server.*libnotify-bin/,
      /^✗ microphone .*only silence/,
      /^. screenshot/,
      /^✗ terminal +No terminal program/,
    ].map((line) => expect.stringMatching(line)),
  );
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^pickle: These need a fix: keys, .*terminal\.\n$/),
  ]);

  const hub = await app.window('hub');
  await hub.getByText('Settings', { exact: true }).first().click();
  await hub.getByText('Input', { exact: true }).first().click();
  await hub.getByText('A notification was not shown (No server)').waitFor();
  await app.photograph('desktop-doctor');
});

test('the key helper that macOS uses reports keys, is replaced when it dies, and ends when stopped', async () => {
  const world = await createWorld();
  const { command, args } = electronLaunch();
  const env = Object.entries({ ...world.env, ...desktop.env }).map((pair) => pair.join('='));
  const pidFile = join(world.home, 'pid');
  const pid = () => Number(readFileSync(pidFile, 'utf8'));
  const notingPid = ['/bin/sh', '-c', 'echo $$ > "$0"; exec env -i "$@"', pidFile] as const;
  const inputs: unknown[] = [];
  const stop = await listenApart([...notingPid, ...env, command, ...args], (input) => inputs.push(input));
  world.onCleanup(stop);

  await desktop.xdotool('key', 'ctrl+a');
  await expect
    .poll(() => inputs)
    .toEqual([{ type: 'down', modifier: 'Control' }, { type: 'other' }, { type: 'up', modifier: 'Control' }]);

  process.kill(pid(), 'SIGKILL');
  await expect
    .poll(() => desktop.xdotool('key', 'shift').then(() => inputs))
    .toContainEqual({ type: 'up', modifier: 'Shift' });
  expect(inputs[3]).toEqual({ type: 'other' });
  stop();
  await expect.poll(() => existsSync(`/proc/${pid()}`)).toBe(false);
});

test('the key helper does not outlive the app', async () => {
  const world = await createWorld();
  const { command, args } = electronLaunch();
  const helper = world.own(
    spawn(command, [...args, KEY_HELPER_FLAG], { env: { ...world.env, ...desktop.env } }),
  );
  await once(helper.stdout, 'data');
  helper.stdin.end();
  await expect.poll(() => helper.signalCode).toBe('SIGKILL');
});
