import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pickleOn } from '../support/host.ts';
import { inRepository, TEN_LINES } from './repository.ts';

test('a watched session’s changes include its subagents’, also once a comment has made it ours', async () => {
  const { world, call, listed, script, git } = await inRepository(
    { 'tax.js': TEN_LINES },
    { agent: 'claude-code' },
  );
  const tax = join(world.project, 'tax.js');
  const task = {
    description: 'Tax',
    prompt: 'Fix it',
    subagent_type: 'general-purpose',
    run_in_background: false,
  };
  world.model.scripts.set('Fix it', [`READ ${tax}`, `EDIT ${tax} two 2`]);
  world.model.scripts.set('Delegate', [`TOOL Agent ${JSON.stringify(task)}`]);
  await world.paste(script(join(world.home, 'run'), 'cd shop; exec claude -p Delegate')).exited;
  const [session] = await world.json('list');
  const delegated = ['modified tax.js -two +2'];
  expect([await listed(session), await listed(session, 1)]).toEqual([delegated, delegated]);

  const pickle = pickleOn(call, (await call('keepSession', { id: session.id })).id);
  expect(await listed(pickle)).toEqual(delegated);
  await pickle.say('More\nRUN echo b > b.js');
  expect(await listed(pickle)).toEqual(['added b.js +b', ...delegated]);
  await call('commit', { id: pickle.id, message: 'Both' });
  expect(git('status', '--short')).toBe('');
});
