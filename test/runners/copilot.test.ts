import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { PICKLE_VARIABLE } from '../../electron/agents/runner.ts';
import { findMarked } from '../../native/os/processes.ts';
import { runnerContract } from '../pickles/contract/index.ts';
import { realAgent } from '../support/agents/real-agent.ts';
import { setUp } from '../support/host.ts';
import { acpTests, ALL_RUNNERS, setUpAsking, shortTest } from './acp-shared.ts';

/** A line for the scripted model: a background command that ends once that file is there. */
const start = (name: string) => {
  const command = `until [ -e ${name} ] || [ ! -d "$PWD" ]; do sleep 0.05; done`;
  return `TOOL bash ${JSON.stringify({ command, mode: 'async' })}`;
};

runnerContract('copilot');

test('Stop cancels two requests that wait together, and the Pickle goes on', async () => {
  const { pickle, card, call, id, has } = await setUpAsking('copilot');
  await pickle.send('go\nPARALLEL\nRUN touch x\nRUN touch y');
  await expect.poll(() => card(id).questions, { timeout: 60_000 }).toHaveLength(2);
  await call('stop', { id });
  await pickle.say('next');
  expect([await pickle.status(), has('x'), has('y')]).toEqual(['completed', false, false]);
});

test('a Retry that a turn has overtaken sends no prompt, which would cancel that turn', async () => {
  const { pickle, model, core, id, holdTurn } = await setUp({ agent: 'copilot' });
  await holdTurn();
  // The card's own guard has been passed by then, as when a background command's end begins the turn.
  await core().fleet.find(id).driver.supervisor.run!.perform({ name: 'retry' });
  model.release();
  await pickle.wait();
  await pickle.say('next');
  expect(model.prompts()).toEqual(['Long job\nHOLD', 'next']);
});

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
      expect.stringContaining('trust the folder for future sessions'),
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

  test('the model hears once of the end of each of several background commands, and never after Stop', async () => {
    const { pickle, world, model, id, call, core, holdTurn } = await setUp({ agent: 'copilot' });
    const told = () => model.prompts().filter((text) => text.includes('in the background has ended'));
    const settled = async () => {
      const { run } = core().fleet.find(id).driver.supervisor;
      await expect.poll(() => run!.worksInBackground!()).toBe(false);
      await expect.poll(pickle.status).not.toBe('running');
    };
    const typed = ['Test', start('one'), start('two'), start('three')].join('\n');
    await pickle.say(typed);
    world.write('shop/one', '');
    await expect.poll(told).toHaveLength(1);
    await expect.poll(() => pickle.texts('assistant')).toHaveLength(2);
    await pickle.wait();
    for (const name of ['two', 'three']) world.write(`shop/${name}`, '');
    await settled();
    expect([told().length, await pickle.status()]).toEqual([2, 'completed']);
    expect(await pickle.texts('user')).toEqual([typed]);

    // Stop ends the first two, and Copilot itself tells of the last.
    await pickle.say(['Again', start('four'), start('five')].join('\n'));
    await holdTurn();
    await call('stop', { id });
    await settled();
    await pickle.say(`Last\n${start('six')}`, '/usage');
    world.write('shop/six', '');
    await settled();
    expect(model.prompts().at(-1)).toContain('has completed');
    expect(told()).toHaveLength(2);
  });

  test.for(['goes on', 'is stopped'])(
    'a compaction that is overtaken by our word of a command’s end waits for that turn, which %s',
    async (how) => {
      const { pickle, world, model, id, call, core } = await setUp({ agent: 'copilot' });
      await pickle.say(['Test', start('one'), start('two')].join('\n'));
      const [told, answer] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
      model.beforeAnswer = () => (told.resolve(), answer.promise);
      // As a slow read of the file would.
      void core()
        .fleet.find(id)
        .driver.inOrder(() => told.promise);
      world.write('shop/one', '');
      await call('compact', { id });
      if (how === 'is stopped') await call('stop', { id });
      answer.resolve();
      const { status } = await pickle.wait();
      const { compactions } = await pickle.show();
      expect([status, compactions.length, (await pickle.texts('assistant')).length]).toEqual(
        how === 'goes on' ? ['completed', 1, 2] : ['stopped', 0, 1],
      );
    },
  );

  test.for([
    ['alone', ''],
    ['with a command in the background', start('never')],
  ])('Stop ends a compaction at once, %s', async ([, line]) => {
    const { pickle, model, id, call } = await setUp({ agent: 'copilot' });
    await pickle.say(`Test\n${line}`);
    model.compaction = 'hold';
    await call('compact', { id });
    await expect.poll(model.held).toBe(1);
    const stopped = call('stop', { id });
    await expect.poll(pickle.status, { timeout: 4000 }).toBe('stopped');
    await stopped;
    await expect.poll(() => findMarked(`${PICKLE_VARIABLE}=${id}`)).toEqual([]);
    await pickle.say('next');
    expect(await pickle.show()).toMatchObject({ status: 'completed', compactions: [] });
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
