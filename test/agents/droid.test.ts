import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { droid } from '../../electron/agents/droid/index.ts';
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
import { logProperties } from '../support/reader-properties.ts';

const AT = '2026-03-02T10:00:00.000Z';
const FILE = '.factory/sessions/-bakery/s1.jsonl';
const START = {
  type: 'session_start',
  id: 's1',
  cwd: '/bakery',
  title: 'Raise',
  sessionTitle: 'New Session',
};

const message = (role: string, content: object[], more = {}) => ({
  type: 'message',
  message: { role, content, ...more },
});
const text = (words: string) => ({ type: 'text', text: words });
const user = (words: string, more = {}) => message('user', [text(words)], more);
const tool = (id: string, name: string, input: object, content: string, more = {}) => [
  message('assistant', [{ type: 'tool_use', id, name, input }]),
  message('user', [{ type: 'tool_result', tool_use_id: id, content, ...more }]),
];
const outcome = (reason: string) => ({ type: 'agent_turn_outcome', reason });
const log = (records: object[]) =>
  jsonl(records.map((record, n) => ({ id: `m${n}`, timestamp: AT, ...record })));
const read = (...records: object[]) => readOnly(droid, { [FILE]: log([START, ...records]) });

const diffLines = [
  { type: 'unchanged', content: 'heat' },
  { type: 'removed', content: '180' },
  { type: 'added', content: '220' },
];
const BUSY_DAY = [
  user('Context for the model', { visibility: 'llm_only' }),
  message('user', [
    text('<system-reminder>Today</system-reminder>'),
    text('Raise the heat in @oven.ts, 温度'),
    text('Contents of /bakery/oven.ts (lines 1-2 of 2):\n180'),
  ]),
  ...tool('c1', 'Edit', { file_path: 'oven.ts' }, JSON.stringify({ success: true, diffLines })),
  ...tool(
    'c2',
    'ApplyPatch',
    { input: '*** Begin Patch\n*** Add File: a.md\n+A\n*** Delete File: b.md\n*** End Patch' },
    '{"success":true}',
  ),
  ...tool('c3', 'Execute', { command: 'make' }, 'Error: Command failed (exit code: 2)'),
  ...tool('c4', 'Execute', { command: 'cat log' }, 'Error: an old one', { is_error: false }),
  ...tool('c5', 'Execute', { command: 'sleep 9' }, 'Error: Command terminated by signal: SIGTERM', {
    is_error: true,
  }),
  { type: 'todo_state', todos: { todos: '1. [completed] Knead\n2. [in_progress] Bake' } },
  { type: 'compaction_state', summaryText: 'Ovens' },
  message('assistant', [{ type: 'thinking', thinking: 'Hot' }, text('Raised')], { modelId: 'opus' }),
  outcome('completed'),
  message('user', [], { visibility: 'user_only', hookEventName: 'Stop' }),
];

describe('the Droid reader', () => {
  logProperties({ agent: droid, files: { [FILE]: log([START, ...BUSY_DAY]) }, file: FILE });

  it('reads words, outcomes, diffs and the plan', async () => {
    const session = await read(...BUSY_DAY);
    expect(textsOf(session, 'user')).toEqual(['Raise the heat in @oven.ts, 温度']);
    expect(filesChanged(session.rows)).toEqual(['/bakery/oven.ts', '/bakery/a.md', '/bakery/b.md']);
    expect(actionsOf(session.rows)).toMatchObject([
      { diff: ' heat\n-180\n+220' },
      { diff: '@@ Add File: a.md\n+A\n@@ Delete File: b.md' },
      { outcome: 'failed' },
      { outcome: 'ok' },
      { outcome: 'interrupted' },
    ]);
    expect(session).toMatchObject({
      title: null,
      model: 'opus',
      ending: 'completed',
      plan: [
        { text: 'Knead', status: 'done' },
        { text: 'Bake', status: 'active' },
      ],
    });
  });

  it('knows when a limit resets', async () => {
    const notice = user('BYOK Error: 429 Please try again in 20s.', { visibility: 'user_only' });
    expect(await read(user('Go'), notice, outcome('model_rate_limited'))).toMatchObject({
      ending: 'limited',
      limitResetsAt: Date.parse(AT) + 20_000,
      rows: [{ kind: 'user' }, { kind: 'error' }],
    });
  });

  it.each([
    ['model_request_rejected', 'failed'],
    ['model_authentication_failed', 'failed'],
    ['permission_rejected', 'stopped'],
    ['cancelled', 'stopped'],
    ['spec_handoff', 'completed'],
  ])('reads a turn that ends with %s as %s', async (reason, ending) => {
    expect(await read(user('Go'), outcome(reason))).toMatchObject({ ending });
  });

  it.each([
    ['failed', false, 'Command timed out after 60 seconds. Consider increasing the timeout.\n\n3 passed'],
    ['ok', false, 'Command timed out after 60 seconds.\n\n[Process exited with code 0]'],
    ['interrupted', true, 'Error: Exec ended early: insufficient permission to proceed.'],
    ['interrupted', true, 'Error: Execute call rejected: missing required parameter "riskLevel".'],
  ])('reads a command as %s when is_error is %s and it says %j', async (outcome, isError, output) => {
    const { rows } = await read(...tool('c', 'Execute', { command: 'make' }, output, { is_error: isError }));
    expect(rows).toMatchObject([{ outcome }]);
  });

  it('follows the usage in the settings beside the log', async () => {
    const places = agentHome({ [FILE]: log([START]) });
    const [source] = droid.discover(places);
    const reader = droid.open(source!, places);
    expect((await reader.read())!.usage.input).toBe(0);
    const settings = { model: 'opus', tokenUsage: { inputTokens: 9, cacheCreationTokens: 4 } };
    writeFiles(places.home, { [FILE.replace('.jsonl', '.settings.json')]: JSON.stringify(settings) });
    expect(droid.discover(places)[0]!.stamp).not.toBe(source!.stamp);
    expect(await reader.read()).toMatchObject({ model: 'opus', usage: { input: 9, cacheWrite: 4 } });
  });

  it('finds a subagent, in the flat layout, under FACTORY_HOME_OVERRIDE', async () => {
    const { home } = agentHome({
      'other/.factory/sessions/s1.jsonl': log([{ ...START, callingSessionId: 's0' }, user('Count')]),
    });
    const sessions = await readAll(
      droid,
      placesAt(home, { env: { FACTORY_HOME_OVERRIDE: join(home, 'other') } }),
    );
    expect(sessions).toMatchObject([{ parentId: 's0', rows: [{ kind: 'system' }] }]);
  });
});

it('keeps what the person said to Droid’s questions and plans', async () => {
  const session = await read(
    ...tool(
      'a',
      'AskUser',
      {},
      '1. [question] Flour?\n[answer] Rye\nor spelt\n\n2. [question] Salt?\n[answer] No',
    ),
    ...tool('b', 'ExitSpecMode', { plan: '# Bake' }, '{"approved":true,"userComment":"Gently"}'),
    { type: 'omen' },
  );
  expect(saidIn(session)).toEqual(['Flour? → Rye\nor spelt', 'Salt? → No', 'Plan: Bake → Gently']);
  expect([plansIn(session), session.unknownKinds]).toEqual([['approved: # Bake'], { omen: 1 }]);
});
