import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, it } from 'vitest';
import { copilot } from '../../electron/agents/copilot/index.ts';
import { actionsOf, filesChanged } from '../../electron/agents/kit/describe.ts';
import {
  agentHome,
  jsonl,
  placesAt,
  plansIn,
  readAll,
  readOnly,
  saidIn,
  textsOf,
  writeFiles,
} from '../support/agent-home.ts';
import { documentProperties, logProperties } from '../support/reader-properties.ts';

const AT = '2026-03-02T10:00:00.000Z';
const FOLDER = '.copilot/session-state/s1';
const FILE = `${FOLDER}/events.jsonl`;

const event = (type: string, data = {}, more = {}) => ({ type, data, ...more });
const START = event('session.start', { sessionId: 's1', selectedModel: 'gpt', context: { cwd: '/bakery' } });
const user = (content: string) => event('user.message', { content });
const says = (content: string) => event('assistant.message', { content, toolRequests: [] });
const calls = (toolCallId: string, name: string, args: object) => [
  event('assistant.message', { content: '', toolRequests: [{ toolCallId, name, arguments: args }] }),
  event('tool.execution_start', { toolCallId, toolName: name, arguments: args }),
];
const done = (toolCallId: string, data = {}) =>
  event('tool.execution_complete', { toolCallId, success: true, ...data });
const usage = (outputTokens: number) => ({ inputTokens: 100, cacheReadTokens: 60, outputTokens });
const spent = (output: number, sourceSessionId = 's1') =>
  event('session.usage_record', { usage: { ...usage(output), accounting: { sourceSessionId } } });
const log = (records: object[]) =>
  jsonl(records.map((record, n) => ({ id: `e${n}`, timestamp: AT, ...record })));
const read = (...records: object[]) => readOnly(copilot, { [FILE]: log([START, ...records]) });

const BUSY_DAY = [
  spent(1000, 'parent-of-fork'),
  user('Raise the heat, 温度'),
  spent(1),
  ...calls('c1', 'edit', { path: 'oven.ts', old_str: '180', new_str: '220' }),
  done('c1', { result: { detailedContent: '--- a\n+++ b\n@@ -1 +1 @@\n-180\n+220\n' } }),
  ...calls('c2', 'bash', { command: 'make' }),
  done('c2', { shellExecution: { exitCode: 2 } }),
  ...calls('c3', 'task', { prompt: 'Write notes' }),
  ...[
    user('Write notes'),
    spent(2),
    ...calls('c4', 'create', { path: 'notes.md' }),
    done('c4'),
    says('Written'),
  ].map((record) => ({ ...record, agentId: 'helper' })),
  done('c3', { result: { content: 'Written' } }),
  says('Raised'),
  event('session.compaction_complete', {
    summaryContent: 'Ovens',
    preCompactionTokens: 90,
  }),
];

describe('the Copilot CLI reader', () => {
  logProperties({ agent: copilot, files: { [FILE]: log([START, ...BUSY_DAY]) }, file: FILE });

  it('reads words, outcomes and diffs', async () => {
    const session = await read(...BUSY_DAY);
    expect([textsOf(session, 'user'), textsOf(session, 'assistant')]).toEqual([
      ['Raise the heat, 温度'],
      ['Raised'],
    ]);
    expect(actionsOf(session.rows).slice(0, 3)).toMatchObject([
      { path: '/bakery/oven.ts', diff: '@@ -1 +1 @@\n-180\n+220', outcome: 'ok' },
      { command: 'make', outcome: 'failed' },
      { tool: 'task', output: 'Written' },
    ]);
    expect(session.rows.at(-1)).toMatchObject({ tokensBefore: 90, tokensAfter: null, summary: 'Ovens' });
  });

  it('counts a subagent’s edits and usage, but not what a fork replays', async () => {
    const session = await read(...BUSY_DAY);
    expect(filesChanged(session.rows)).toEqual(['/bakery/oven.ts', '/bakery/notes.md']);
    expect(session).toMatchObject({
      usage: { input: 80, output: 3 },
      samples: [
        { output: 1, model: 'gpt' },
        { output: 2, aside: true },
      ],
    });
  });

  it.each([
    ['open', [{ ...says('A subagent is done'), agentId: 'helper' }]],
    ['waiting', [...calls('c', 'bash', {}), event('permission.requested')]],
    ['open', [...calls('c', 'bash', {}), event('permission.requested'), event('permission.completed')]],
    ['stopped', [...calls('c', 'bash', {}), event('abort')]],
    ['completed', [says('The server is up'), event('abort')]],
    ['failed', [event('session.error', { message: 'Offline' })]],
  ])('ends %s (case %#)', async (ending, records) => {
    expect((await read(user('Go'), ...records)).ending).toBe(ending);
  });

  it('knows when a limit resets', async () => {
    const error = event('session.error', { errorType: 'rate_limit', message: 'Please try again in 20s.' });
    expect(await read(user('Go'), error)).toMatchObject({
      ending: 'limited',
      limitResetsAt: Date.parse(AT) + 20_000,
    });
  });

  it('follows a rewind, which rewrites the file', async () => {
    const places = agentHome({ [FILE]: log([START, user('One'), user('Dropped')]) });
    const reader = copilot.open(copilot.discover(places)[0]!, places);
    await reader.read();
    writeFiles(places.home, { [FILE]: log([START, user('One'), event('session.info'), user('Two')]) });
    expect(textsOf((await reader.read())!, 'user')).toEqual(['One', 'Two']);
  });

  it('takes the name and the plan from beside the log, and leaves nothing there', async () => {
    const places = agentHome({
      [FILE]: log([START]),
      [`${FOLDER}/workspace.yaml`]: "id: s1\r\nname: 'Jo''s: oven'\r\n",
    });
    const folder = join(places.home, FOLDER);
    new Database(join(folder, 'session.db'))
      .exec(
        "CREATE TABLE todos (title, status); INSERT INTO todos VALUES ('Knead', 'done'), ('Bake', 'blocked')",
      )
      .close();
    expect(await readAll(copilot, places)).toMatchObject([
      {
        title: "Jo's: oven",
        plan: [
          { text: 'Knead', status: 'done' },
          { text: 'Bake', status: 'pending' },
        ],
      },
    ]);
    expect(readdirSync(folder)).toEqual(['events.jsonl', 'session.db', 'workspace.yaml']);
  });

  it('reads the session when its database is damaged', async () => {
    const session = await readOnly(copilot, {
      [FILE]: log([START, user('Go')]),
      [`${FOLDER}/session.db`]: 'junk',
    });
    expect(session).toMatchObject({ plan: [], rows: [{ text: 'Go' }] });
  });

  it('reads an older flat log under COPILOT_HOME', async () => {
    const shutdown = (output: number) =>
      event('session.shutdown', { modelMetrics: { gpt: { usage: usage(output) } } });
    const { home } = agentHome({
      'other/session-state/s1.jsonl': log([
        event('session.info', { message: 'Folder /bakery has been added to trusted folders.' }),
        ...calls('c1', 'str_replace_editor', { command: 'create', path: 'a.md', file_text: 'Rye' }),
        done('c1'),
        ...calls('c2', 'bash', { command: 'make' }),
        done('c2', { result: { content: 'no\n<exited with exit code 2>' } }),
        ...calls('c3', 'update_todo', { todos: '- [x] Knead' }),
        shutdown(3),
        shutdown(5),
      ]),
    });
    const [session] = await readAll(copilot, placesAt(home, { env: { COPILOT_HOME: join(home, 'other') } }));
    expect(session).toMatchObject({
      nativeId: 's1',
      usage: { output: 5 },
      plan: [{ text: 'Knead', status: 'done' }],
      rows: [{ path: '/bakery/a.md', diff: '+Rye' }, { outcome: 'failed' }, { tool: 'update_todo' }],
    });
  });

  it('names the process of the newest lock', () => {
    const places = agentHome({ [`${FOLDER}/inuse.11.lock`]: '', [`${FOLDER}/inuse.22.lock`]: '' });
    utimesSync(join(places.home, FOLDER, 'inuse.22.lock'), 1, 1);
    const presence = (file: string) =>
      copilot.presence!({ nativeId: 's1', file: join(places.home, file), cwd: null }, places);
    expect([presence(FILE), presence('s2/events.jsonl')]).toEqual([{ pid: 11, waiting: false }, null]);
  });
});

describe('the Copilot CLI reader, on single JSON files', () => {
  const file = '.copilot/history-session-state/session_s1_1758899356679.json';
  const chatMessages = [
    {
      role: 'user',
      content: '<current_datetime>Now</current_datetime>\n\nList it\n\n<reminder>\nPlan\n</reminder>',
    },
    {
      role: 'assistant',
      tool_calls: [{ id: 'c', function: { name: 'bash', arguments: '{"command":"ls"}' } }],
    },
    { role: 'tool', tool_call_id: 'c', content: 'rye' },
    { role: 'assistant', content: 'Rye' },
  ];
  const files = { [file]: JSON.stringify({ sessionId: 's1', startTime: AT, chatMessages }) };
  documentProperties({ agent: copilot, files, file });

  it('reads the chat', async () => {
    expect(await readOnly(copilot, files)).toMatchObject({
      ending: 'completed',
      rows: [{ text: 'List it' }, { command: 'ls', outcome: 'ok' }, { text: 'Rye' }],
    });
  });

  it('prefers the log that the session moved on to', async () => {
    expect((await readOnly(copilot, { ...files, [FILE]: log([START, user('Later')]) })).rows).toMatchObject([
      { text: 'Later' },
    ]);
  });
});

it('keeps what the person said to Copilot’s questions, calls and plans', async () => {
  const session = await read(
    ...calls('a', 'ask_user', { question: 'Flour?' }),
    done('a', { result: { content: 'User selected: Rye' } }),
    ...calls('b', 'bash', { command: 'burn' }),
    done('b', {
      success: false,
      error: { message: 'The user rejected this tool call. User feedback: Too hot' },
    }),
    ...calls('c', 'bash', { command: 'cat log' }),
    done('c', { result: { content: 'User responded: not to us' } }),
    ...calls('d', 'exit_plan_mode', { summary: 'Fry' }),
    done('d', {
      result: {
        content: 'Plan not approved. User feedback:\n\nBake\n\nPlease update the plan and try again.',
      },
    }),
    event('omen'),
  );
  expect(saidIn(session)).toEqual(['Flour? → Rye', 'bash: burn → Too hot', 'Plan: Fry → Bake']);
  expect([plansIn(session), session.unknownKinds]).toEqual([['rejected: Fry'], { omen: 1 }]);
});

it.each([
  ['a second run that was killed', undefined, [100, 50]],
  ['totals that go on', [400, 50], [400, 50]],
  ['totals that start again, and end up larger', [300, 40], [400, 50]],
])('counts older Copilot’s usage once with %s', async (_name, second, [input, output]) => {
  const reply = (outputTokens: number) => event('assistant.message', { content: 'Done', outputTokens });
  const shutdown = ([inputTokens, outputTokens]: number[]) =>
    event('session.shutdown', { modelMetrics: { gpt: { usage: { inputTokens, outputTokens } } } });
  const session = await read(
    reply(10),
    shutdown([100, 10]),
    event('session.resume'),
    reply(40),
    ...(second ? [shutdown(second)] : []),
  );
  expect(session.usage).toMatchObject({ input, output });
  expect(session.samples).toMatchObject(Array(2).fill({ model: 'gpt', at: Date.parse(AT) }));
});
