import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { gemini } from '../../electron/agents/gemini/index.ts';
import { actionsOf } from '../../electron/agents/kit/describe.ts';
import { agentHome, jsonl, placesAt, readAll, readOnly, saidIn, textsOf } from '../support/agent-home.ts';
import { documentProperties, logProperties } from '../support/reader-properties.ts';

const AT = '2026-03-02T10:00:00.000Z';
const FILE = '.gemini/tmp/bakery/chats/session-1.jsonl';
const HEADER = { sessionId: 's1', startTime: AT };
const TOKENS = { input: 100, cached: 60, output: 5, thoughts: 2 };

const note = (id: string, type: string, content: unknown) => ({ id, type, timestamp: AT, content });
const user = (id: string, text: string) => note(id, 'user', [{ text }]);
const says = (id: string, text: string, more = {}) => ({
  ...note(id, 'gemini', text),
  tokens: TOKENS,
  model: 'pro',
  ...more,
});
const shell = (command: string, status: string, output?: string) => ({
  name: 'run_shell_command',
  args: { command },
  status,
  result: [{ functionResponse: { response: { output } } }],
});
const edit = {
  name: 'replace',
  args: { file_path: 'oven.ts' },
  status: 'success',
  resultDisplay: { filePath: '/bakery/oven.ts', fileDiff: '--- a\n+++ b\n@@ -1 +1 @@\n-180\n+220\n' },
};
const todos = {
  name: 'write_todos',
  status: 'success',
  args: { todos: [{ description: 'Knead', status: 'pending' }] },
};
const filesOf = (records: object[]) => ({
  [FILE]: jsonl([HEADER, ...records]),
  '.gemini/tmp/bakery/.project_root': '/bakery\n',
});
const read = (...records: object[]) => readOnly(gemini, filesOf(records));

const BUSY_DAY = [
  user('context', '<session_context>\nToday\n</session_context>'),
  user('u1', '<hook_context>Use rye</hook_context>\n\nRaise the heat, 温度'),
  says('a1', 'Looking', { thoughts: [{ subject: 'Heat', description: 'More' }] }),
  says('a1', 'Looking', { toolCalls: [shell('make', 'scheduled')] }),
  says('a1', 'Looking', {
    toolCalls: [shell('make', 'success', 'Output: no\nExit Code: 2\nProcess Group PGID: 7'), edit, todos],
  }),
  note('r1', 'user', [{ functionResponse: {} }]),
  says('a2', 'Raised'),
  user('u2', 'Thanks'),
  says('a3', 'Welcome'),
  user('snapshot', '<state_snapshot>Ovens</state_snapshot>'),
  note('canned', 'gemini', [{ text: 'Got it. Thanks for the additional context!' }]),
  user('u2-copy', 'Thanks'),
  note('a3-copy', 'gemini', [{ text: 'Hmm', thought: true }, { text: 'Welcome' }]),
  { $patch: { removeIds: ['u1', 'a1', 'r1', 'a2', 'u2', 'a3'] } },
  user('u3', 'Thanks'),
  says('a4', 'Again'),
  user('u4', 'Never mind'),
  says('a5', 'Dropped'),
  { $rewindTo: 'u4' },
  { $set: { summary: 'Oven heat', lastUpdated: '2027-01-01T00:00:00Z' } },
];

describe('the Gemini CLI reader', () => {
  logProperties({ agent: gemini, files: filesOf(BUSY_DAY), file: FILE });

  it('keeps what compaction removed, without its copies, and drops what was rewound', async () => {
    const session = await read(...BUSY_DAY);
    expect(textsOf(session, 'user')).toEqual(['Raise the heat, 温度', 'Thanks', 'Thanks']);
    expect(textsOf(session, 'assistant')).toEqual(['Looking', 'Raised', 'Welcome', 'Again']);
    expect(session.rows.filter(({ kind }) => kind === 'compaction')).toMatchObject([{ summary: 'Ovens' }]);
    expect(session).toMatchObject({
      cwd: '/bakery',
      title: 'Oven heat',
      ending: 'completed',
      updatedAt: Date.parse(AT),
      plan: [{ text: 'Knead', status: 'pending' }],
      usage: { input: 200, cacheRead: 300, output: 35 },
    });
  });

  it('takes an exit code from the verdict, not from what the command printed', async () => {
    const quoting = says('a9', '', {
      toolCalls: [shell('cat log', 'success', 'Output: a\nExit Code: 1\nb')],
    });
    expect(actionsOf((await read(...BUSY_DAY, quoting)).rows)).toMatchObject([
      { command: 'make', outcome: 'failed' },
      { path: '/bakery/oven.ts', outcome: 'ok', diff: '@@ -1 +1 @@\n-180\n+220' },
      { tool: 'write_todos' },
      { command: 'cat log', outcome: 'ok' },
    ]);
  });

  it('rewinds to the original of a copied prompt', async () => {
    const session = await read(...BUSY_DAY, { $rewindTo: 'u2-copy' });
    expect(textsOf(session, 'assistant')).toEqual(['Looking', 'Raised']);
  });

  it.each([{ $rewindTo: 'u' }, { $patch: { removeIds: ['u'] } }])(
    'keeps a prompt that %j takes back',
    async (removal) => {
      expect(await read(user('u', 'Go'), removal)).toMatchObject({
        ending: 'failed',
        rows: [{ text: 'Go', takenBack: true }],
      });
    },
  );

  it('keeps a turn that was cancelled halfway, and shows a prompt that was sent again once', async () => {
    const working = { id: 'a', type: 'gemini', toolCalls: [{ name: 'glob', status: 'success' }] };
    expect(await read(user('u', 'Go'), working, { $rewindTo: 'u' })).toMatchObject({
      ending: 'stopped',
      rows: [{ text: 'Go', takenBack: true }, { tool: 'glob' }],
    });
    expect((await read(user('u', 'Go'), { $rewindTo: 'u' }, user('v', 'Go'))).rows).toMatchObject([
      { id: 'v' },
    ]);
  });

  it('knows when a limit resets', async () => {
    const error = note('e', 'error', '[API Error: Your quota will reset after 1h2m3s.]');
    expect(await read(user('u', 'Go'), error)).toMatchObject({
      ending: 'limited',
      limitResetsAt: Date.parse(AT) + 3_723_000,
    });
  });

  it('takes only what is new from a rewritten message list', async () => {
    const messages = [user('x', 'Go'), note('y', 'gemini', 'Gone'), user('z', 'New')];
    const session = await read(user('u', 'Go'), says('a', 'Gone'), { $set: { messages } });
    expect(session.rows).toMatchObject([{ text: 'Go' }, { text: 'Gone' }, { text: 'New' }]);
  });

  it('marks a killed call interrupted once the session goes on', async () => {
    const killed = [user('u', 'Go'), says('a', '', { toolCalls: [shell('make', 'scheduled')] })];
    expect(actionsOf((await read(...killed)).rows)).toMatchObject([{ outcome: 'running' }]);
    expect(actionsOf((await read(...killed, user('v', 'On'))).rows)).toMatchObject([
      { outcome: 'interrupted' },
    ]);
  });

  it('does not take what Gemini puts in place of a missing reply for the model’s answer', async () => {
    const { rows, ending } = await read(
      user('u', 'Bake'),
      says('a', '', { toolCalls: [shell('make', 'cancelled')] }),
      note('b', 'gemini', [{ text: '[The previous response was interrupted before it completed.]' }]),
    );
    expect([rows.map(({ kind }) => kind), ending]).toEqual([['user', 'action'], 'stopped']);
  });

  it('finds a subagent under GEMINI_CLI_HOME, and its folder in projects.json', async () => {
    const { home } = agentHome({
      'other/.gemini/projects.json': '{"projects":{"C:\\\\bakery":"bakery"}}',
      'other/.gemini/tmp/bakery/chats/s0/s1.jsonl': jsonl([HEADER, user('u', 'Count')]),
    });
    const sessions = await readAll(gemini, placesAt(home, { env: { GEMINI_CLI_HOME: join(home, 'other') } }));
    expect(sessions).toMatchObject([{ parentId: 's0', cwd: 'C:\\bakery', rows: [{ kind: 'system' }] }]);
  });
});

describe('the Gemini CLI reader, on single JSON files', () => {
  const file = `.gemini/tmp/${createHash('sha256').update('/bakery').digest('hex')}/chats/session-1.json`;
  const messages = [
    note('u', 'user', 'Fix @oven.ts\n--- Content from referenced files ---\n180'),
    says('a', '', { toolCalls: [edit] }),
    says('b', 'Fixed'),
  ];
  const document = JSON.stringify({ ...HEADER, messages });
  documentProperties({ agent: gemini, files: { [file]: document }, file });

  it('recovers the working folder from its hash', async () => {
    expect(await readOnly(gemini, { [file]: document })).toMatchObject({
      cwd: '/bakery',
      ending: 'completed',
      rows: [{ text: 'Fix @oven.ts' }, { action: 'edit' }, { text: 'Fixed' }],
    });
  });

  it('passes over the copies that upgrades leave', () => {
    const places = agentHome({ ...filesOf([]), [file]: document, [FILE.slice(0, -1)]: document });
    expect(gemini.discover(places)).toMatchObject([{ file: join(places.home, FILE) }]);
  });
});

it('keeps what the person said to Gemini mid-turn', async () => {
  const asked = (name: string, args: object, output: string) => ({
    ...shell('', 'success', output),
    name,
    args,
  });
  const toolCalls = [
    asked(
      'ask_user',
      { questions: [{ question: 'Salt?' }, { question: 'Flour?' }] },
      '{"answers":{"1":"Rye"}}',
    ),
    asked('exit_plan_mode', {}, 'Plan rejected. User feedback: Bake\n\nThe plan is stored at: /p'),
  ];
  const session = await read(
    says('a1', '', { toolCalls }),
    note('u1', 'user', [
      { text: 'User steering update:\n<user_input>\nAdd seeds\n</user_input>\nRe-plan.' },
      { functionResponse: {} },
    ]),
    user('u2', 'Background execution update:\nDone'),
    user(
      'u3',
      'I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\n```\nrye\n```',
    ),
    note('x', 'omen', ''),
  );
  expect(saidIn(session)).toEqual(['Flour? → Rye', 'Plan → Bake', 'Add seeds']);
  expect(session).toMatchObject({ samples: [{ id: 'a1', model: 'pro' }], unknownKinds: { omen: 1 } });
  expect(session.rows.at(-1)).toMatchObject({ command: 'ls', byPerson: 'shared' });
});
