import { expect, test } from 'vitest';
import { pickleOn, setUp } from '../support/host.ts';

test('a version 1 session can be opened and rewound', async () => {
  const { call, world } = await setUp();
  const timestamp = '2025-01-01T00:00:00.000Z';
  const user = (content: string) => ({
    type: 'message',
    timestamp,
    message: { role: 'user', content, timestamp: 1 },
  });
  const lines = [{ type: 'session', id: 'old', timestamp, cwd: world.project }, user('one'), user('two')];
  const file = world.write('old.jsonl', lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  const pickle = pickleOn(call, (await call('openSessionFile', { file })).id);
  await pickle.rewindTo('two');
  expect(await pickle.show()).toMatchObject({ messages: [{ text: 'one' }], draft: 'two' });
  await call('sync', { id: pickle.id });
  expect(await pickle.texts('user')).toEqual(['one', 'two']);
});
