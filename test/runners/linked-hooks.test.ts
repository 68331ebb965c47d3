// What `pickle init` installs for Copilot CLI, OpenCode and Kilo, inside the real programs.
import { describe, expect, test } from 'vitest';
import { openCommands } from '../../electron/checkpoints/commands/queries.ts';
import { latestSnapshot } from '../../electron/checkpoints/snapshots.ts';
import { fails, hookWorld } from '../checkpoints/hook-support.ts';
import { realAgent } from '../support/agents/real-agent.ts';
import { hostIn } from '../support/host.ts';
import { ALL_RUNNERS, setUpAsking } from './acp-shared.ts';

const ONE_TURN = { copilot: ['--allow-all-tools', '-p'], opencode: ['run'], kilo: ['run', '--auto'] };

describe.runIf(ALL_RUNNERS).each(['copilot', 'opencode', 'kilo'] as const)('%s', (name) => {
  test.for(['in a terminal', 'in a Pickle', 'linked for one project'])(
    'gets the note and the task tools, and leaves its commands and a snapshot, %s',
    async (how) => {
      const world = await hookWorld({ agent: name });
      const agent = await realAgent(world, name);
      const project = how === 'linked for one project' ? world.project : null;
      world.link(name, { mode: 'all', project });
      await world.fire('claude-code', fails('make earlier'));
      world.model.scripts.set('go', ['RUN sh -c "exit 3"', 'RUN echo fine']);
      if (how === 'in a Pickle') await (await (await hostIn(world)).newPickle()).say('go');
      else await agent.run(...ONE_TURN[name], 'go');

      const request = JSON.stringify(world.model.requests.at(-1));
      expect(request.match(/Pickle HUD: work/g)).toHaveLength(1);
      // Copilot has no server for one project.
      expect(/pickle-hud[-_]enqueue_batch/.test(request)).toBe(name !== 'copilot' || !project);
      expect(world.all().slice(1)).toMatchObject([
        { agent: name, status: 'failed', exitCode: 3 },
        { agent: name, status: 'succeeded', exitCode: 0 },
      ]);
      const sessionOf = world.db.prepare('SELECT nativeId FROM commands WHERE agent = ?').pluck();
      const snapshot = () => latestSnapshot(world.db, sessionOf.get(name));
      await expect.poll(() => snapshot()?.messages.at(-1)?.text).toBe('Done: go');
    },
  );

  test('leaves no record of a command that it was refused', async () => {
    const { call, pickle, asked, answer, core } = await setUpAsking(name);
    const open = () => openCommands(core().store.db, null);
    await call('changeAgentLink', { agent: name, project: null });
    await pickle.send('work\nRUN make deploy');
    await asked();
    expect(open()).toMatchObject([{ status: 'running' }]);
    await answer({ value: false });
    await expect.poll(open).toEqual([]);
  });
});
