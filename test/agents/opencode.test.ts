import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { opencode } from '../../electron/agents/opencode/index.ts';
import { actionsOf, filesChanged } from '../../electron/agents/kit/describe.ts';
import { MAX_RECORD_BYTES } from '../../electron/base/line-splitter.ts';
import { agentHome, readAll, readOnly, saidIn, textsOf, writeFiles } from '../support/agent-home.ts';
import { liveDatabase, put } from '../support/foreign-database.ts';
import { damagedJson, documentProperties, expectToSurvive } from '../support/reader-properties.ts';
import { SCHEMA } from './samples/databases.ts';

const DATA = '.local/share/opencode';

type Message = { info: object; parts: object[] };
const text = (words: string, more = {}) => ({ type: 'text', text: words, ...more });
const tool = (name: string, input: object, state = {}) => ({
  type: 'tool',
  tool: name,
  state: { status: 'completed', input, output: 'done', ...state },
});
const prompt = (...parts: object[]): Message => ({ info: { role: 'user', time: { created: 2000 } }, parts });
const reply = (parts: object[], more = {}): Message => ({
  info: {
    role: 'assistant',
    modelID: 'brine-1',
    path: { cwd: '/jar' },
    time: { created: 2000, completed: 3000 },
    tokens: { total: 135, input: 100, output: 10, reasoning: 5, cache: { read: 20, write: 0 } },
    cost: 0.5,
    finish: 'stop',
    ...more,
  },
  parts,
});

const PATCH = '*** Begin Patch\n*** Add File: a.txt\n+dill\n*** Delete File: b.txt\n*** End Patch';
const WORK = [
  prompt(text('Salt the cucumbers'), text('A reminder', { synthetic: true })),
  reply(
    [
      { type: 'reasoning', text: 'Taste first' },
      tool('bash', { command: 'taste' }, { metadata: { exit: 1 } }),
      tool(
        'edit',
        { filePath: 'brine.txt' },
        { metadata: { diff: '--- a\n+++ b\n@@ -1 +1 @@\n-2%\n+5%\n' } },
      ),
      tool('write', { filePath: '/locked', content: 'x' }, { status: 'error', error: 'EACCES' }),
      tool('apply_patch', { patchText: PATCH }),
    ],
    { finish: 'tool-calls' },
  ),
  reply([text('Salted.')]),
];

function setUp(file = `${DATA}/opencode.db`) {
  const places = agentHome();
  const db = liveDatabase(join(places.home, file), SCHEMA);
  const save = (id: string, messages: Message[], columns = {}) => {
    put(db, 'session', {
      id,
      directory: '/jar',
      title: 'Brine',
      time_created: 1000,
      time_updated: 1000,
      ...columns,
    });
    messages.forEach(({ info, parts }, index) => {
      const shared = { session_id: id, time_updated: 1000 };
      put(db, 'message', { id: `${id}-m${index}`, ...shared, time_created: index, data: info });
      parts.forEach((data, n) =>
        put(db, 'part', { id: `${id}-m${index}-p${n}`, message_id: `${id}-m${index}`, ...shared, data }),
      );
    });
  };
  return { places, db, save };
}

async function read(messages: Message[], columns = {}) {
  const { places, save } = setUp();
  save('s', messages, columns);
  return (await readAll(opencode, places))[0]!;
}

const FOLDERS = Object.fromEntries([
  [
    `${DATA}/storage/session/p/s.json`,
    JSON.stringify({ directory: '/jar', title: 'Brine', time: { created: 1000 } }),
  ],
  ...WORK.flatMap(({ info, parts }, index) => [
    [`${DATA}/storage/message/s/s-m${index}.json`, JSON.stringify(info)],
    ...parts.map((part, n) => [
      `${DATA}/storage/part/s-m${index}/s-m${index}-p${n}.json`,
      JSON.stringify(part),
    ]),
  ]),
]) as Record<string, string>;

describe("OpenCode's database", () => {
  it('gives what was typed, true outcomes, diffs and usage', async () => {
    const session = await read(WORK);
    expect(textsOf(session, 'user')).toEqual(['Salt the cucumbers']);
    expect(actionsOf(session.rows).map(({ outcome }) => outcome)).toEqual(['failed', 'ok', 'failed', 'ok']);
    expect(actionsOf(session.rows)[1]?.diff).toBe('@@ -1 +1 @@\n-2%\n+5%');
    expect(filesChanged(session.rows)).toEqual(['/jar/brine.txt', '/jar/a.txt', '/jar/b.txt']);
    expect(session).toMatchObject({ title: 'Brine', model: 'brine-1', cost: 1, ending: 'completed' });
    expect(session.usage).toEqual({ input: 200, output: 30, cacheRead: 40, cacheWrite: 0 });
  });

  const running = { time: { created: 2000 }, finish: undefined };
  it.each([
    ['open', reply([tool('bash', { command: 'wait' }, { status: 'running' })], running)],
    ['open', reply([tool('bash', { command: 'ls' })], { finish: 'tool-calls' })],
    ['waiting', reply([tool('question', {}, { status: 'running' })], running)],
    ['stopped', reply([], { error: { name: 'MessageAbortedError' } })],
    [
      'stopped',
      reply([tool('edit', {}, { status: 'error', error: 'The user rejected permission to use this.' })]),
    ],
    ['failed', reply([], { error: { name: 'APIError', data: { statusCode: 500, message: 'Down' } } })],
  ])('ends as %s', async (ending, last) => {
    expect((await read([prompt(text('Go')), last])).ending).toBe(ending);
  });

  it('takes the reset time of a limit from retry-after', async () => {
    const data = { statusCode: 429, message: 'Slow down', responseHeaders: { 'retry-after': '20' } };
    const session = await read([prompt(text('Go')), reply([], { error: { name: 'APIError', data } })]);
    expect(session).toMatchObject({ ending: 'limited', limitResetsAt: 23_000 });
  });

  it('shows a summary as a compaction, not as a reply', async () => {
    const session = await read([
      ...WORK,
      prompt({ type: 'compaction' }),
      reply([text('So far')], { summary: true }),
    ]);
    expect(textsOf(session, 'assistant')).toEqual(['Salted.']);
    expect(session.rows.at(-1)).toMatchObject({ kind: 'compaction', summary: 'So far', tokensBefore: 135 });
  });

  const image = { type: 'file', url: 'data:image/png;base64,AAAA' };
  it.each([
    ['OpenCode’s copy', true, [text('Taste'), text('[Attached image/png: jar.png]')], 1],
    ['Kilo’s copy', true, [text('Taste', { synthetic: true }), image], 1],
    ['another prompt', true, [text('Stir')], 2],
    ['the same words after /compact', false, [text('Taste'), image], 2],
  ])('shows a prompt once that an automatic compaction sends again: %s', async (_, auto, next, count) => {
    const { rows, ending } = await read([
      prompt(text('Taste'), image),
      prompt({ type: 'compaction', auto }),
      reply([text('So far')], { summary: true }),
      prompt(...next),
    ]);
    expect([rows.filter(({ kind }) => kind === 'user').length, ending]).toEqual([count, 'open']);
  });

  it('hides what a pending undo took back', async () => {
    const session = await read([...WORK, prompt(text('Add sugar')), reply([text('Added.')])], {
      revert: { messageID: 's-m3' },
    });
    expect(session.rows).toEqual((await read(WORK)).rows);
  });

  it('takes off the quotes that `run` adds, and keeps the ones that were typed', async () => {
    const quoted = [prompt(text('"two words"'))];
    const permission = [{ permission: 'question', action: 'deny' }];
    expect(textsOf(await read(quoted, { permission }), 'user')).toEqual(['two words']);
    expect(textsOf(await read(quoted), 'user')).toEqual(['"two words"']);
  });

  it("marks the person's own shell command", async () => {
    const note = text('The following tool was executed by the user', { synthetic: true });
    const session = await read([
      prompt(note),
      reply([tool('bash', { command: 'ls' })], { finish: undefined }),
    ]);
    expect(session).toMatchObject({ rows: [{ command: 'ls', byPerson: 'shared' }], ending: 'completed' });
  });

  it("counts a fork's own usage only", async () => {
    const session = await read(
      [...WORK, reply([text('More')], { time: { created: 6000, completed: 7000 } })],
      {
        time_created: 5000,
      },
    );
    expect(session).toMatchObject({ parentId: null, usage: { input: 100 }, cost: 0.5 });
  });

  it("puts a subagent under its parent, and its prompt in nobody's mouth", async () => {
    const session = await read(WORK, { parent_id: 'parent' });
    expect([session.parentId, textsOf(session, 'user')]).toEqual(['parent', []]);
    expect(textsOf(session, 'system')).toEqual(['Salt the cucumbers']);
  });

  it('reads the plan', async () => {
    const { places, db, save } = setUp();
    save('s', WORK);
    put(db, 'todo', { session_id: 's', content: 'Seal', status: 'in_progress', position: 1 });
    put(db, 'todo', { session_id: 's', content: 'Salt', status: 'completed', position: 0 });
    expect((await readAll(opencode, places))[0]?.plan).toEqual([
      { text: 'Salt', status: 'done' },
      { text: 'Seal', status: 'active' },
    ]);
  });

  it('restamps only the session whose part changed in the -wal, and keeps its other rows', async () => {
    const { places, db, save } = setUp();
    save('a', WORK);
    save('b', WORK);
    const [a, b] = opencode.discover(places);
    const reader = opencode.open(a!, places);
    const before = (await reader.read())!.rows;
    db.prepare(`UPDATE part SET data = ? WHERE id = 'a-m2-p0'`).run(JSON.stringify(text('Salted twice.')));

    const stamps = opencode.discover(places).map(({ stamp }) => stamp);
    expect([stamps[0] === a!.stamp, stamps[1] === b!.stamp]).toEqual([false, true]);
    const after = (await reader.read())!.rows;
    expect(after.filter((row) => !before.includes(row))).toMatchObject([{ text: 'Salted twice.' }]);
  });

  it('leaves out a damaged and an enormous part, and says so', async () => {
    const { places, db, save } = setUp();
    save('s', WORK);
    db.exec(`UPDATE part SET data = '{"ty' WHERE id = 's-m1-p0'`);
    db.exec(`UPDATE part SET data = zeroblob(${MAX_RECORD_BYTES + 1}) WHERE id = 's-m1-p1'`);
    const [session] = await readAll(opencode, places);
    expect(session?.skippedRecords).toBe(2);
    expect(textsOf(session!, 'system')).toEqual(['A record over 64 MiB was left out here.']);
    expect(textsOf(session!, 'assistant')).toEqual(['Salted.']);
  });

  it('names the cause for a file that is no database, and still lists the others', async () => {
    const { places, save } = setUp(`${DATA}/opencode-beta.db`);
    save('s', WORK);
    writeFiles(places.home, { [`${DATA}/opencode.db`]: 'not a database '.repeat(50) });
    const [good, bad] = opencode.discover(places).map((source) => opencode.open(source, places));
    expect((await good!.read())?.nativeId).toBe('s');
    await expect(bad!.read()).rejects.toThrow('not a database');
  });

  it.each([
    ['XDG_DATA_HOME', 'moved', 'moved/opencode/opencode.db'],
    ['OPENCODE_DB', 'other.sqlite', 'other.sqlite'],
  ])('follows %s', async (name, value, file) => {
    const { places, save } = setUp(file);
    save('s', WORK);
    expect(await readAll(opencode, { ...places, env: { [name]: join(places.home, value) } })).toHaveLength(1);
  });

  it('does not call a command failed that a rule refused', async () => {
    const error = 'The user has specified a rule which prevents you from using this specific tool call.';
    const { rows } = await read([reply([tool('bash', { command: 'rm jar' }, { status: 'error', error })])]);
    expect(rows).toMatchObject([{ outcome: 'interrupted' }]);
  });

  it('survives wrong types in any record', async () => {
    const { places, db, save } = setUp();
    const error = { name: 'APIError', data: { statusCode: 429, responseHeaders: { 'retry-after': '1' } } };
    const clean = [...WORK, reply([text('So far')], { summary: true }), reply([], { error })];
    const check = async (damaged: Message[]) => {
      db.exec('DELETE FROM message; DELETE FROM part');
      const json = (value: unknown) => Buffer.from(JSON.stringify(value) ?? '');
      save(
        's',
        damaged.map((one) => ({ info: json(one?.info), parts: [one?.parts].flat().map(json) })),
      );
      const sessions = await readAll(opencode, places);
      expect(sessions).toHaveLength(1);
      return sessions;
    };
    await expectToSurvive(damagedJson(clean), await check(clean), check);
  });
});

describe("OpenCode's JSON folders", () => {
  it('read as the database does', async () => {
    expect(await readOnly(opencode, FOLDERS)).toEqual(await read(WORK));
  });

  it('give way to the copy that was migrated', async () => {
    const { places, save } = setUp();
    save('s', WORK, { title: 'Migrated' });
    writeFiles(places.home, FOLDERS);
    expect(await readAll(opencode, places)).toMatchObject([{ title: 'Migrated' }]);
  });

  it('notice a rewritten part, and keep its last reading while it is half-written', async () => {
    const places = agentHome(FOLDERS);
    const [source] = opencode.discover(places);
    const reader = opencode.open(source!, places);
    const before = await reader.read();
    writeFiles(places.home, { [`${DATA}/storage/part/s-m2/s-m2-p0.json`]: '{"type":"te' });
    expect(opencode.discover(places)[0]?.stamp).not.toBe(source!.stamp);
    expect(await reader.read()).toEqual(before);
  });

  it('are read in the first layout too, with parts inside their message', async () => {
    const old = `${DATA}/project/jar/storage/session`;
    const toolInvocation = { state: 'result', toolCallId: 'c', toolName: 'bash', args: { command: 'taste' } };
    const session = await readOnly(opencode, {
      [`${old}/info/s.json`]: JSON.stringify({ title: 'New session - 2025-06-01T10:00:00.000Z' }),
      [`${old}/message/s/m0.json`]: JSON.stringify({ role: 'user' }),
      [`${old}/part/s/m0/p0.json`]: JSON.stringify(text('Taste it')),
      [`${old}/message/s/m1.json`]: JSON.stringify({
        role: 'assistant',
        parts: [{ type: 'tool-invocation', toolInvocation }, text('Sour.')],
        metadata: { time: { completed: 5 }, assistant: { path: { cwd: '/jar' } }, tool: { c: { exit: 2 } } },
      }),
    });
    expect(session).toMatchObject({ cwd: '/jar', title: null, ending: 'completed' });
    expect(session.rows).toMatchObject([{ text: 'Taste it' }, { outcome: 'failed' }, { text: 'Sour.' }]);
  });

  describe.each(['session/p/s.json', 'message/s/s-m1.json', 'part/s-m1/s-m1-p2.json'])('%s', (file) => {
    documentProperties({ agent: opencode, files: FOLDERS, file: `${DATA}/storage/${file}` });
  });
});

it('keeps what the person said to OpenCode’s questions and calls', async () => {
  const { places, save } = setUp();
  const error =
    'The user rejected permission to use this specific tool call with the following feedback: Too sour';
  save('ses_1', [
    reply([
      tool('question', { questions: [{ question: 'Herbs?' }] }, { metadata: { answers: [['Dill', 'Bay']] } }),
      tool('bash', { command: 'pour' }, { status: 'error', error }),
      { type: 'omen' },
    ]),
  ]);
  const [session] = await readAll(opencode, places);
  expect(saidIn(session!)).toEqual(['Herbs? → Dill\nBay', 'bash: pour → Too sour']);
  expect(session).toMatchObject({
    samples: [{ at: 3000, model: 'brine-1', cost: 0.5 }],
    unknownKinds: { 'part/omen': 1 },
  });
});
