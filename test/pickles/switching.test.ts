import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addAgent } from '../support/agents/real-agent.ts';
import { hostIn, pickleOn } from '../support/host.ts';
import { createWorld, promptsIn } from '../support/world.ts';
import { gitIn } from '../workspaces/work-tree.ts';

async function withTwoAgents() {
  const world = await createWorld();
  await addAgent(world, 'claude-code');
  const host = await hostIn(world);
  const pickle = await host.newPickle();
  const lastRequest = () => JSON.stringify(world.model.requests.at(-1));
  return { ...host, world, pickle, id: pickle.id, lastRequest };
}

test('a Pickle goes on in another agent and back, as one conversation, and each hears what it missed once', async () => {
  const { world, pickle, id, call, restart, lastRequest } = await withTwoAgents();
  await pickle.say('Use marmalade. DB_PASSWORD=hunter2-Kx93bd7w');
  await call('remember', { id, text: 'Prices are in cents' });
  await call('saveDraft', { id, text: 'half typed', images: [], seenInserts: 0 });
  const first = await pickle.show();
  expect(await world.json('switch', id, 'claude-code')).toMatchObject({
    id,
    agent: 'claude-code',
    title: first.title,
  });

  await pickle.say('Now porridge');
  expect(lastRequest()).toMatch(/marmalade[^]*Now porridge/);
  expect(lastRequest()).toContain('Prices are in cents');
  expect(lastRequest()).not.toContain('hunter2');
  await pickle.say('And toast');
  expect(world.model.prompts().at(-1)).toBe('And toast');

  await world.json('switch', id, 'pi');
  await restart();
  await pickle.say('Back again');
  const missed = world.model.prompts().at(-1)!;
  expect([missed.includes('porridge'), missed.includes('marmalade')]).toEqual([true, false]);

  const typed = [first.messages[0].text, 'Now porridge', 'And toast', 'Back again'];
  expect(await pickle.texts('user')).toEqual(typed);
  expect(await pickle.texts('system')).toEqual(['Continued with Claude Code', 'Continued with Pi']);
  expect(await pickle.show()).toMatchObject({
    nativeId: first.nativeId,
    draft: 'half typed',
    segments: [{ agent: 'pi' }, { agent: 'claude-code' }, { agent: 'pi' }],
    usage: { output: 80 },
  });
  expect(await world.json('list')).toMatchObject([{ id }]);
  expect(await world.json('search', 'porridge')).toMatchObject([{ id }]);
  expect((await world.json('handoff', id, '--stdout')).text).toMatch(
    /marmalade[^]*porridge|porridge[^]*marmalade/,
  );
});

test('a rewind reaches into an earlier segment, files included', async () => {
  const { world, pickle, id, call } = await withTwoAgents();
  gitIn(world.project, world.home)('init', '-q');
  await pickle.say('one', 'two\nWRITE tax.js two');
  await call('switchAgent', { id, agent: 'claude-code' });
  await pickle.say('three');
  const { points } = await call('history', { id });
  expect(await call('rewind', { id, messageId: points[1].id, files: true })).toMatchObject({
    agent: 'pi',
    earlier: [],
    files: { changes: [{ path: 'tax.js', kind: 'removed' }] },
  });
  await pickle.say('instead');
  expect(world.model.prompts()).toEqual(['one', 'instead']);
});

test('after a move, an earlier agent works in the new folder, whether a rewind or a switch leads back to it', async () => {
  const { world, pickle, id, call } = await withTwoAgents();
  async function worksAfterMove(name: string, goBack: () => Promise<unknown>) {
    const cwd = `${world.home}/${name}`;
    mkdirSync(cwd);
    await call('switchAgent', { id, agent: 'claude-code' });
    await call('relocate', { id, cwd });
    await goBack();
    await pickle.say('RUN touch here');
    return existsSync(`${cwd}/here`);
  }
  await call('setModel', { id, provider: 'local', modelId: 'small' });
  await pickle.say('one', 'two');
  expect([
    await worksAfterMove('second', () => pickle.rewindTo('two')),
    await worksAfterMove('third', () => call('switchAgent', { id, agent: 'pi' })),
  ]).toEqual([true, true]);
  expect(await pickle.texts('user')).toEqual(['one', 'RUN touch here', 'RUN touch here']);
  expect(world.model.requests.at(-1)?.model).toBe('small');
  // For its cost: the session before the rewind's copy, that copy, and the one after the switch.
  expect(new Set(await call('sessionIds', { id })).size).toBe(3);
});

test('at a limit the next agent carries on at once, and the queue follows', async () => {
  const { pickle, id, call, world } = await withTwoAgents();
  await pickle.send('costly\nLIMIT');
  await pickle.send('behind it', 'followUp');
  expect(await pickle.wait()).toMatchObject({ status: 'limited', queuePaused: true });
  await call('switchAgent', { id, agent: 'claude-code', carryOn: true });
  expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
  expect(world.model.prompts()).toEqual([expect.stringMatching(/costly[^]*Carry on/), 'behind it']);
  expect(await pickle.texts('user')).toEqual(['costly\nLIMIT', 'behind it']);
});

test('carrying on goes by the last turn that there was, though an agent that had none came after it', async () => {
  const { pickle, id, call, world } = await withTwoAgents();
  async function carryOnAfter(prompt: string) {
    await pickle.say(prompt);
    await call('switchAgent', { id, agent: 'claude-code' });
    await call('switchAgent', { id, agent: 'pi', carryOn: true });
    await pickle.wait();
    return world.model.prompts().at(-1);
  }
  expect(await carryOnAfter('done')).toBe('done');
  expect(await carryOnAfter('costly\nLIMIT')).toContain('Carry on');
});

test('a switch that cannot be made changes nothing, and one that was never used leaves no segment', async () => {
  const { pickle, id, call, world } = await withTwoAgents();
  await pickle.send('one\nHOLD');
  await expect.poll(world.model.held).toBe(1);
  await expect(call('switchAgent', { id, agent: 'claude-code' })).rejects.toThrow('still running');
  world.model.release();
  await pickle.wait();
  await expect(call('switchAgent', { id, agent: 'aider' })).rejects.toThrow('can only be watched');
  for (const agent of ['claude-code', 'pi'] as const) await call('switchAgent', { id, agent });
  await pickle.say('two');
  expect([(await pickle.show()).segments.length, world.model.prompts()]).toEqual([1, ['one\nHOLD', 'two']]);
});

test('a model is chosen by name, and an unknown one keeps the message until another is chosen', async () => {
  const { world, card } = await withTwoAgents();
  const { id } = await world.json('new', 'hello', '--cwd', world.project, '--model', 'nonsense');
  expect(await world.json('wait', id)).toMatchObject({ status: 'failed', queued: 1 });
  expect(card(id).problem?.phrase.values).toMatchObject({ model: 'nonsense' });
  await world.json('switch', id, 'pi', '--model', 'local/small', '--carry-on');
  expect(await world.json('wait', id)).toMatchObject({ status: 'completed', queued: 0 });
  expect(world.model.requests.map(({ model }) => model)).toEqual(['small']);
});

test('a duplicate shares no session with its original, whichever way either goes', async () => {
  const { pickle, id, call, world } = await withTwoAgents();
  await pickle.say('one', 'two');
  const piFile = await pickle.file();
  await call('switchAgent', { id, agent: 'claude-code' });
  await pickle.say('three');
  const [back, rewound] = [
    pickleOn(call, (await call('duplicate', { id })).id),
    pickleOn(call, (await call('duplicate', { id })).id),
  ];

  await call('switchAgent', { id, agent: 'pi' });
  await pickle.say('original');
  await call('switchAgent', { id: back.id, agent: 'pi' });
  await back.say('copy');
  expect(world.model.prompts()).toEqual([expect.stringMatching(/two[^]*copy$/)]);
  const { points } = await call('history', { id: rewound.id });
  await call('rewind', { id: rewound.id, messageId: points[1].id });
  await rewound.say('instead');
  expect(await rewound.texts('user')).toEqual(['one', 'instead']);
  expect(promptsIn(piFile)).toEqual(['one', 'two', expect.stringMatching(/original$/)]);

  await call('archive', { id });
  await call('delete', { id });
  await call('sync', { id: back.id });
  expect(await back.texts('user')).toEqual(['one', 'two', 'three', 'copy']);
});

test('a slash command does not use up the brief', async () => {
  const { pickle, id, call, world } = await withTwoAgents();
  world.write('.claude/commands/tidy.md', 'Tidy up');
  await pickle.say('Use marmalade');
  await call('switchAgent', { id, agent: 'claude-code' });
  await pickle.say('/tidy', 'Now porridge');
  expect(world.model.prompts().at(-1)).toMatch(/marmalade[^]*Now porridge/);
});

test('coming back to an agent that was at a limit shows each message once', async () => {
  const { pickle, id, call } = await withTwoAgents();
  await call('switchAgent', { id, agent: 'claude-code' });
  await pickle.say('costly\nLIMIT');
  await call('switchAgent', { id, agent: 'pi' });
  await pickle.say('dear too\nLIMIT');
  await call('switchAgent', { id, agent: 'claude-code', carryOn: true });
  await pickle.wait();
  await pickle.say('last');
  expect(await pickle.texts('user')).toEqual(['costly\nLIMIT', 'dear too\nLIMIT', 'last']);
});

test('turns that a rewind dropped stay dropped, also in a session that the Pickle was in twice', async () => {
  const { pickle, id, call, lastRequest } = await withTwoAgents();
  await pickle.say('one');
  await call('switchAgent', { id, agent: 'claude-code' });
  await pickle.say('two', 'three');
  await call('switchAgent', { id, agent: 'pi' });
  await pickle.say('marmalade');
  const { points } = await call('history', { id });
  await call('rewind', { id, messageId: points[2].id });
  expect(await pickle.texts('user')).toEqual(['one', 'two']);
  await call('switchAgent', { id, agent: 'pi' });
  await pickle.say('four');
  expect(lastRequest()).not.toContain('marmalade');
});

test('a rewind that an earlier agent refuses leaves the mode as it was', async () => {
  const { pickle, id, call, card } = await withTwoAgents();
  await pickle.say('one', 'two');
  const piFile = await pickle.file();
  await call('switchAgent', { id, agent: 'claude-code' });
  await pickle.say('three');
  await call('setMode', { id, mode: 'plan' });
  const { points } = await call('history', { id });
  rmSync(piFile);
  await expect(call('rewind', { id, messageId: points[1].id })).rejects.toThrow();
  expect([(await pickle.show()).agent, card(id).mode]).toEqual(['claude-code', 'plan']);
});

test('a rewind across a switch keeps the later agent’s session in the archive, and deleting takes it along', async () => {
  const { call, pickle, id, core } = await withTwoAgents();
  await pickle.say('one', 'two');
  await call('switchAgent', { id, agent: 'claude-code' });
  await call('setMode', { id, mode: 'plan' });
  await pickle.say('three');
  await pickle.rewindTo('two');
  const [kept, ...more] = core()
    .fleet.all()
    .filter((other) => other.summary().copyOf === id);
  expect([kept?.summary(), more]).toMatchObject([{ archived: true, agent: 'claude-code' }, []]);
  expect(kept.record).toMatchObject({ mode: 'plan', model: { provider: 'anthropic' } });
  expect(await pickleOn(call, kept.id).texts('user')).toEqual(['three']);
  const file = await pickleOn(call, kept.id).file();
  await call('archive', { id });
  await call('delete', { id });
  expect(existsSync(file)).toBe(false);
});
