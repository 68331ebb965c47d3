import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runnerContract } from '../pickles/contract/index.ts';
import { realAgent } from '../support/agents/real-agent.ts';
import { setUp } from '../support/host.ts';
import { acpTests, ALL_RUNNERS, setUpAsking, shortTest } from './acp-shared.ts';

runnerContract('copilot');

describe.runIf(ALL_RUNNERS)('at length', () => {
  shortTest('copilot');
  acpTests('copilot', { model: 'small', command: 'usage', says: /^Session Usage/ });

  test('a folder’s hooks run only once the person has trusted it', async () => {
    const { pickle, world, call, id } = await setUp({ agent: 'copilot' });
    const hooks = { userPromptSubmitted: [{ type: 'command', bash: `touch ${world.home}/hooked` }] };
    world.write('shop/.github/hooks/own.json', JSON.stringify({ version: 1, hooks }));
    world.write('.copilot/config.json', '{}');
    await pickle.say('hello');
    expect(await pickle.texts('error')).toEqual([
      expect.stringContaining('you have not trusted this folder'),
    ]);
    expect([await pickle.queued(), existsSync(`${world.home}/hooked`)]).toEqual([['hello'], false]);

    world.write(
      '.copilot/config.json',
      `// Managed.\n${JSON.stringify({ trustedFolders: [world.project] })}`,
    );
    await call('retry', { id });
    expect(await pickle.wait()).toMatchObject({ status: 'completed' });
    expect(existsSync(`${world.home}/hooked`)).toBe(true);
  });

  test('the card says so when it has stopped asking', async () => {
    const { pickle, card, id } = await setUpAsking('copilot');
    await pickle.say('hello');
    expect(card(id).extensionLines).toEqual([]);
    await pickle.say('/allow-all on');
    await expect.poll(() => card(id).extensionLines).toEqual(['Allow All']);
  });

  test('a message waits while another Copilot has the session open, and then follows its turn', async () => {
    const { pickle, world, model, call, id } = await setUp({ agent: 'copilot' });
    await pickle.say('one');
    const { nativeId } = await pickle.show();
    const other = (await realAgent(world, 'copilot')).start(`--resume=${nativeId}`, '-p', 'two\nHOLD');
    await expect.poll(model.held).toBe(1);
    await pickle.send('three');
    await expect.poll(async () => (await call('summary', { id })).elsewhere).toBe(true);
    expect(await pickle.queued()).toEqual(['three']);
    model.release();
    await once(other, 'exit');
    await pickle.wait();
    expect(model.prompts()).toEqual(['one', 'two\nHOLD', 'three']);
  });
});
