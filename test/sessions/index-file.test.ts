import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import type { Places } from '../../electron/agents/agent.ts';
import { agentHome } from '../support/agent-home.ts';
import {
  append,
  dataFolderOf,
  indexOf,
  names,
  observedPi,
  openCatalog,
  turn,
  writeSession,
} from './history.ts';

async function indexed() {
  const places = agentHome();
  const file = writeSession(places, 'one', turn('round the total'));
  const catalog = openCatalog(places);
  await catalog.list();
  catalog.close();
  return { places, file };
}

async function expectSoundIndex(places: Places) {
  const { agent, opened } = observedPi();
  expect(names(await openCatalog(places, [agent]).search('total'))).toEqual(['one']);
  expect(opened).toEqual([]);
}

const run = (sql: string) => (path: string) => void new Database(path).exec(sql).close();
const overwrite = (from: number) => (path: string) =>
  writeFileSync(path, readFileSync(path).fill(0xab, from));

test('the index and its side files are private', async () => {
  const { places } = await indexed();
  await openCatalog(places).list();
  const folder = dataFolderOf(places);
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([
    0o600, 0o600, 0o600,
  ]);
  expect(statSync(folder).mode & 0o777).toBe(0o700);
});

test.each([
  ['deleted', (path: string) => rmSync(path)],
  ['not a database', overwrite(0)],
  ['damaged past its header', overwrite(4096)],
  ['cut short', (path: string) => writeFileSync(path, readFileSync(path).subarray(0, 9000))],
  ['of another version', run('PRAGMA user_version = 7')],
  ['holding a damaged entry', run(`UPDATE sources SET entry = '{"ag'`)],
  ['damaged where only a search looks', run('DROP TABLE texts')],
])('an index that is %s is rebuilt', async (_, damage) => {
  const { places } = await indexed();
  damage(indexOf(places));
  expect(names(await openCatalog(places).search('total'))).toEqual(['one']);
  await expectSoundIndex(places);
});

test('an index that is deleted while open is rebuilt', async () => {
  const { places } = await indexed();
  const catalog = openCatalog(places);
  await catalog.list();
  rmSync(indexOf(places));
  expect(names(await catalog.list())).toEqual(['one']);
  await expectSoundIndex(places);
});

test('everything works where no data folder can be made', async () => {
  const places = agentHome({ data: 'a file is in the way' });
  writeSession(places, 'one', turn('round the total'));
  expect(names(await openCatalog(places).search('total'))).toEqual(['one']);
});

test.skipIf(process.getuid?.() === 0)('everything works in a read-only data folder', async () => {
  const { places, file } = await indexed();
  chmodSync(indexOf(places), 0o400);
  chmodSync(dataFolderOf(places), 0o500);
  onTestFinished(() => chmodSync(dataFolderOf(places), 0o700));
  append(file, turn('later'));
  expect(names(await openCatalog(places).search('later'))).toEqual(['one']);
});

test('a lock that a suspended process holds on the index delays an answer by seconds only', async () => {
  const { places, file } = await indexed();
  const holder = new Database(indexOf(places)).exec('BEGIN IMMEDIATE');
  onTestFinished(() => void holder.close());
  append(file, turn('later'));
  const started = Date.now();
  expect(names(await openCatalog(places).search('later'))).toEqual(['one']);
  expect(Date.now() - started).toBeLessThan(9_000);
});

test('catalogs that share an index use what the other read', async () => {
  const { places, file } = await indexed();
  const { agent, opened } = observedPi();
  const [first, second] = [openCatalog(places), openCatalog(places, [agent])];
  await second.list();
  append(file, turn('later'));
  await first.list();
  expect(names(await second.search('later'))).toEqual(['one']);
  expect(opened).toEqual([]);
});

test("a catalog with other folder variables neither shows nor removes the first one's sessions", async () => {
  const { places } = await indexed();
  const elsewhere = join(places.home, 'elsewhere');
  mkdirSync(elsewhere);
  expect(await openCatalog({ ...places, env: { PI_CODING_AGENT_DIR: elsewhere } }).search('total')).toEqual(
    [],
  );
  await expectSoundIndex(places);
});

test("a deleted session's text leaves the index", async () => {
  const { places, file } = await indexed();
  const holds = (word: string) =>
    readdirSync(dataFolderOf(places)).some((name) =>
      readFileSync(join(dataFolderOf(places), name)).includes(word),
    );
  // Enough other passages that FTS5 sees no reason of its own to merge.
  writeSession(places, 'other', Array.from({ length: 200 }, () => turn('more '.repeat(50))).flat());
  const catalog = openCatalog(places);
  for (const word of ['marmalade', 'quince']) {
    append(file, turn(word));
    await catalog.list();
  }
  const words = ['round the total', 'armalade', 'uince'];
  expect(words.filter(holds)).toEqual(words);
  rmSync(file);
  await catalog.list();
  await expect.poll(() => words.filter(holds)).toEqual([]);
  expect(names(await catalog.search('more'))).toEqual(['other']);
});
