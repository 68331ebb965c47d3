// A real agent as a person runs it: interactive, in a tmux pane, beside a host that watches it.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { hostIn } from '../host.ts';
import { tmuxIn } from '../tmux.ts';
import { createWorld } from '../world.ts';
import { realAgent } from './real-agent.ts';

export async function terminalWorld(name: 'claude-code' | 'codex', more: Record<string, string> = {}) {
  const world = await createWorld();
  Object.assign(world.env, more);
  // An agent keeps what is always allowed at the nearest repository's root, which must not be above the scratch home.
  execFileSync('git', ['init', '-q', world.project], { env: world.env });
  const agent = await realAgent(world, name);
  if (name === 'claude-code') {
    world.write('.claude/settings.json', '{}');
    const state = JSON.parse(readFileSync(join(world.home, '.claude.json'), 'utf8'));
    world.write(
      '.claude.json',
      JSON.stringify({ ...state, customApiKeyResponses: { approved: ['test-key'] } }),
    );
  }
  const host = await hostIn(world);
  const tiles = () =>
    host
      .core()
      .fleet.all()
      .map((pickle) => pickle.summary());
  const tileOf = async (title: string) => {
    const find = () => tiles().find((tile) => tile.title.startsWith(title));
    await expect.poll(find).toBeDefined();
    return find()!.id;
  };
  return { ...host, world, agent, tiles, tileOf, terminal: tmuxIn(world, agent.env) };
}
