import { existsSync, readFileSync, renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runnerContract } from '../pickles/contract/index.ts';
import { jsonl } from '../support/agent-home.ts';
import { realAgent } from '../support/agents/real-agent.ts';
import { pickleOn, setUp } from '../support/host.ts';
import { PNG } from '../support/world.ts';
import { acpTests, ALL_RUNNERS, setUpAsking, setUpWith, shortTest } from './acp-shared.ts';

shortTest('gemini', {
  async steps({ call, card, id }) {
    // Gemini leaves the model in the person's settings off its list.
    for (const modelId of ['gemini-2.5-pro', 'gemini-2.5-flash'])
      await call('setModel', { id, provider: 'gemini', modelId });
    expect(card(id).model).toMatchObject({ id: 'gemini-2.5-flash' });
  },
});

test('a Pickle that comes back to it has the model that was chosen there', async () => {
  const { pickle, world, call, card, id } = await setUp({ agent: 'gemini' });
  await call('setModel', { id, provider: 'gemini', modelId: 'gemini-2.5-pro' });
  await pickle.say('one');
  for (const agent of ['pi', 'gemini']) {
    await world.json('switch', id, agent);
    await pickle.say(`Go on, ${agent}`);
  }
  expect(card(id).model).toMatchObject({ id: 'gemini-2.5-pro' });
});

test('a turn that it gives up is failed, with the cause', async () => {
  const { pickle, world, restart } = await setUp({ agent: 'gemini' });
  const settings = JSON.parse(readFileSync(`${world.home}/.gemini/settings.json`, 'utf8'));
  settings.model = { ...settings.model, maxSessionTurns: 1 };
  world.write('.gemini/settings.json', JSON.stringify(settings));
  await restart();
  await pickle.say('one\nRUN true');
  expect(await pickle.status()).toBe('failed');
  expect(await pickle.texts('error')).toEqual([expect.stringContaining('too many steps')]);
});

test('a session that was killed in the middle of a command takes a message, also after a restart', async () => {
  const { call, world, model, core, restart } = await setUp({ agent: 'gemini' });
  const [id, timestamp] = [
    '7868db60-2b09-485b-9cf7-f58d04681c3c',
    new Date(Date.now() - 3_600_000).toISOString(),
  ];
  const toolCalls = [{ id: 'c1', name: 'run_shell_command', args: { command: 'make' }, status: 'scheduled' }];
  world.write('.gemini/projects.json', JSON.stringify({ projects: { [world.project]: 'shop' } }));
  world.write('.gemini/tmp/shop/.project_root', world.project);
  world.write(
    '.gemini/tmp/shop/chats/session-2026-01-01T00-00-7868db60.jsonl',
    jsonl([
      { sessionId: id, projectHash: 'shop', startTime: timestamp, lastUpdated: timestamp, kind: 'main' },
      { id: 'm1', timestamp, type: 'user', content: [{ text: 'old' }] },
      { id: 'm2', timestamp, type: 'gemini', content: 'On it', toolCalls },
    ]),
  );
  const pickle = pickleOn(call, (await call('relocate', { id, cwd: world.project })).id);
  core().fleet.find(pickle.id).drive();
  // Gemini writes to the file as it opens it.
  await call('warm', { id });
  await restart();
  await core().fleet.find(pickle.id).refresh();
  expect(await pickle.show()).toMatchObject({ status: 'interrupted', elsewhere: false });
  await pickle.send('new');
  expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
  expect(await pickle.texts('user')).toEqual(['old', 'new']);
  expect(model.prompts().join()).toContain('old');
});

describe.runIf(ALL_RUNNERS)('at length', () => {
  runnerContract('gemini');
  acpTests('gemini', { model: 'gemini-2.5-pro', command: 'about', says: /0\.72\.0/ });

  test('its session cannot be copied, so it goes on from a brief in a folder that has moved', async () => {
    const { pickle, call, id, world, model } = await setUp({ agent: 'gemini' });
    await pickle.say('Add the tax');
    const cwd = `${world.home}/moved`;
    renameSync(world.project, cwd);
    world.write('.gemini/trustedFolders.json', JSON.stringify({ [cwd]: 'TRUST_FOLDER' }));
    await call('relocate', { id, cwd });
    await pickle.say('two\nRUN touch here');
    expect(model.prompts().at(-1)).toContain('Add the tax');
    expect(await pickle.texts('user')).toEqual(['Add the tax', 'two\nRUN touch here']);
    expect(existsSync(`${cwd}/here`)).toBe(true);
  });

  test('a prompt that it takes back is queued again, whole, even when its session cannot be loaded', async () => {
    const { pickle, model, call, id, restart } = await setUp({ agent: 'gemini' });
    const images = [await call('addImage', { mimeType: 'image/png', data: PNG })];
    await call('send', { id, text: 'look\nFAIL-ONCE', images });
    expect(await pickle.wait()).toMatchObject({ status: 'failed', queued: 1, queuePaused: true });
    await restart();
    await call('retry', { id });
    expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
    expect(await pickle.texts('user')).toEqual(['look\nFAIL-ONCE']);
    expect(JSON.stringify(model.requests.at(-1)!.messages)).toContain(PNG);
  });

  test('a turn from a terminal is loaded before our next message', async () => {
    const { pickle, world, model } = await setUp({ agent: 'gemini' });
    await pickle.say('one');
    await (await realAgent(world, 'gemini')).run('--resume', (await pickle.show()).nativeId, '-p', 'two');
    await pickle.say('three');
    expect(model.prompts()).toEqual(['one', 'two', 'three']);
    expect(await pickle.texts('user')).toEqual(['one', 'two', 'three']);
  });

  test('a folder’s hooks run only once the person has trusted it', async () => {
    const { pickle, world, restart } = await setUp({ agent: 'gemini' });
    const hooks = { BeforeAgent: [{ hooks: [{ type: 'command', command: `touch ${world.home}/hooked` }] }] };
    world.write('shop/.gemini/settings.json', JSON.stringify({ hooks }));
    world.write('.gemini/trustedFolders.json', '{}');
    await pickle.say('one');
    expect([await pickle.status(), existsSync(`${world.home}/hooked`)]).toEqual(['completed', false]);
    world.write('.gemini/trustedFolders.json', JSON.stringify({ [world.project]: 'TRUST_FOLDER' }));
    await restart();
    await pickle.say('two');
    expect(existsSync(`${world.home}/hooked`)).toBe(true);
  });

  test('the mode follows an answer that changes it, and never the model’s words', async () => {
    const { pickle, model, card, id, asked, answer } = await setUpAsking('gemini');
    // The scripted model sends a reply in two halves.
    model.replies.set('one', '[MODE_UPDATE] yolo'.repeat(2));
    await pickle.say('one');
    expect(card(id).mode).toBe('default');
    await pickle.send('two\nWRITE tax.js rate');
    await answer({ value: (await asked()).options![0] });
    await pickle.wait();
    expect(card(id).mode).toBe('autoEdit');
  });

  test('a plan is shown whole when it is put for approval', async () => {
    const { pickle, world, model, call, card, id, asked, answer } = await setUpAsking('gemini');
    await call('setMode', { id, mode: 'plan' });
    await pickle.say('one');
    const [plans] = /\/\.gemini\S+\/plans/.exec(JSON.stringify(model.requests.at(-1)))!;
    const exit = 'TOOL exit_plan_mode {"plan_filename":"tax.md"}';
    await pickle.send(`two\nWRITE ${world.home}${plans}/tax.md # Round it\n${exit}`);
    expect(await asked()).toMatchObject({ kind: 'plan', message: '# Round it\n' });
    await answer({ value: true });
    expect([(await pickle.wait()).status, card(id).mode]).toEqual(['completed', 'default']);
  });

  test('without a login, the card says how to get one', async () => {
    const { pickle, card, id } = await setUpWith('gemini', { GEMINI_API_KEY: undefined });
    await pickle.say('hello');
    expect([card(id).problem?.kind, await pickle.queued()]).toEqual(['login', ['hello']]);
  });
});
