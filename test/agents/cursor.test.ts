import { createHash } from 'node:crypto';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Places } from '../../electron/agents/agent.ts';
import { cursor } from '../../electron/agents/cursor/index.ts';
import { actionsOf, filesChanged } from '../../electron/agents/kit/describe.ts';
import { agentHome, jsonl, readAll, readOnly, saidIn, textsOf, writeFiles } from '../support/agent-home.ts';
import { liveDatabase, put } from '../support/foreign-database.ts';
import {
  damagedBytes,
  damagedJson,
  expectToSurvive,
  growingFileProperties,
  logProperties,
} from '../support/reader-properties.ts';

const TRANSCRIPTS = '.cursor/projects/big-jar-one/agent-transcripts';
const TRANSCRIPT = `${TRANSCRIPTS}/c/c.jsonl`;
const text = (words: string) => ({ type: 'text', text: words });
const line = (role: string, ...content: object[]) => ({ role, message: { content } });
const QUERY =
  '<timestamp>Sunday, Mar 1, 2026, 3:30 PM (UTC+5:30)</timestamp>\n<user_query>\nSalt the cucumbers\n</user_query>';
const EDIT = { path: '/big/jar-one/brine.txt', old_string: '2%', new_string: '5%' };
const LINES = [
  line('user', text(QUERY)),
  line('assistant', text('[REDACTED]'), { type: 'tool_use', name: 'StrReplace', input: EDIT }),
  line('assistant', text('Salted with care.\n\n[REDACTED]')),
  { type: 'turn_ended', status: 'success' },
];

describe("Cursor's transcripts", () => {
  it('give the prompt without its wrapping, and the folder that a call confirms', async () => {
    expect(await readOnly(cursor, { [TRANSCRIPT]: jsonl(LINES) })).toMatchObject({
      nativeId: 'c',
      cwd: '/big/jar-one',
      ending: 'completed',
      rows: [
        { text: 'Salt the cucumbers', at: Date.parse('2026-03-01T10:00Z') },
        { outcome: 'ok', diff: '-2%\n+5%' },
        { text: 'Salted with care.' },
      ],
    });
  });

  it('name no folder when the slug fits two', async () => {
    const places = agentHome({ [TRANSCRIPT]: jsonl(LINES.slice(0, 1)) });
    const cwdAmong = async (...projects: string[]) =>
      (await readAll(cursor, { ...places, projects }))[0]?.cwd;
    expect(await cwdAmong('/big/jar-one')).toBe('/big/jar-one');
    expect(await cwdAmong('/big/jar-one', '/big/jar/one')).toBeNull();
  });

  it.each([
    ['stopped', { status: 'aborted' }],
    ['limited', { status: 'error', error: "You've hit your usage limit" }],
    ['failed', { status: 'error', error: 'Connection lost' }],
  ])('end as %s', async (ending, end) => {
    const session = await readOnly(cursor, {
      [TRANSCRIPT]: jsonl([...LINES.slice(0, 2), { type: 'turn_ended', ...end }]),
    });
    expect([session.ending, filesChanged(session.rows)]).toEqual([ending, []]);
  });

  it('put a subagent under its parent', async () => {
    const session = await readOnly(cursor, { [`${TRANSCRIPTS}/c/subagents/child.jsonl`]: jsonl(LINES) });
    expect([session.nativeId, session.parentId, textsOf(session, 'user')]).toEqual(['child', 'c', []]);
  });

  it('follow CURSOR_CONFIG_DIR', async () => {
    const places = agentHome({ 'moved/projects/p/agent-transcripts/c.jsonl': jsonl(LINES) });
    const env = { CURSOR_CONFIG_DIR: join(places.home, 'moved') };
    expect(await readAll(cursor, { ...places, env })).toHaveLength(1);
  });

  logProperties({ agent: cursor, files: { [TRANSCRIPT]: jsonl(LINES) }, file: TRANSCRIPT });

  describe('as plain text', () => {
    const file = `${TRANSCRIPTS}/c.txt`;
    const plain = [
      'user:\n<user_query>\nWho wrote\nassistant:\nthere?\n</user_query>\n',
      'assistant:\n[Thinking] Look first\n[Tool call] Shell\n  command: git blame\n[Tool result] Shell\n  sam\n',
      'Sam did.\n',
    ].join('\n');

    it.each([plain, `\uFEFF${plain}`, plain.replaceAll('\n', '\r\n')])('are read: %#', async (content) => {
      expect((await readOnly(cursor, { [file]: content })).rows).toMatchObject([
        { kind: 'user', text: 'Who wrote\nassistant:\nthere?' },
        { kind: 'thinking', text: 'Look first' },
        { command: 'git blame', output: 'sam', outcome: 'ok' },
        { kind: 'assistant', text: 'Sam did.' },
      ]);
    });

    growingFileProperties({ agent: cursor, files: { [file]: plain }, file });
  });
});

describe("Cursor's CLI store", () => {
  const MESSAGES = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: '<user_info>\nWorkspace Path: /big/jar-one\n</user_info>' },
    { role: 'user', content: [text(QUERY)] },
    {
      role: 'assistant',
      content: [{ type: 'tool-call', toolCallId: 't', toolName: 'Shell', args: { command: 'taste' } }],
    },
    { role: 'tool', content: [{ type: 'tool-result', toolCallId: 't', result: 'Exit code: 1\n\nsour' }] },
    { role: 'assistant', content: [text('Too sour.')] },
  ];

  function storeIn(places: Places) {
    const db = liveDatabase(
      join(places.home, '.cursor/chats/hash/c/store.db'),
      'CREATE TABLE meta (key PRIMARY KEY, value); CREATE TABLE blobs (id PRIMARY KEY, data)',
    );
    const link = (field: number, data: Buffer) => {
      const id = createHash('sha256').update(data).digest();
      put(db, 'blobs', { id: id.toString('hex'), data });
      return Buffer.concat([Buffer.from([field * 8 + 2, id.length]), id]);
    };
    const listOf = (messages: unknown[]) =>
      Buffer.concat(messages.map((message) => link(1, Buffer.from(JSON.stringify(message) ?? ''))));
    const setRoot = (root: Buffer) => {
      const latestRootBlobId = link(1, root).subarray(2).toString('hex');
      const meta = {
        name: 'Brine',
        lastUsedModel: 'brine-1',
        latestRootBlobId,
        blobEncryptionKey: 'hunter2',
      };
      put(db, 'meta', { key: '0', value: Buffer.from(JSON.stringify(meta)).toString('hex') });
    };
    return { link, listOf, setRoot };
  }

  it('wins over the transcript of the same chat, with true outcomes', async () => {
    const places = agentHome({ [TRANSCRIPT]: jsonl(LINES) });
    const { listOf, setRoot } = storeIn(places);
    setRoot(listOf(MESSAGES));
    const sessions = await readAll(cursor, places);
    expect(sessions).toMatchObject([
      { title: 'Brine', model: 'brine-1', cwd: '/big/jar-one', ending: 'completed' },
    ]);
    expect(sessions[0]?.rows).toMatchObject([{ kind: 'user' }, { outcome: 'failed' }, { text: 'Too sour.' }]);
    expect(JSON.stringify(sessions)).not.toContain('hunter2');
    const { file } = cursor.discover(places)[0]!;
    expect(cursor.resume({ nativeId: 'c', file, cwd: null })).toEqual(['cursor-agent', '--resume', 'c']);
  });

  it('is noticed by a reader that began with the transcript, and lends it a name while empty', async () => {
    const places = agentHome({ [TRANSCRIPT]: jsonl(LINES) });
    const reader = cursor.open(cursor.discover(places)[0]!, places);
    const before = await reader.read();
    storeIn(places).setRoot(Buffer.alloc(0));
    expect(await reader.read()).toEqual({ ...before, title: 'Brine', model: 'brine-1' });
  });

  it('keeps the turns before a compaction', async () => {
    const places = agentHome();
    const { link, listOf, setRoot } = storeIn(places);
    const summary = { role: 'user', content: 'So far', providerOptions: { cursor: { isSummary: true } } };
    setRoot(Buffer.concat([listOf([summary]), Buffer.from([0x50, 0x81, 0x01]), link(13, listOf(MESSAGES))]));
    const [session] = await readAll(cursor, places);
    expect(session?.rows.map(({ kind }) => kind)).toEqual(['user', 'action', 'assistant', 'compaction']);
  });

  it('survives wrong types and a damaged root', async () => {
    const places = agentHome();
    const { listOf, setRoot } = storeIn(places);
    const read = (root: Buffer) => {
      setRoot(root);
      return readAll(cursor, places);
    };
    const damaged = fc.oneof(damagedJson(MESSAGES).map(listOf), damagedBytes(listOf(MESSAGES)));
    await expectToSurvive(damaged, await read(listOf(MESSAGES)), read);
  });
});

describe("Cursor's editor database", () => {
  const SCHEMA = ['ItemTable', 'cursorDiskKV']
    .map((table) => `CREATE TABLE ${table} (key TEXT UNIQUE, value BLOB);`)
    .join('');
  const tool = (name: string, params: object, result: object, status = 'completed') => ({
    type: 2,
    toolFormerData: { name, status, params: JSON.stringify(params), result: JSON.stringify(result) },
  });
  const BUBBLES = [
    { type: 1, text: 'Salt the cucumbers', createdAt: '2026-03-01T10:00:00Z' },
    tool('run_terminal_cmd', { command: 'taste' }, { output: 'sour', exitCodeV2: 1 }),
    tool(
      'edit_file',
      { relativeWorkspacePath: 'brine.txt' },
      { diff: { chunks: [{ diffString: '- 2%\n+ 5%' }] } },
    ),
    tool('edit_file', { relativeWorkspacePath: 'lid.txt' }, {}, 'cancelled'),
    {
      type: 2,
      text: 'Salted.',
      thinking: { text: 'Enough' },
      tokenCount: { inputTokens: 100, outputTokens: 10 },
    },
  ];
  const CHAT = {
    name: 'Brine',
    lastUpdatedAt: 5000,
    modelConfig: { modelName: 'brine-1' },
    workspaceIdentifier: { uri: { fsPath: '/jar' } },
    todos: [{ content: 'Salt', status: 'completed' }],
  };

  function setUp(editor = '.config/Cursor') {
    const places = agentHome();
    const db = liveDatabase(join(places.home, editor, 'User/globalStorage/state.vscdb'), SCHEMA);
    const set = (key: string, value: unknown) =>
      put(db, 'cursorDiskKV', { key, value: JSON.stringify(value) ?? null });
    const save = (id: string, chat: object = CHAT, bubbles: unknown[] = BUBBLES) => {
      const fullConversationHeadersOnly = bubbles.map((_, index) => ({ bubbleId: `b${index}` }));
      set(`composerData:${id}`, { fullConversationHeadersOnly, ...chat });
      bubbles.forEach((bubble, index) => set(`bubbleId:${id}:b${index}`, bubble));
    };
    return { places, db, set, save };
  }

  it.each([
    ['linux', '.config/Cursor'],
    ['darwin', 'Library/Application Support/Cursor'],
    ['win32', 'AppData/Roaming/Cursor'],
  ] as const)('is read on %s, without drafts or bubbles that were edited away', async (platform, editor) => {
    const { places, set, save } = setUp(editor);
    save('c');
    save('draft', {}, []);
    set('composerData:gone', undefined);
    set('bubbleId:c:leftover', { type: 1, text: 'An earlier wording' });
    const sessions = await readAll(cursor, { ...places, platform });
    expect(sessions).toMatchObject([
      {
        title: 'Brine',
        model: 'brine-1',
        ending: 'completed',
        usage: { input: 100 },
        plan: [{ status: 'done' }],
      },
    ]);
    expect(textsOf(sessions[0]!, 'user')).toEqual(['Salt the cucumbers']);
    expect(actionsOf(sessions[0]!.rows)).toMatchObject([
      { command: 'taste', outcome: 'failed', output: 'sour' },
      { path: '/jar/brine.txt', outcome: 'ok', diff: '@@\n- 2%\n+ 5%' },
      { outcome: 'interrupted' },
    ]);
  });

  it('restamps only the chat whose bubble changed in the -wal, and keeps its other rows', async () => {
    const { places, set, save } = setUp();
    save('a');
    save('b');
    const before = cursor.discover(places);
    const reader = cursor.open(before[0]!, places);
    const { rows } = (await reader.read())!;
    set('bubbleId:a:b4', { ...BUBBLES[4], text: 'Sealed.' });
    expect(cursor.discover(places).map(({ stamp }, index) => stamp === before[index]?.stamp)).toEqual([
      false,
      true,
    ]);
    expect((await reader.read())!.rows.filter((row) => !rows.includes(row))).toMatchObject([
      { text: 'Sealed.' },
    ]);
    expect(before[0]?.modifiedAt).toBe(5000);
  });

  it("finds an older chat's folder through its workspace, and a subagent's parent through its header", async () => {
    const { places, db, save } = setUp();
    const workspace = '.config/Cursor/User/workspaceStorage/w';
    writeFiles(places.home, { [`${workspace}/workspace.json`]: '{"folder":"file:///my%20jar"}' });
    const value = { allComposers: [{ composerId: 'a' }] };
    put(liveDatabase(join(places.home, workspace, 'state.vscdb'), SCHEMA), 'ItemTable', {
      key: 'composer.composerData',
      value,
    });
    db.exec('CREATE TABLE composerHeaders (composerId, workspaceId, value)');
    put(db, 'composerHeaders', {
      composerId: 'b',
      workspaceId: 'w',
      value: { subagentInfo: { parentComposerId: 'a' } },
    });
    save('a', { conversation: BUBBLES }, []);
    save('b', {});
    expect(await readAll(cursor, places)).toMatchObject([
      { cwd: '/my jar', parentId: null },
      { cwd: '/my jar', parentId: 'a' },
    ]);
  });

  it('falls back on the transcript when the record of a chat is damaged', async () => {
    const { places, set } = setUp();
    set('composerData:c', 'no object');
    await expect(readAll(cursor, places)).rejects.toThrow('damaged');
    writeFiles(places.home, { [TRANSCRIPT]: jsonl(LINES) });
    expect(await readAll(cursor, places)).toMatchObject([{ cwd: '/big/jar-one', skippedRecords: 1 }]);
  });

  it('survives wrong types in any record', async () => {
    const { places, save } = setUp();
    const read = ([chat, ...bubbles]: object[]) => {
      save('c', chat, bubbles);
      return readAll(cursor, places);
    };
    await expectToSurvive(damagedJson([CHAT, ...BUBBLES]), await read([CHAT, ...BUBBLES]), read);
  });
});

it('keeps the answers to Cursor’s questions by their labels, and resolves a shell edit', async () => {
  const questions = [
    { id: 'h', prompt: 'Herbs?', options: [{ id: 'd', label: 'Dill' }] },
    { id: 's', prompt: 'Salt?' },
  ];
  const result =
    'User questions responses:\nQuestion h: Selected option(s) d, freeform: fresh\nQuestion s: A pinch';
  const session = await readOnly(cursor, {
    [TRANSCRIPT]: jsonl([
      line('assistant', { type: 'tool-call', toolCallId: 'q', toolName: 'AskQuestion', args: { questions } }),
      line('tool', { toolCallId: 'q', result }),
      line('assistant', {
        type: 'tool_use',
        name: 'Shell',
        input: { command: 'rm lid', working_directory: '/big/jar-one' },
      }),
      { type: 'turn_ended', status: 'success' },
    ]),
  });
  expect(saidIn(session)).toEqual(['Herbs? → Dill\nfresh', 'Salt? → A pinch']);
  expect(filesChanged(session.rows)).toEqual(['/big/jar-one/lid']);
});
