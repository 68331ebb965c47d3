import { expect, test } from 'vitest';
import { openDatabase } from '../../electron/store/database.ts';
import { createWorld } from '../support/world.ts';

test('many commands can meet at a store that does not exist yet', async () => {
  const world = await createWorld();
  const results = await Promise.all(Array.from({ length: 8 }, () => world.cli('gain')));
  expect(results.map(({ stderr }) => stderr).join('')).toBe('');
});

test("a sync asks macOS to empty the drive's cache", async () => {
  const db = openDatabase((await createWorld()).home);
  const fullfsync = db.pragma('fullfsync', { simple: true });
  db.close();
  expect(fullfsync).toBe(1);
});
