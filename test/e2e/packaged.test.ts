import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { _electron } from 'playwright-core';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { begins } from '../checkpoints/hook-support.ts';
import { realAgent } from '../support/agents/real-agent.ts';
import { useDesktop } from '../support/app.ts';
import { createWorld, type World } from '../support/world.ts';
import { commandAt, quitHost, run, runPickle } from './install-support.ts';

const desktop = useDesktop();

/** A PATH of one folder, since the system's own may hold a Node. */
function pathWithoutNode({ home }: World) {
  const folder = join(home, 'tools');
  mkdirSync(folder);
  for (const tool of ['sh', 'bash', 'id', 'readlink', 'ps', 'git', 'unshare', 'notify-send'])
    symlinkSync(execFileSync('which', [tool], { encoding: 'utf8' }).trim(), join(folder, tool));
  return folder;
}

test(
  'the packaged folder runs Pi, Claude Code, voice and a hook with no Node',
  { timeout: 900_000 },
  async () => {
    const world = await createWorld();
    const { home, env, project } = world;
    // It keeps its own compiled code, as on a person's machine.
    delete env.NODE_COMPILE_CACHE;
    const task = [
      appFile('native/setup/main.ts'),
      'package',
      '--dir',
      `-c.directories.output=${home}/release`,
    ];
    await run(process.execPath, task, { cwd: appFile(), env: { ...process.env, HOME: home } }).catch(
      ({ stdout, stderr }) => expect.unreachable(stdout + stderr),
    );
    const folder = join(home, "Sam's apps");
    renameSync(join(home, 'release', 'linux-unpacked'), folder);
    const claude = await realAgent(world, 'claude-code');
    const PATH = `${pathWithoutNode(world)}:${dirname(claude.program)}`;
    // As in a Wayland session with XWayland. There is no such compositor, so only X11 can work.
    Object.assign(env, claude.env, desktop.env, { PATH, XDG_SESSION_TYPE: 'wayland' });
    world.onCleanup(() => quitHost(world));

    const app = await _electron.launch({ executablePath: join(folder, 'pickle-hud'), env, cwd: home });
    const hub = () => app.windows().find((page) => page.url().includes('page=hub'));
    await expect.poll(hub, { timeout: 60_000 }).toBeDefined();
    await hub()!.getByText('Settings', { exact: true }).first().click();
    await hub()!.getByRole('button', { name: 'Install', exact: true }).click();
    await hub()!.getByText('is not on your PATH').waitFor();
    await quitHost(world);

    env.XDG_SESSION_TYPE = 'x11';
    const pickle = commandAt(join(home, '.local/bin/pickle'), world);
    const { pid } = await pickle('open');
    expect(readFileSync(`/proc/${pid}/cmdline`, 'utf8')).toContain(join(folder, 'pickle-hud-bin'));
    // The key hook is a native module.
    await expect.poll(() => readFileSync(`/proc/${pid}/maps`, 'utf8')).toContain('uiohook');

    const id = await runPickle(pickle);
    expect(await pickle('search', 'jars')).toMatchObject([{ id }]);
    expect(JSON.stringify(await pickle('handoff', id, '--stdout', '--no-clipboard'))).toContain(
      'Count the jars',
    );

    await runPickle(pickle, 'claude-code');

    execFileSync('espeak-ng', ['-s', '140', '-w', join(project, 'ask.wav'), 'Please run the tests.']);
    await pickle('pin', id);
    await pickle('ask', '--audio', 'ask.wav');
    await pickle('wait', id);
    expect((await pickle('show', id)).messages[2].text).toMatch(/run the test/i);

    await pickle('new', 'Break\nFAIL');
    await expect.poll(async () => JSON.stringify(await desktop.banners())).toContain('Break');

    await pickle('resume-command', id);
    expect((await run(join(world.dataFolder, 'bin/pi'), ['--version'], { env })).stdout).toMatch(/^\d+\.\d+/);
    await quitHost(world);

    await pickle('init', 'claude-code', '--project', project, '--mode', 'all');
    const { hooks } = JSON.parse(readFileSync(join(project, '.claude/settings.json'), 'utf8'));
    const input = JSON.stringify({ cwd: project, ...begins('make jam') });
    execFileSync('/bin/sh', ['-c', hooks.PreToolUse[0].hooks[0].command], { env, input });
    const { links } = await pickle('doctor');
    const link = links.find(
      (candidate) => candidate.agent === 'claude-code' && candidate.project === project,
    );
    expect(link.fired).toMatchObject([{ event: 'PreToolUse' }]);

    const pi = 'dist/node_modules/@earendil-works/pi-coding-agent';
    const isShipped = (path: string) => existsSync(join(folder, 'resources/app', path));
    const needed = ['assets/icons/app-128.png', `${pi}/README.md`, `${pi}/examples`];
    const spare = ['node_modules/electron', 'node_modules/better-sqlite3/prebuilds/win32-x64.node', 'test'];
    expect([...needed, ...spare].filter(isShipped)).toEqual(needed);
    // What Pi's bundle loads only when it is used. In a checkout, the top node_modules would hide a gap.
    const asPi = createRequire(join(folder, 'resources/app', pi, 'dist/bundle/cli.js'));
    for (const name of ['jiti', '@silvia-odwyer/photon-node']) expect(asPi(name)).toBeDefined();
    for (const name of ['quickjs-wasi/quickjs.wasm', '@earendil-works/pi-tui'])
      expect(asPi.resolve(name)).toContain(folder);
    expect(await pickle('usage')).not.toEqual([]);
    expect(readdirSync(join(home, 'release')).filter((name) => name.endsWith('.vsix'))).toHaveLength(1);
  },
);
