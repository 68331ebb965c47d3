import { expect, test } from 'vitest';
import { setUp } from '../support/host.ts';

test('“pickle wait” gives the cause of a failure, none once a turn has completed, and all that a question asks', async () => {
  const { pickle, world, id } = await setUp();
  world.installExtension();
  await pickle.say('broken\nFAIL');
  const { code, stdout, stderr } = await world.cli('wait', id, '--json');
  const cause = '400: The model choked';
  expect([code, JSON.parse(stdout).cause, stderr]).toEqual([0, cause, `pickle: ${cause}\n`]);

  await pickle.say('again');
  expect(await world.json('wait', id)).toMatchObject({ status: 'completed', cause: null });
  expect((await world.cli('answer', id, 'yes')).stderr).toBe('pickle: No question is waiting.\n');

  await pickle.send('RUN echo guarded\u202e');
  for (const command of ['wait', 'show'])
    expect((await world.cli(command, id)).stdout).toContain(
      '\nAllow this command?\necho guarded\\u{202e}\n- yes\n- no\n',
    );
});

test('“pickle wait” says so when the message could not be delivered', async () => {
  const { pickle, world, id } = await setUp({ loggedIn: false });
  await pickle.send('hello');
  expect((await world.cli('wait', id)).stderr).toMatch(/^pickle: .*log in/i);
});
