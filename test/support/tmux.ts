// A tmux server of the test's own, on a socket in its scratch home.
import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { isAlive } from '../../native/os/processes.ts';
import { commandLine } from '../../native/os/shell-words.ts';
import type { World } from './world.ts';

export function tmuxIn(world: World, env: Record<string, string> = world.env) {
  const words = ['tmux', '-u', '-f', '/dev/null', '-S', join(world.home, 'my tmux')];
  const tmux = (...args: string[]) =>
    execFileSync('tmux', [...words.slice(1), ...args], { env, encoding: 'utf8' }).trim();
  tmux('new-session', '-d', '-s', 'home', 'cat');
  world.onCleanup(async () => {
    const pids = tmux('list-panes', '-a', '-F', '#{pane_pid}').split('\n').map(Number);
    tmux('kill-server');
    await expect.poll(() => pids.filter(isAlive), { timeout: 20_000 }).toEqual([]);
  });

  return {
    tmux,
    attachCommand: [...words, 'attach', '-t', 'home'],
    /** The pane that each attached terminal shows. */
    shown: () => tmux('list-clients', '-F', '#{pane_id}'),
    /** From a terminal with no window. */
    async attach() {
      const line = commandLine(this.attachCommand);
      const args =
        process.platform === 'linux' ? ['-qc', line, '/dev/null'] : ['-q', '/dev/null', 'sh', '-c', line];
      world.own(spawn('script', args, { env, stdio: ['pipe', 'ignore', 'ignore'] }));
      await expect.poll(this.shown).not.toBe('');
    },
    /** Runs a program in the project, in a session of its own. */
    open(...command: string[]) {
      const size = ['-x', '160', '-y', '50'];
      const id = tmux(
        'new-session',
        '-dP',
        '-F',
        '#{pane_id}',
        ...size,
        '-c',
        world.project,
        'env',
        ...command,
      );
      const screen = () => tmux('capture-pane', '-p', '-t', id);
      const press = (...keys: string[]) => tmux('send-keys', '-t', id, ...keys);
      const shows = (text: string) => expect.poll(screen, { timeout: 60_000 }).toContain(text);
      return { id, screen, press, shows };
    },
  };
}
