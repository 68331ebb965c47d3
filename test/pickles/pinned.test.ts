import { expect, test } from 'vitest';
import { pickleOn, setUp } from '../support/host.ts';

test('a fact pinned mid-turn reaches the model after an automatic compaction, in a copy and after a move', async () => {
  const { pickle, call, id, model, world, card } = await setUp();
  const told = () => JSON.stringify(model.requests.at(-1)).includes('Prices are in cents');
  await pickle.say('first', 'second');
  await pickle.send('third\nHOLD');
  await expect.poll(model.held).toBe(1);
  await call('remember', { id, text: 'Prices are in cents' });
  expect([told(), card(id).pinned.facts]).toEqual([false, ['Prices are in cents']]);
  model.release();
  await pickle.say('fourth\nOVERFLOW-ONCE');
  expect([(await pickle.show()).compactions.length, told()]).toEqual([1, true]);

  await pickleOn(call, (await call('duplicate', { id })).id).say('in the copy');
  expect(told()).toBe(true);
  await call('relocate', { id, cwd: world.home });
  await pickle.say('moved');
  expect(told()).toBe(true);
  await call('unremember', { id, text: 'Prices are in cents' });
  await pickle.say('unpinned');
  expect(told()).toBe(false);
});

test('a compaction lists exactly the prompts that the model no longer gets', async () => {
  const { pickle, call, id, model, core } = await setUp({
    piSettings: { compaction: { keepRecentTokens: 13 } },
  });
  const typed = ['first', 'second', 'third', 'the fourth, which is kept'];
  await pickle.say(...typed, '/compact', 'after');
  const row = core()
    .fleet.find(id)
    .rows()
    .find(({ kind }) => kind === 'compaction')!;
  const lost = (await call('compactedPrompts', { id, rowId: row.id })).map(({ text }) => text);
  expect(lost).toEqual(typed.filter((text) => !model.prompts().includes(text)).reverse());
  expect([lost.includes('first'), lost.includes(typed[3])]).toEqual([true, false]);
});
