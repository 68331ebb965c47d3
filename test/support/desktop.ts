import assert from 'node:assert';
import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { access, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

export const SCREEN = { width: 1440, height: 900 };

export type Desktop = Awaited<ReturnType<typeof startDesktop>>;
export type Region = { x: number; y: number; width: number; height: number };

// No service folders: the bus must start nothing that we could not stop.
const busConfig = (folder: string) => `<busconfig>
  <type>session</type>
  <listen>unix:dir=${folder}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

// Banners stay until they are closed, so a slow test still finds them.
const DUNST_CONFIG = `[global]
origin = top-left
offset = 12x12
font = Sans 10
markup = full
stack_duplicates = false
show_indicators = false
mouse_left_click = do_action, close_current
[stay]
summary = "*"
timeout = 0
`;

const PRINTED_BANNER = /^\tsummary: '(.*?)'\n\tbody: '(.*?)'\n\ticon: /gms;

/** Not Vitest's `waitFor`, which fails in the benchmark, outside a test run. */
async function until<T>(condition: () => T | Promise<T>) {
  for (const deadline = Date.now() + 30_000; ; await setTimeout(25)) {
    try {
      return await condition();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const isRunning = (child: ChildProcess) => child.pid && child.exitCode === null && child.signalCode === null;

/** A private X display with a session bus, a window manager, a compositor and a notification server. */
export async function startDesktop() {
  const home = await mkdtemp(join(tmpdir(), 'pickle-desktop-'));
  /** What a program needs to appear on this desktop. It names no HOME or PATH. */
  const env = {
    DISPLAY: '',
    DBUS_SESSION_BUS_ADDRESS: '',
    XDG_SESSION_TYPE: 'x11',
    NO_AT_BRIDGE: '1',
    LANG: 'C.UTF-8',
  };
  const toolEnv = () => ({ ...env, HOME: home, PATH: process.env.PATH });
  const children: ChildProcess[] = [];

  async function run(command: string, ...args: string[]) {
    return (await promisify(execFile)(command, args, { env: toolEnv(), timeout: 60_000 })).stdout;
  }

  /** Starts a server and waits until `ready`, which is given its output so far, stops throwing. */
  async function serve(command: string, args: string[], ready: (stdout: string) => unknown) {
    const child = spawn(command, args, { env: toolEnv(), cwd: home, stdio: ['ignore', 'pipe', 'pipe'] });
    children.push(child);
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    await once(child, 'spawn');
    await until(() => ready(output.stdout)).catch((cause) => {
      throw new Error(`${command} did not start: ${output.stderr}`, { cause });
    });
    return output;
  }

  function killAll() {
    for (const child of children) child.kill();
  }

  async function stop() {
    process.off('exit', killAll);
    for (const child of children.toReversed()) {
      if (!isRunning(child)) continue;
      // Xvfb removes its socket when asked to end; the others have nothing to tidy.
      child.kill(child === children[0] ? 'SIGTERM' : 'SIGKILL');
      await once(child, 'exit');
    }
    await rm(home, { recursive: true, force: true });
  }

  async function startServers() {
    const printedLine = (stdout: string) => assert(stdout.endsWith('\n'));
    const screen = `${SCREEN.width}x${SCREEN.height}x24`;
    const xvfb = await serve(
      'Xvfb',
      ['-displayfd', '1', '-screen', '0', screen, '-nolisten', 'tcp', '-noreset'],
      printedLine,
    );
    env.DISPLAY = `:${xvfb.stdout.trim()}`;

    await writeFile(join(home, 'bus.conf'), busConfig(home));
    const bus = await serve(
      'dbus-daemon',
      ['--config-file=bus.conf', '--nofork', '--print-address'],
      printedLine,
    );
    env.DBUS_SESSION_BUS_ADDRESS = bus.stdout.trim();

    const created = (name: string) => () => access(join(home, name));
    await serve(
      'openbox',
      ['--sm-disable', '--startup', `touch '${home}/openbox.ready'`],
      created('openbox.ready'),
    );
    // With an empty configuration picom neither fades nor draws shadows.
    await serve(
      'picom',
      ['--config', '/dev/null', '--backend', 'xrender', '--write-pid-path', 'picom.pid'],
      created('picom.pid'),
    );

    await writeFile(join(home, 'dunstrc'), DUNST_CONFIG);
    return serve('dunst', ['-config', 'dunstrc', '-print'], () => run('dunstctl', 'count'));
  }

  process.on('exit', killAll);
  const dunst = await startServers().catch(async (error) => {
    await stop();
    throw error;
  });

  const xdotool = async (...args: (string | number)[]) => (await run('xdotool', ...args.map(String))).trim();

  return {
    env,
    run,
    xdotool,
    stop,

    /** As on a busy desktop: no window is mapped or gets the focus until `work` is done. */
    async whileWindowManagerLags(work: () => Promise<unknown>) {
      const manager = children.find(({ spawnfile }) => spawnfile === 'openbox')!;
      manager.kill('SIGSTOP');
      await work().finally(() => manager.kill('SIGCONT'));
    },

    /** The title of the window that has the keys, or nothing. */
    activeTitle: () => xdotool('getactivewindow', 'getwindowname').catch(() => ''),

    async screenshot(path: string, region?: Region) {
      await mkdir(dirname(path), { recursive: true });
      const crop = region
        ? ['-crop', `${region.width}x${region.height}+${region.x}+${region.y}`, '+repage']
        : [];
      await run('import', '-silent', '-window', 'root', ...crop, path);
    },

    /** The clipboard's text, which is empty until something is copied. */
    clipboard: () =>
      run('xclip', '-out', '-selection', 'clipboard').catch((error) => {
        if (/target .* not available/.test(error.stderr)) return '';
        throw error;
      }),

    /** Every notification received so far, oldest first, as it was sent. */
    banners: async () =>
      [...dunst.stdout.matchAll(PRINTED_BANNER)].map(([, summary, body]) => ({ summary, body })),

    /** Waits for a banner and clicks the top one, the oldest still open, with the mouse. */
    async clickBanner() {
      const window = await until(() => xdotool('search', '--onlyvisible', '--limit', 1, '--class', 'dunst'));
      await xdotool('mousemove', '--window', window, 20, 15, 'click', 1);
    },

    async closeBanners() {
      await run('dunstctl', 'close-all');
    },
  };
}
