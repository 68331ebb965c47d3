import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { terminalWorld } from '../support/agents/in-terminal.ts';
import { installedAgent } from '../support/agents/install.ts';
import { startDesktop } from '../support/desktop.ts';

beforeAll(() => Promise.all((['claude-code', 'codex'] as const).map(installedAgent)), 15 * 60_000);

it('shows the pane of each Claude Code session in one folder, or says why it cannot', async () => {
  const { terminal, tileOf, call } = await terminalWorld('claude-code');
  const [first, second] = ['First', 'Second'].map((name) => terminal.open('claude', `${name}\nHOLD`));
  const go = async (title: string) => call('goToTerminal', { id: await tileOf(title) });
  terminal.tmux('split-window', '-t', first.id, 'cat');
  terminal.tmux('new-window', '-a', '-t', terminal.tmux('display', '-pt', first.id, '#{window_id}'), 'cat');
  await expect(go('First')).rejects.toThrow(/no terminal shows. Run: tmux -S .*my tmux.* attach/);

  await terminal.attach();
  expect([await go('Second'), terminal.shown()]).toEqual([{ pane: true, window: false }, second.id]);
  await go('First');
  expect(terminal.shown()).toBe(first.id);

  terminal.tmux('kill-pane', '-t', second.id);
  await expect.poll(() => go('Second').catch(String)).toContain('not open in a terminal');
});

it.runIf(process.platform === 'linux')(
  'raises the window around Codex, and does not guess between two',
  async () => {
    const desktop = await startDesktop();
    onTestFinished(desktop.stop);
    const { terminal, tileOf, call, world, agent } = await terminalWorld('codex', desktop.env);
    const { env } = agent;
    const codex = ['codex', '--no-daemon', '-m', 'scripted'];
    const active = () =>
      execFileSync('xdotool', ['getactivewindow', 'getwindowpid'], { env, stdio: 'pipe' }).toString().trim();
    const xterm = async (...command: string[]) => {
      const pid = String(world.own(spawn('xterm', ['-e', ...command], { env, stdio: 'ignore' })).pid);
      await expect.poll(active).toBe(pid);
      return pid;
    };
    const pane = terminal.open(...codex, 'First\nHOLD');
    const window = await xterm(...terminal.attachCommand);
    await xterm('cat');
    const id = await tileOf('First');
    expect(await call('goToTerminal', { id })).toEqual({ pane: true, window: true });
    await expect.poll(active).toBe(window);
    expect(terminal.shown()).toBe(pane.id);

    const other = terminal.open(...codex, 'Second');
    const second = { id: await tileOf('Second') };
    await expect.poll(() => call('goToTerminal', second).then(terminal.shown)).toBe(other.id);
    // Until its spinner has gone, Codex would write the title again.
    await expect.poll(() => terminal.tmux('display', '-pt', other.id, '#{pane_title}')).toBe('Second | shop');
    terminal.tmux('select-pane', '-t', other.id, '-T', 'shop');
    await expect(call('goToTerminal', second)).rejects.toThrow('several terminals');

    const cwd = join(world.project, 'web');
    mkdirSync(cwd);
    const bare = await xterm('env', '-C', cwd, ...codex, 'Third');
    await xterm('cat');
    expect(await call('goToTerminal', { id: await tileOf('Third') })).toEqual({ pane: false, window: true });
    await expect.poll(active).toBe(bare);
  },
);
