// What a Pickle of an agent other than Pi gets, with and without `pickle init`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { waitingForPermission } from '../../electron/checkpoints/hooks/permission-prompts.ts';
import { latestSnapshot } from '../../electron/checkpoints/snapshots.ts';
import { trustHooks } from '../support/agents/codex-hooks.ts';
import { installedAgent } from '../support/agents/install.ts';
import { realAgent } from '../support/agents/real-agent.ts';
import { hostIn, pickleOn } from '../support/host.ts';
import { textOf } from '../support/model.ts';
import { fails, hookWorld } from './hook-support.ts';

const AGENTS = ['claude-code', 'codex'] as const;

beforeAll(() => Promise.all(AGENTS.map(installedAgent)), 15 * 60_000);

describe.each(AGENTS)('a driven %s', (agent) => {
  it.each([false, true])('linked: %s', async (isLinked) => {
    const world = await hookWorld({ agent });
    if (isLinked) {
      const real = await realAgent(world, agent);
      world.link(agent, { mode: 'all' });
      if (agent === 'codex') await trustHooks(real);
    }
    await world.fire('claude-code', fails('make earlier'));
    const { call } = await hostIn(world);
    // After a switch, its first message has a preface.
    const pickle = pickleOn(call, (await call('create', { cwd: world.project, agent: 'pi' })).id);
    await pickle.say('Begin');
    await call('switchAgent', { id: pickle.id, agent });
    await pickle.say('Go on\nRUN sh -c "exit 3"');

    const request = world.model.requests.at(-1)!;
    const told = request.messages.map(textOf).join('\n');
    expect(told).toContain('<pickle-hud-note>');
    expect(told.match(/Pickle HUD: work/g)?.length ?? 0).toBe(Number(isLinked));
    expect(/mcp__pickle.hud/.test(JSON.stringify(request))).toBe(isLinked);
    await expect
      .poll(world.open)
      .toEqual([...(isLinked ? ['failed: sh -c "exit 3"'] : []), 'failed: make earlier']);
    expect(world.all()).toHaveLength(isLinked ? 2 : 1);
    if (!isLinked) return;
    const { nativeId } = await pickle.show();
    const snapshot = () => latestSnapshot(world.db, nativeId);
    await expect.poll(snapshot).toMatchObject({
      session: { title: 'Go on', status: 'completed' },
      messages: [{ role: 'user', text: 'Go on\nRUN sh -c "exit 3"' }, { role: 'assistant' }],
    });
  });
});

it('a driven Claude Code is asked once, and its hook does not wait', async () => {
  const world = await hookWorld({ agent: 'claude-code' });
  // The person's own hook shows what ours is told.
  const hooks = {
    PermissionRequest: [
      { hooks: [{ type: 'command', command: 'echo $CLAUDE_CODE_SESSION_ATTENDED > ~/attended' }] },
    ],
  };
  world.write('.claude/settings.json', JSON.stringify({ hooks }));
  world.link('claude-code');
  const { newPickle, card, call, banners } = await hostIn(world);
  const pickle = await newPickle();
  await pickle.say('Go\nRUN touch one');
  await expect.poll(() => readFileSync(join(world.home, 'attended'), 'utf8')).toBe('0\n');
  await expect.poll(() => waitingForPermission(world.db)).toHaveLength(1);
  expect([card(pickle.id).questions.length, banners.length]).toEqual([1, 1]);
  await call('answer', { id: pickle.id, questionId: card(pickle.id).questions[0].id, value: true });
  expect(await pickle.wait()).toMatchObject({ status: 'completed' });
});
