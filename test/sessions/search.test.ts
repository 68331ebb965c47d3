import { writeFileSync, readFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { type IndexProgress, MAX_QUERY_CHARS } from '../../electron/api/model/catalog.ts';
import type { Row } from '../../electron/api/model/session.ts';
import { sessionId } from '../../electron/agents/kit/describe.ts';
import { passagesOf } from '../../electron/sessions/blocks/passages.ts';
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
    prompt('Round the\n  TOTAL in the Café: 価格を丸める 🥒 합계를 계산'),
    call('bash', { command: 'grep -c "a*b" NEAR(x) 100%' }),
    result('only-in-output'),
    call('edit', { path: `src/${'가격'.normalize('NFD')}.ts` }),
    result(''),
    call('write', {
      path: 'tax.ts',
      content: `${'// padding\n'.repeat(99)}parseHTTPHeaders(max_retry_count)${'\n// end'.repeat(99)}`,
    }),
    result(''),
    call('bash', { command: 'make' }),
    { ...result(`${'ok\n'.repeat(999)}Segmentation fault\n${'ok\n'.repeat(999)}`), isError: true },
    reply('İzmir ΟΔΟΣ is done 終. I was running the migrations in Next.js, as in C++.'),
    prompt('Again'),
    { role: 'assistant', content: [], stopReason: 'error', errorMessage: 'Provider overloaded' },
  ]);
  return openCatalog(places);
}

test.each([
  ['total round', ['Round', 'TOTAL'], 'user'],
  ['"round the total"', ['Round the TOTAL'], 'user'],
  ['“round the tot', ['Round the TOT'], 'user'],
  ['the rounding', ['Round'], 'user'],
  ['run migrate', ['running', 'migrations'], 'assistant'],
  ['migrati', ['migrati'], 'assistant'],
  ['igratio', ['igratio'], 'assistant'],
  ['nextjs', ['Next.js'], 'assistant'],
  ['c++', ['C++'], 'assistant'],
  ['CAFÉ', ['Café'], 'user'],
  ['格を丸', ['格を丸'], 'user'],
  ['丸', ['丸'], 'user'],
  ['계산 합계', ['합계', '계산'], 'user'],
  ['🥒', ['🥒'], 'user'],
  ['izmir οδος', ['İzmir', 'ΟΔΟΣ'], 'assistant'],
  ['"a*b" NEAR(', ['a*b', 'NEAR'], 'action'],
  ['%', ['%'], 'action'],
  ['-c', ['-c'], 'action'],
  ['src/가격.ts', ['src/가격.ts'], 'action'],
  ['header', ['Headers'], 'action'],
  ['httpHeaders', ['HTTPHeaders'], 'action'],
  ['parsehttpheaders', ['parseHTTPHeaders'], 'action'],
  ['retry_count', ['retry_count'], 'action'],
  ['segmentation', ['Segmentation'], 'action'],
  ['overloaded', ['overloaded'], 'error'],
])('%s finds %j in its %s row', async (query, marked, kind) => {
  const catalog = shop();
  const hits = await catalog.search(query);
  expect(names(hits)).toEqual(['shop']);
  const { snippet, matches, rowId } = hits[0]!;
  expect(matches.map(({ start, end }) => snippet.slice(start, end))).toEqual(marked);
  const { transcript } = await catalog.read('shop');
  expect(transcript.rows.find((row) => row.id === rowId)?.kind).toBe(kind);
});

test.each([
  'only-in-output',
  '"total round"',
  '"rounded the total" café',
  'text:hello',
  '" "',
  '',
  ' \0',
  '\ud83e',
])('%j finds nothing', async (query) => {
  expect(await shop().search(query)).toEqual([]);
});

test('of the sessions with every word, the one about them is first; without any, those with some are found', async () => {
  const places = agentHome();
  const filler = Array.from({ length: 20 }, () => turn('Something else. '.repeat(20))).flat();
  writeSession(places, 'about', [...turn('Hello'), ...turn('The invoice totals are rounded twice')], {
    at: Date.now() - 9 * HOUR,
  });
  writeSession(places, 'passing', [
    ...filler,
    reply('An invoice'),
    ...filler,
    call('bash', { command: 'round' }),
  ]);
  writeSession(places, 'half', turn('Invoice, invoices and invoicing'));
  writeSession(places, 'none', turn('Around the corner'));
  expect(names(await openCatalog(places).search('rounding invoices'))).toEqual(['about', 'passing']);
  expect(names(await openCatalog(places).search('invoices marmalade'))).toContain('half');
});

test('a name that the person gave a session finds it', async () => {
  const titles = { [sessionId('pi', 'other')]: 'Quarterly reports' };
  expect(await shop().search('report hello', { titles })).toMatchObject([{ nativeId: 'other' }]);
  expect(await shop().search('report', { titles })).toMatchObject([
    { snippet: 'Quarterly reports', rowId: null },
  ]);
});

test('an overlong query is refused', async () => {
  await expect(shop().search('x'.repeat(MAX_QUERY_CHARS + 1))).rejects.toThrow('at most 1000 characters');
});

test('any text is only text, and finds the session that it was typed in', async () => {
  const unit = fc.constantFrom(...Array.from('ab"*\\^:(){}+-_%価🥒 '), ' OR ', ' NOT ', 'NEAR');
  const prompts = await fc.sample(fc.string({ unit, minLength: 1, maxLength: 8 }), { seed: 4, numRuns: 60 });
  const places = agentHome();
  prompts.forEach((typed, at) => writeSession(places, `s${at}`, [prompt('x'), prompt(typed)]));
  const catalog = openCatalog(places);
  await catalog.catchUp();
  for (const [at, typed] of prompts.entries()) {
    const found = names(await catalog.searchIndexed(typed));
    if (/[^" ]/.test(typed)) expect(found, typed).toContain(`s${at}`);
  }
});

test('a snippet is one short line of whole characters, without terminal escapes', async () => {
  const places = agentHome();
  writeSession(places, 'one', turn(`${'🥒'.repeat(200)}\u001b[2J\nneedle.${'🥒'.repeat(200)}`));
  const [hit] = await openCatalog(places).search('needle');
  expect(hit?.snippet).toMatch(/^…🥒{10,20} \[2J needle\.🥒{40,70}…$/u);
});

test('equal hits are newest first, filtered, and complete once progress has ended', async () => {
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
  const passages = () => database.prepare('SELECT id, digest FROM blocks').raw().all();
  const before = passages();
  expect(before.length).toBeGreaterThan(5);

  append(file, turn('afterthought'));
  const catalog = openCatalog(places);
  expect(await catalog.search('afterthought')).toHaveLength(1);
  const after = new Set(passages().map(String));
  expect(before.filter((block) => !after.has(String(block)))).toHaveLength(1);

  writeFileSync(file, readFileSync(file, 'utf8').replace('step 50 ', 'changed '));
  expect(await catalog.search('"step 50"')).toEqual([]);
  expect(await catalog.search('changed')).toHaveLength(1);
});

test('cutting passages again from an earlier read equals cutting them afresh', async () => {
  const rows = fc
    .array(fc.constantFrom(0, 10, 199, 200, 2_000), { maxLength: 12 })
    .map((sizes) =>
      sizes.map((size, at): Row => ({ kind: 'user', id: `r${at}`, at: null, text: 'x'.repeat(size) })),
    );
  const property = fc.property(rows, rows, rows, (shared, dropped, added) => {
    const [before, after] = [
      [...shared, ...dropped],
      [...shared, ...added],
    ];
    expect(passagesOf(null, after, passagesOf(null, before), shared.length)).toEqual(passagesOf(null, after));
  });
  await fc.assert(property, { seed: 4 });
});

test('a session that takes many steps to write is whole, and unread until it is', async () => {
  const places = agentHome();
  writeSession(
    places,
    'long',
    Array.from({ length: 300 }, (_, at) => turn(`step${at}x ${'word '.repeat(600)}`)).flat(),
  );
  const catalog = openCatalog(places);
  catalog.indexer.index.steps = 'short';
  const database = new Database(indexOf(places), { readonly: true });
  onTestFinished(() => void database.close());
  const state = database.prepare(`SELECT (SELECT count(*) FROM blocks), stamp IS NULL FROM sources`).raw();
  const partial = new Set<number>();
  let indexed = false;
  void catalog.catchUp().then(() => (indexed = true));
  while (!indexed) {
    const [blocks, unread] = (state.get() as [number, number] | undefined) ?? [0, 1];
    if (blocks < 300) expect(unread).toBe(1);
    if (unread) partial.add(blocks);
    await new Promise(setImmediate);
  }
  expect(partial.size).toBeGreaterThan(2);
  expect(await catalog.searchIndexed('"step0x" "step299x"')).toHaveLength(1);
});

test('a session on view is read once, and its matches are counted by row', async () => {
  const places = agentHome();
  const file = writeSession(places, 'one', [
    prompt('Tax'),
    reply(`Taxes. ${'So. '.repeat(60)} The tax table, [here](tax.md).`),
  ]);
  const { agent, opened } = observedPi();
  const catalog = openCatalog(places, [agent]);
  const [{ id } = { id: '' }] = await catalog.list();
  opened.length = 0;
  expect((await catalog.view(id, 'matches', await catalog.marks('table tax'))).rows).toMatchObject([
    { count: 1, best: 0 },
    { count: 3, best: 1 },
  ]);
  append(file, turn('More'));
  catalog.indexer.discover();
  expect((await catalog.view(id, 'rows', { count: 9 })).total).toBe(4);
  expect(opened).toEqual([file]);
});
