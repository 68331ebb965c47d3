import { writeFileSync, readFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { type IndexProgress, MAX_QUERY_CHARS } from '../../electron/api/model/catalog.ts';
import type { Row } from '../../electron/api/model/session.ts';
import { sessionId } from '../../electron/agents/kit/describe.ts';
import { passagesOf } from '../../electron/sessions/search/passages.ts';
import { agentHome } from '../support/agent-home.ts';
import {
  append,
  call,
  HOUR,
  indexOf,
  names,
  observedPi,
  openCatalog,
  prompt,
  reply,
  result,
  turn,
  writeSession,
} from './history.ts';

function shop() {
  const places = agentHome();
  writeSession(places, 'other', [prompt('hello')]);
  writeSession(places, 'shop', [
    prompt('Round the\n  TOTAL in the Café: 価格を丸める 🥒'),
    call('bash', { command: 'grep -c "a*b" NEAR(x) 100%' }),
    result('only-in-output'),
    call('edit', { path: `src/${'가격'.normalize('NFD')}.ts` }),
    result(''),
    reply('İzmir ΟΔΟΣ is done 終'),
  ]);
  return openCatalog(places);
}

test.each([
  ['ound the total', 'ound the TOTAL', 'user'],
  ['CAFÉ', 'Café', 'user'],
  ['格を丸', '格を丸', 'user'],
  ['価格', '価格', 'user'],
  ['丸', '丸', 'user'],
  ['🥒', '🥒', 'user'],
  ['終', '終', 'assistant'],
  ['izmir οδος', 'İzmir ΟΔΟΣ', 'assistant'],
  ['"a*b" NEAR(', '"a*b" NEAR(', 'action'],
  ['%', '%', 'action'],
  ['-c', '-c', 'action'],
  ['src/가격.ts', 'src/가격.ts', 'action'],
])('%s finds %s in its %s row', async (query, marked, kind) => {
  const catalog = shop();
  const hits = await catalog.search(query);
  expect(names(hits)).toEqual(['shop']);
  const { snippet, matches, rowId } = hits[0]!;
  expect(matches.map(({ start, end }) => snippet.slice(start, end))).toEqual([marked]);
  const { transcript } = await catalog.read('shop');
  expect(transcript.rows.find((row) => row.id === rowId)?.kind).toBe(kind);
});

test.each(['only-in-output', 'hello OR total', 'tot*', '_', '" "', '🥒 grep', '', ' \0', '\ud83e'])(
  '%j finds nothing',
  async (query) => {
    expect(await shop().search(query)).toEqual([]);
  },
);

test('an overlong query is refused', async () => {
  await expect(shop().search('x'.repeat(MAX_QUERY_CHARS + 1))).rejects.toThrow('at most 1000 characters');
});

test('any text finds exactly the sessions that hold it', async () => {
  const text = (maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...Array.from('ab"*\\価🥒')), minLength: 1, maxLength });
  const prompts = await fc.sample(text(12), { seed: 4, numRuns: 60 });
  const places = agentHome();
  prompts.forEach((typed, at) => writeSession(places, `s${at}`, [prompt('-'), prompt(typed)]));
  const catalog = openCatalog(places);
  await catalog.catchUp();
  const property = fc.asyncProperty(text(4), async (query) => {
    const expected = prompts.flatMap((typed, at) => (typed.includes(query) ? `s${at}` : []));
    expect(names(await catalog.searchIndexed(query)).sort()).toEqual(expected.sort());
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

test('a snippet is one short line of whole characters, without terminal escapes', async () => {
  const places = agentHome();
  writeSession(places, 'one', turn(`${'🥒'.repeat(200)}\u001b[2J\nneedle.${'🥒'.repeat(200)}`));
  const [hit] = await openCatalog(places).search('needle');
  expect(hit?.snippet).toMatch(/^…🥒{10,20} \[2J needle\.🥒{40,70}…$/u);
});

test('hits are newest first, filtered, and complete once progress has ended', async () => {
  const places = agentHome();
  for (const age of [3, 1, 2])
    writeSession(places, `s${age}`, turn('tax'), { at: Date.now() - age * HOUR, cwd: `/p${age}` });
  const catalog = openCatalog(places);
  expect(await catalog.searchIndexed('tax')).toEqual([]);
  const progress: IndexProgress[] = [];
  expect(names(await catalog.search('tax', { limit: 2 }, (step) => progress.push(step)))).toEqual([
    's1',
    's2',
  ]);
  expect(progress).toEqual([0, 1, 2, 3].map((done) => ({ done, total: 3 })));
  expect(names(await catalog.search('tax', { project: '/p3' }))).toEqual(['s3']);
});

test("a subagent's words find its parent", async () => {
  const places = agentHome();
  writeSession(places, 'main', turn('delegate'));
  writeSession(places, 'main+scout', turn('survey the tables'));
  expect(await openCatalog(places, [observedPi().agent]).search('survey')).toMatchObject([
    { nativeId: 'main', subagentId: sessionId('pi', 'main+scout'), snippet: 'survey the tables' },
  ]);
});

test('growth rewrites only the end of the text, and a rewrite forgets the old words', async () => {
  const places = agentHome();
  const turns = Array.from({ length: 100 }, (_, at) => turn(`step ${at} ${'word '.repeat(200)}`));
  const file = writeSession(places, 'one', turns.flat());
  await openCatalog(places).list();
  const database = new Database(indexOf(places), { readonly: true });
  onTestFinished(() => void database.close());
  const passages = () => database.prepare('SELECT id FROM passages ORDER BY position').pluck().all();
  const before = passages();
  expect(before.length).toBeGreaterThan(5);

  append(file, turn('afterthought'));
  const catalog = openCatalog(places);
  expect(await catalog.search('afterthought')).toHaveLength(1);
  expect(passages().slice(0, -1)).toEqual(before.slice(0, -1));

  writeFileSync(file, readFileSync(file, 'utf8').replace('step 50 ', 'changed '));
  expect(await catalog.search('step 50')).toEqual([]);
  expect(await catalog.search('changed')).toHaveLength(1);
});

test('cutting passages again from an earlier read equals cutting them afresh', async () => {
  const rows = fc
    .array(fc.constantFrom(0, 10, 3_999, 5_000, 20_000), { maxLength: 12 })
    .map((sizes) =>
      sizes.map((size, at): Row => ({ kind: 'user', id: `r${at}`, at: null, text: 'x'.repeat(size) })),
    );
  const property = fc.property(rows, rows, rows, (shared, dropped, added) => {
    const [before, after] = [
      [...shared, ...dropped],
      [...shared, ...added],
    ];
    expect(passagesOf(after, passagesOf(before), shared.length)).toEqual(passagesOf(after));
  });
  await fc.assert(property, { seed: 4 });
});
