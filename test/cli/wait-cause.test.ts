import { expect, test } from 'vitest';
import { setUp } from '../support/host.ts';

test('“pickle wait” gives the cause of a failure, and none once a turn has completed', async () => {
  const { pickle, world, id } = await setUp();
  await pickle.say('broken\nFAIL');
  const { code, stdout, stderr } = await world.cli('wait', id, '--json');
  const cause = '400: The model choked';
  expect([code, JSON.parse(stdout).cause, stderr]).toEqual([0, cause, `pickle: ${cause}\n`]);

  await pickle.say('again');
  expect(await world.json('wait', id)).toMatchObject({ status: 'completed', cause: null });
});

test('“pickle wait” says so when the message could not be delivered', async () => {
  const { pickle, world, id } = await setUp({ loggedIn: false });
  await pickle.send('hello');
  expect((await world.cli('wait', id)).stderr).toMatch(/^pickle: .*log in/i);
});
