import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { storeFile } from '../../electron/store/database.ts';
import { MIGRATIONS } from '../../electron/store/migrations.ts';
import { hostIn, setUp } from '../support/host.ts';
import { createWorld, PNG } from '../support/world.ts';

const SOUND = new Float32Array(4000).fill(0.123);
const SOME_SOUND = Buffer.from(SOUND.buffer, 0, 64);

test('words join the draft once, and the rest waits for its field, over restarts', async () => {
  const { call, card, core, id, restart } = await setUp();
  const otherWindow = core().connect(() => undefined);
  await otherWindow.call('keepMessage', { field: 'other', id, text: 'Closed' });
  for (const text of ['Ki', 'Killed 한글']) await call('keepMessage', { field: 'reply', id, text });
  await call('keepMessage', { field: 'sent', id, text: 'Sent' });
  await call('dropUnsent', { field: 'sent' });
  await call('keepValue', { field: 'model', text: '007' });
  for (const sample of [0.5, -0.25])
    await call('keepSpeech', { field: 'take', samples: Float32Array.of(sample) });
  otherWindow.close();
  expect(card(id).draft.text).toBe('Closed');

  await restart();
  await restart();
  expect(card(id).draft.text).toBe('Killed 한글\n\nClosed');
  expect(await call('keptValue', { field: 'model' })).toBe('007');
  expect(await call('keptRecordings', {})).toEqual([{ field: 'take', samples: Float32Array.of(0.5, -0.25) }]);
  expect(await call('keptRecordings', { id })).toEqual([]);
});

test('words that were sent or queued leave no copy for the draft, though their window never says so', async () => {
  const { call, card, id, restart, holdTurn, pickle } = await setUp();
  await holdTurn();
  for (const field of ['reply', 'edit']) await call('keepMessage', { field, id, text: field });
  await call('send', { id, text: 'reply', mode: 'followUp', fromField: 'reply' });
  await call('editQueued', { id, itemId: card(id).queue.at(-1)!.id, text: 'edit', fromField: 'edit' });
  await restart();
  expect(await pickle.show()).toMatchObject({ draft: '', queue: [{ text: 'edit' }] });
});

test('the instructions of a compaction that cannot begin join the draft', async () => {
  const { call, id, restart, pickle, world } = await setUp();
  await pickle.say('hello');
  await restart();
  world.write('.pi/agent/extensions/bad.js', 'process.exit(7);');
  const text = '/compact keep the migration plan';
  await call('keepMessage', { field: 'reply', id, text });
  await expect(call('send', { id, text, fromField: 'reply' })).rejects.toThrow('exit code 7');
  await call('moveToDraft', { field: 'reply' });
  expect((await pickle.show()).draft).toBe(text);
});

test('nothing stays in the file of a discarded recording, or of what was kept for a deleted Pickle', async () => {
  const { call, core, id, restart, world } = await setUp();
  const file = () => readFileSync(storeFile(world.dataFolder));
  await call('keepSpeech', { field: 'take', samples: SOUND });
  await restart();
  expect(file().includes(SOME_SOUND)).toBe(true);
  await call('dropUnsent', { field: 'take' });
  await restart();
  expect(file().includes(SOME_SOUND)).toBe(false);

  const imageId = await call('addImage', { mimeType: 'image/png', data: PNG });
  await call('saveDraft', { id, text: '', images: [imageId], seenInserts: 0 });
  await call('keepValue', { field: 'sketch', imageId, text: 'private marks' });
  await call('keepValue', { field: 'title', id, text: 'private title' });
  await call('keepMessage', { field: 'reply', id, text: 'private reply' });
  await call('keepSpeech', { field: 'take', id, samples: SOUND });
  await call('archive', { id });
  await call('delete', { id });
  expect(core().store.db.prepare('SELECT field FROM unsent').all()).toEqual([]);
  expect([file().includes('private '), file().includes(SOME_SOUND)]).toEqual([false, false]);
});

test('a discarded recording leaves the log at once, or as soon as a reader lets it', async () => {
  const { call, world } = await setUp();
  const file = storeFile(world.dataFolder);
  // In another process: closing a file here would drop the store's locks.
  const pattern = world.write('sound', SOME_SOUND);
  const holders = () =>
    spawnSync('grep', ['-lFf', pattern, file, `${file}-wal`], {
      env: { ...world.env, LANG: 'C' },
    }).stdout.toString();
  await call('keepSpeech', { field: 'take', samples: SOUND });
  expect(holders()).toContain('-wal');
  await call('dropUnsent', { field: 'take' });
  expect(holders()).toBe('');

  await call('keepSpeech', { field: 'take', samples: SOUND });
  const reader = new Sqlite(file, { readonly: true }).exec('BEGIN; SELECT * FROM unsent');
  const began = performance.now();
  await call('dropUnsent', { field: 'take' });
  // Waiting for the reader would take the whole five seconds that a lock is given.
  expect(performance.now() - began).toBeLessThan(4500);
  expect(holders()).toContain('-wal');
  reader.close();
  await expect.poll(holders).toBe('');
});

test('a watched session stays in the dock while words for it are unsent', async () => {
  const world = await createWorld();
  const message = { role: 'user', content: 'Work' };
  const row = { type: 'user', message, sessionId: 's', uuid: 'u', cwd: world.project, timestamp: new Date() };
  world.write('.claude/projects/-shop/s.jsonl', `${JSON.stringify(row)}\n`);
  const { call, core } = await hostIn(world);
  await expect.poll(() => core().fleet.all().length).toBe(1);
  const [{ id }] = core().fleet.all();
  const staysWhenUnwatched = async () => {
    await call('updateSettings', { unwatchedAgents: ['claude-code'] });
    return core().fleet.get(id) !== undefined;
  };
  await call('keepMessage', { field: 'reply', id, text: 'Half a reply' });
  expect(await staysWhenUnwatched()).toBe(true);
  await call('dropUnsent', { field: 'reply' });
  expect(await staysWhenUnwatched()).toBe(false);
});

test('a store of format 2 gains the table and keeps its drafts', async () => {
  const world = await createWorld();
  const old = new Sqlite(':memory:').exec(MIGRATIONS[0] + MIGRATIONS[1]);
  old.exec(`PRAGMA user_version = 2; INSERT INTO drafts VALUES ('quick-input', 'ask Picky', '[]')`);
  world.write('data/store.db', old.serialize());
  const { call } = await hostIn(world);
  expect(await call('quickDraft', {})).toMatchObject({ text: 'ask Picky' });
  await call('keepValue', { field: 'editor', text: 'zed' });
  expect(await call('keptValue', { field: 'editor' })).toBe('zed');
});
