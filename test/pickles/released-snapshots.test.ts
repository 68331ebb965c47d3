// File snapshots of format 1 have no owner and no record of changes.
import { globSync, readFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { VAULT_MIGRATIONS } from '../../electron/workspaces/snapshots/vault/vault-schema.ts';
import { gitIn } from '../workspaces/work-tree.ts';
import { setUp } from '../support/host.ts';

/** Leaves the vault with just the tables and rows that format 1 would have written. */
function backToFormat1(dataFolder: string) {
  const db = new Sqlite(globSync(`${dataFolder}/file-snapshots/*.db`)[0]);
  db.exec(`DELETE FROM snapshots WHERE key IS NULL; DROP TABLE changes; DROP TABLE work_tree;
    ALTER TABLE snapshots DROP owner; ALTER TABLE journal DROP owner; PRAGMA user_version = 0`);
  const columns = (of: Sqlite.Database) =>
    of
      .prepare('SELECT t.name, c.name AS c FROM sqlite_master t, pragma_table_info(t.name) c ORDER BY 1, 2')
      .all();
  expect(columns(db)).toEqual(columns(new Sqlite(':memory:').exec(VAULT_MIGRATIONS[0])));
  db.close();
}

test('they still restore the session’s own changes, and their restores can be undone by the Pickle that made them', async () => {
  const { pickle, call, id, world, core, restart, newPickle } = await setUp();
  gitIn(world.project, world.home)('init', '-q');
  const read = () =>
    ['tool', 'shell', 'hand'].map((name) => readFileSync(`${world.project}/${name}`, 'utf8').trim());
  for (const name of ['tool', 'shell', 'hand']) world.write(`shop/${name}`, 'old');
  await pickle.say('one\nWRITE tool new', 'two\nRUN cp tool $(echo shell)');
  const { updatedAt } = await pickle.show();
  await expect.poll(() => Date.now() - Date.parse(updatedAt)).toBeGreaterThan(100);
  world.write('shop/hand', 'by hand');
  backToFormat1(world.dataFolder);

  const [{ id: messageId }] = (await call('history', { id })).points;
  expect((await call('rewind', { id, messageId, files: true })).files!.kept).toEqual([
    { path: 'hand', why: 'others' },
  ]);
  expect(read()).toEqual(['old', 'old', 'by hand']);

  backToFormat1(world.dataFolder);
  const phrase = {
    text: 'Files restored: {{changed}}. Left as they were: {{kept}}.',
    values: { changed: 2, kept: 0 },
  };
  core().store.notes.add(id, { id: 'old', afterRow: null, kind: 'system', phrase, at: 0 });
  await restart();
  await expect(call('undoFiles', { id: (await newPickle()).id })).rejects.toThrow('no restore');
  await call('undoFiles', { id });
  expect(read()).toEqual(['new', 'new', 'by hand']);
});
