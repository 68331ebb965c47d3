import { expect, test } from 'vitest';
import { setUp } from '../support/host.ts';

test('a message is answered, and its tools and usage are reported', async () => {
  const { pickle, world } = await setUp();
  expect(await pickle.show()).toMatchObject({ status: 'idle', file: null, title: 'shop' });
  const prompt = 'Add “café” 価格 \u2028 helper\nWRITE tax.js one\nRUN grep two tax.js\nEDIT tax.js one two';
  await pickle.say(prompt);

  const shown = await pickle.show();
  expect(shown).toMatchObject({
    status: 'completed',
    filesChanged: [`${world.project}/tax.js`],
    queue: [],
    actionCount: 3,
  });
  expect(shown.actions.map(({ kind, outcome }) => `${kind} ${outcome}`)).toEqual([
    'edit ok',
    'command failed',
    'edit ok',
  ]);
  expect(shown.messages.map(({ text }) => text)).toEqual([prompt, 'Done: Add “café” 価格 \u2028 helper']);
  expect(shown.usage.output).toBe(80);
});

test('the same text twice is two messages, and a skill or template shows as typed', async () => {
  const { pickle, world, model } = await setUp();
  world.write(
    '.pi/agent/skills/tidy/SKILL.md',
    '---\nname: tidy\ndescription: Tidy up\n---\nSweep the floor.',
  );
  world.write('.pi/agent/prompts/review.md', 'Review $1 carefully');
  const typed = ['same', 'same', '/skill:tidy the shop', '/review tax.js'];
  for (const text of typed) await pickle.send(text, 'followUp');
  await pickle.wait();
  expect(await pickle.texts('user')).toEqual(typed);
  expect(model.prompts().slice(2)).toEqual([
    expect.stringContaining('Sweep the floor.'),
    'Review tax.js carefully',
  ]);
  expect(JSON.stringify(model.requests)).not.toContain('pickleHud');
});

test('shell commands run before any prompt, and !! stays out of the context', async () => {
  const { pickle, model, world, banners } = await setUp();
  world.env.ELECTRON_RUN_AS_NODE = '1';
  await pickle.say(
    '!echo "seen-$((6 * 7))-${ELECTRON_RUN_AS_NODE:-unset}"',
    '!!echo hidden-$((6 * 7)); exit 3',
  );
  expect(await pickle.show()).toMatchObject({
    status: 'idle',
    queue: [],
    actions: [{ outcome: 'ok' }, { outcome: 'failed' }],
  });
  expect(banners).toEqual([]);
  await pickle.say('go');
  expect(model.prompts().join()).toContain('seen-42-unset');
  expect(model.prompts().join()).not.toContain('hidden');
});

test('an empty or oversized message is refused', async () => {
  const { pickle } = await setUp();
  await expect(pickle.send(' \n')).rejects.toThrow('The message is empty.');
  await expect(pickle.send('x'.repeat(1_000_001))).rejects.toThrow('at most 1,000,000 characters');
  expect(await pickle.queued()).toEqual([]);
});

test('pulling back never joins prose to a shell command', async () => {
  const { pickle, holdTurn, call, id } = await setUp();
  await holdTurn();
  await pickle.send('!echo hi');
  await pickle.send('touch up the README', 'followUp');
  await expect(call('pullBackQueue', { id })).rejects.toThrow(
    'A queued shell command would run the text that follows it',
  );
  expect(await pickle.queued()).toHaveLength(2);
});
