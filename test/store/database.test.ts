import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { openDatabase } from '../../electron/store/database.ts';
import { isHostedElsewhere } from '../../electron/store/host-lock.ts';
import { MIGRATIONS } from '../../electron/store/migrations.ts';
import { appFile } from '../../native/app-files.ts';
import { createWorld } from '../support/world.ts';

vi.mock('../../electron/store/host-lock.ts', { spy: true });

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

test('a host that migrates the store while a command waits for its lock is not taken for an earlier version', async () => {
  const { write, dataFolder } = await createWorld();
  write('data/store.db', readFileSync(appFile('test', 'store', 'format-1.db')));
  vi.mocked(isHostedElsewhere).mockImplementationOnce(() => {
    openDatabase(dataFolder).close();
    return true;
  });
  const db = openDatabase(dataFolder);
  const format = db.pragma('user_version', { simple: true });
  db.close();
  expect(format).toBe(MIGRATIONS.length);
});
