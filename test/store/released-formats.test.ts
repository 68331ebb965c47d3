// format-1.db was written by release 0.1.0. It never changes: later releases must open it whole.
import { readFileSync, renameSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { openCommands } from '../../electron/checkpoints/commands/queries.ts';
import { unfinishedTasks } from '../../electron/checkpoints/tasks/queries.ts';
import { CurationTable } from '../../electron/store/curation.ts';
import { MIGRATIONS } from '../../electron/store/migrations.ts';
import { hostIn } from '../support/host.ts';
import { createWorld, PNG } from '../support/world.ts';

const FORMAT_1 = readFileSync(`${import.meta.dirname}/format-1.db`);

test('the first migration still makes the tables that were released', () => {
  const tablesOf = (db: Sqlite.Database) =>
    db.prepare('SELECT name, sql FROM sqlite_master ORDER BY name').all();
  expect(tablesOf(new Sqlite(':memory:').exec(MIGRATIONS[0]))).toEqual(tablesOf(new Sqlite(FORMAT_1)));
});

test('a store of format 4 keeps its tasks, which follow their folder once it has been seen', async () => {
  const { write, json, project, home } = await createWorld();
  const old = new Sqlite(':memory:').exec(`${MIGRATIONS.slice(0, 4).join('')}; PRAGMA user_version = 4`);
  old
    .prepare(
      `INSERT INTO tasks (workspace, workflow, key, fingerprint, title, detail, files)
       VALUES (?, 'tax', 'k', 'f', 'Document the rule', '', '[]')`,
    )
    .run(project);
  write('data/store.db', old.serialize());
  const { unfinished } = await json('receipt', '--project', project);
  expect(unfinished).toMatchObject([{ title: 'Document the rule' }]);
  renameSync(project, `${home}/store`);
  expect(await json('receipt', '--project', 'store')).toMatchObject({ unfinished });
});

test('a store of format 1 opens whole', async () => {
  const world = await createWorld();
  world.write('data/store.db', FORMAT_1);
  const { call, card, core } = await hostIn(world);
  const { pickles, shared } = await call('snapshot', {});
  const [id, watched] = ['0123456789ab', 'ba9876543210'];
  expect(pickles).toMatchObject([
    {
      id,
      title: '세금 “Tax”',
      cwd: '/home/dev/shop',
      driven: true,
      notify: false,
      report: true,
      queuePaused: true,
    },
    { id: watched, title: 'Old work', agent: 'codex', driven: false, archived: true, status: 'completed' },
  ]);
  expect(shared.settings).toMatchObject({
    theme: 'dark',
    pinned: id,
    dock: { edge: 'left' },
    redactPatterns: ['ACME-\\d+'],
  });
  expect(card(id)).toMatchObject({
    queue: [
      { text: 'use cents', mode: 'steer', paused: 'stopped' },
      { text: 'then the docs', paused: 'interrupted' },
    ],
    draft: { text: 'half a thought' },
    model: { id: 'scripted' },
    thinkingLevel: 'high',
  });
  expect(await call('image', { imageId: card(id).queue[0].images[0] })).toEqual({
    mimeType: 'image/png',
    data: PNG,
  });
  expect(await call('quickDraft', {})).toMatchObject({ text: 'ask Picky' });
  expect((await call('show', { id })).messages).toMatchObject([{ role: 'system', text: 'Ran /hello' }]);

  const { db, notes } = core().store;
  expect(notes.tokensAfter(id).get('entry')).toBe(21_000);
  expect(new CurationTable(db).of(watched)).toMatchObject({
    goal: 'Ship tax',
    marks: { row: 'dead_end' },
    decisions: [{ what: 'Use cents', why: 'floats drift' }],
  });
  expect(openCommands(db, null)).toMatchObject([{ command: 'npm test', status: 'failed' }]);
  expect(unfinishedTasks(db, '/home/dev/shop')).toMatchObject([
    { workflow: 'tax', title: 'Document the rule' },
  ]);
});
