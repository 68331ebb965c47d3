import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { backlogFiles } from '../../electron/checkpoints/hooks/backlog.ts';
import { setPaused } from '../../electron/checkpoints/pause.ts';
import { lockDataFolder } from '../../electron/host/transport/lock.ts';
import { appFile } from '../../native/app-files.ts';
import { begins, hookWorld } from '../checkpoints/hook-support.ts';

const RESTART = expect.stringContaining('Quit it');

async function releasedWorld() {
  const world = await hookWorld();
  world.db.close();
  const file = world.write('data/store.db', readFileSync(appFile('test', 'store', 'format-1.db')));
  function inStore<Result>(use: (db: Sqlite.Database) => Result) {
    const db = new Sqlite(file);
    const result = use(db);
    db.close();
    return result;
  }
  return { ...world, inStore, ask: (sql: string) => inStore((db) => db.prepare(sql).pluck().get()) };
}

it('leaves the store to a host of an earlier version, says so, and keeps hooks’ events until it quits', async () => {
  const { cli, json, hook, ask, inStore, dataFolder, onCleanup } = await releasedWorld();
  const unlock = lockDataFolder(dataFolder);
  // Release 0.1.0 knows no ping.
  const refusal = `${JSON.stringify({ reply: { refused: { text: 'There is no such method.' } } })}\n`;
  const host = createServer((socket) => socket.on('data', () => socket.write(refusal)).on('error', String));
  await once(host.listen(join(dataFolder, 'host.sock')), 'listening');
  onCleanup(() => host.close());

  for (const command of ['list', 'show 0123', 'send 0123 hello', 'receipt'])
    expect(await cli(...command.split(' '))).toMatchObject({ code: 1, stdout: '', stderr: RESTART });
  expect(await json('status')).toMatchObject({ running: true, answering: false, session: null });
  await hook('claude-code', begins('make ACME-1'));
  expect(
    backlogFiles(dataFolder).map((file) => readFileSync(file, 'utf8').includes('make [redacted]')),
  ).toEqual([true]);
  inStore((db) => setPaused(db, true));
  await hook('claude-code', begins('make paused'));
  expect(ask('PRAGMA user_version')).toBe(1);

  host.close();
  unlock();
  await json('receipt');
  expect(backlogFiles(dataFolder)).toEqual([]);
  expect(ask('SELECT command FROM commands ORDER BY id DESC')).toBe('make [redacted]');
});

it('takes the hooks along when it migrates the store, and reports a copy that cannot open it', async () => {
  const { cli, json, start, write, ask } = await releasedWorld();
  const earlier =
    '#!/bin/sh\n[ "$1" = --version ] || { echo "written by a newer Pickle HUD" >&2; exit 1; }\n';
  const launcher = write('data/bin/pickle', earlier);
  await json('receipt');
  await start(['sh', launcher, 'hook', 'claude-code'], begins('make after')).done;
  expect(ask('SELECT command FROM commands ORDER BY id DESC')).toBe('make after');

  await json('init', 'claude-code');
  write('data/bin/pickle', earlier);
  expect(await cli('doctor')).toMatchObject({ code: 1, stderr: expect.stringContaining('a newer') });
});
