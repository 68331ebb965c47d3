import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { codex } from '../../electron/agents/codex/index.ts';
import { CLIENT_ID_PREFIX } from '../../electron/agents/codex/marks.ts';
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
const id = (n: number) => `0190000${n}-0000-7000-8000-000000000000`;
const fileOf = (name: string) => `.codex/sessions/2026/03/02/rollout-2026-03-02T10-00-00-${name}.jsonl`;
const FILE = fileOf(id(1));
const PATCH = '*** Begin Patch\n*** Update File: oven.ts\n@@\n-180\n+220\n*** End Patch';

const meta = (more = {}) => ({ type: 'session_meta', payload: { id: id(1), cwd: '/bakery', ...more } });
const event = (type: string, more = {}) => ({ type: 'event_msg', payload: { type, ...more } });
const model = (type: string, more = {}) => ({ type: 'response_item', payload: { type, ...more } });
const item = (type: string, more = {}) => event('item_completed', { item: { type, ...more } });
const script = (call_id: string, input: string) =>
  model('custom_tool_call', { call_id, name: 'exec', input });
const call = (call_id: string, name: string, args: object) =>
  model('function_call', { call_id, name, arguments: JSON.stringify(args) });
const output = (call_id: string, text: unknown) => model('function_call_output', { call_id, output: text });
const ran = (command: string, exit_code: number) =>
  item('CommandExecution', { command: ['/bin/zsh', '-lc', command], exit_code, aggregated_output: 'out' });
const tokens = (output_tokens: number) => ({ input_tokens: 100, cached_input_tokens: 60, output_tokens });
const count = (total: number, last: number) =>
  event('token_count', { info: { total_token_usage: tokens(total), last_token_usage: tokens(last) } });
const turn = (text: string, spent: number) => [
  event('task_started'),
  item('UserMessage', { content: [{ text }] }),
  item('AgentMessage', { content: [{ text: `Re: ${text}` }] }),
  { type: 'token_usage_record', payload: { usage: tokens(spent) } },
  event('task_complete', { last_agent_message: 'Re' }),
];
const log = (records: object[], first = 0) =>
  jsonl(records.map((record, n) => ({ timestamp: AT, ordinal: first + n, ...record })));
const read = (...records: object[]) => readOnly(codex, { [FILE]: log([meta(), ...records]) });

const CURRENT = [
  { type: 'turn_context', payload: { model: 'gpt' } },
  event('task_started'),
  model('message', { role: 'user', content: [{ text: '<environment_context></environment_context>' }] }),
  item('UserMessage', {
    id: 'u',
    content: [{ text: 'Raise the heat, 温度' }, { image_url: 'data:image/png;base64,AA' }],
  }),
  item('Reasoning', { summary_text: ['Hot'] }),
  script('c1', `await tools.update_plan({plan: [{step: 'Edit it', status: "in_progress"}]})`),
  output('c1', 'Script completed\nOutput:\n{}'),
  script('c2', `await tools.apply_patch(${JSON.stringify(PATCH)})`),
  item('FileChange', { changes: { '/bakery/oven.ts': { unified_diff: '@@ -1 +1 @@\n-180\n+220\n' } } }),
  output('c2', 'Script completed\nOutput:\n{}'),
  script('c3', 'await tools.exec_command({cmd: "make"}); await tools.exec_command({cmd: "make test"})'),
  ran('make', 0),
  ran('make test', 2),
  output('c3', 'Script completed\nOutput:\n'),
  { type: 'token_usage_record', payload: { response_id: 'r', usage: tokens(7) } },
  count(7, 7),
  { type: 'compacted', payload: { message: 'Another language model started to solve this problem:\nOvens' } },
  event('task_complete', { last_agent_message: 'Done' }),
];
const OLDER = [
  model('message', { role: 'user', content: [{ text: '# AGENTS.md instructions' }] }),
  event('user_message', {
    message: '# Context from my IDE setup:\n\n## My request for Codex:\nRaise the heat',
  }),
  event('agent_reasoning', { text: 'Hot' }),
  call('c1', 'shell', { command: ['bash', '-lc', 'make'] }),
  output('c1', '{"output":"no rule","metadata":{"exit_code":2}}'),
  call('c2', 'shell', { command: ['apply_patch', PATCH] }),
  output('c2', 'Exit code: 0\nOutput:\nSuccess'),
  call('c3', 'exec_command', { cmd: 'make slow' }),
  output('c3', 'Process running with session ID 41\nOutput:\n'),
  call('c4', 'write_stdin', { session_id: 41 }),
  output('c4', 'Process exited with code 1\nOutput:\nburnt'),
  call('c5', 'shell', { command: ['grep', 'Exit code', 'log'] }),
  output('c5', 'Exit code: 0\nOutput:\nExit code: 9'),
  count(5, 5),
  count(5, 5),
  event('agent_message', { message: 'Raised' }),
  model('message', { role: 'assistant', content: [{ text: 'Raised' }] }),
  count(8, 3),
  event('user_message', { message: 'Never mind' }),
  event('agent_message', { message: 'Dropped' }),
  event('thread_rolled_back', { num_turns: 1 }),
];
const BARE_ITEMS = [
  {
    type: 'message',
    role: 'user',
    content: [{ text: '<environment_context><cwd>/bakery</cwd></environment_context>' }],
  },
  { record_type: 'state' },
  { type: 'message', role: 'user', content: [{ text: 'List the loaves' }] },
  call('c', 'shell', { command: ['ls'] }).payload,
  output('c', '{"output":"rye","metadata":{"exit_code":0}}').payload,
  { type: 'message', role: 'assistant', content: [{ text: 'Rye' }] },
];

describe('the Codex reader', () => {
  logProperties({ agent: codex, files: { [FILE]: log([meta(), ...CURRENT]) }, file: FILE });

  it('shows what a script really ran, once', async () => {
    const session = await read(...CURRENT);
    expect(actionsOf(session.rows)).toMatchObject([
      { action: 'other', tool: 'update_plan', outcome: 'ok' },
      { action: 'edit', path: '/bakery/oven.ts', diff: '@@ -1 +1 @@\n-180\n+220', outcome: 'ok' },
      { command: 'make', outcome: 'ok' },
      { command: 'make test', outcome: 'failed' },
    ]);
    expect(session.rows[0]).toMatchObject({ text: 'Raise the heat, 温度', images: [{ data: 'AA' }] });
    expect(session.rows.at(-1)).toMatchObject({ kind: 'compaction', summary: 'Ovens' });
    expect(session).toMatchObject({
      model: 'gpt',
      plan: [{ text: 'Edit it', status: 'active' }],
      usage: { input: 40, cacheRead: 60, output: 7 },
    });
  });

  it('shows a command while it runs, and as interrupted after a stop', async () => {
    const running = [event('task_started'), script('c', 'tools.exec_command({"cmd":"sleep 9"})')];
    expect(await read(...running)).toMatchObject({
      ending: 'open',
      rows: [{ command: 'sleep 9', outcome: 'running' }],
    });
    expect(
      await read(...running, output('c', 'aborted by user'), event('turn_aborted'), ran('sleep 9', -1)),
    ).toMatchObject({
      ending: 'stopped',
      rows: [{ command: 'sleep 9', outcome: 'interrupted' }],
    });
  });

  it('takes the reset time from the window that is used up', async () => {
    const rate_limits = {
      primary: { used_percent: 100, resets_at: 5000 },
      secondary: { used_percent: 9, resets_at: 9000 },
    };
    const start = [event('task_started'), event('token_count', { rate_limits })];
    const error = { message: 'No more', codex_error_info: 'usage_limit_exceeded' };
    const limited = { ending: 'limited', limitResetsAt: 5_000_000 };
    expect(await read(...start, event('task_complete', { error }))).toMatchObject(limited);
    expect(await read(...start, event('task_complete'))).toMatchObject(limited);
    expect((await read(...start, event('task_complete', { last_agent_message: 'Done' }))).ending).toBe(
      'completed',
    );
    expect((await read(...start, event('task_complete', { error: { message: 'Offline' } }))).ending).toBe(
      'failed',
    );
  });

  const base = (segment: number, end: number) => ({
    history_base: { thread_id: id(segment), end_ordinal_exclusive: end },
  });
  const first = log([meta(), ...turn('One', 1), ...turn('Dropped', 2)]);

  it('joins the files of a thread that was rewound twice', async () => {
    const session = await readOnly(codex, {
      [FILE]: first,
      [fileOf(`${id(1)}_${id(2)}`)]: log([meta(base(1, 6)), ...turn('Two', 4), ...turn('Dropped too', 8)], 6),
      [fileOf(`${id(1)}_${id(3)}`)]: log([meta(base(2, 12)), ...turn('Three', 16)], 12),
    });
    expect(textsOf(session, 'user')).toEqual(['One', 'Two', 'Three']);
    expect(session.usage.output).toBe(31);
  });

  it('gives a fork the turns of its archived, compressed parent but not their usage', async () => {
    const places = agentHome({
      [`.codex/archived_sessions/rollout-x-${id(1)}.jsonl.zst`]: zstdCompressSync(first),
      [fileOf(id(2))]: log(
        [meta({ id: id(2), forked_from_id: id(1), ...base(1, 6) }), count(1, 1), ...turn('Mine', 4)],
        6,
      ),
    });
    const sessions = await readAll(codex, places);
    expect(
      sessions.map((session) => [textsOf(session, 'user'), session.usage.output, session.parentId]).sort(),
    ).toEqual([
      [['One', 'Dropped'], 3, null],
      [['One', 'Mine'], 4, null],
    ]);
  });

  it.each([9, 1])('says so when the history it refers to (%i) is gone or is itself', async (segment) => {
    const session = await readOnly(codex, { [FILE]: log([meta(base(segment, 6)), ...turn('Mine', 1)]) });
    expect(session.rows.map(({ kind }) => kind)).toEqual(['system', 'user', 'assistant']);
  });

  it('puts a subagent under its parent, without what it inherited', async () => {
    const child = meta({ parent_thread_id: id(0), subagent_history_start_ordinal: 7 });
    const session = await readOnly(codex, {
      [FILE]: log([child, meta({ id: id(0) }), ...turn('Theirs', 1), ...turn('Task', 2)]),
    });
    expect(session).toMatchObject({ nativeId: id(1), parentId: id(0), usage: { output: 2 } });
    expect(session.rows).toMatchObject([{ kind: 'system', text: 'Task' }, { text: 'Re: Task' }]);
  });

  it('shows what the person sent to a subagent from a card as theirs', async () => {
    const client_id = `${CLIENT_ID_PREFIX}1`;
    const session = await readOnly(codex, {
      [FILE]: log([
        meta({ parent_thread_id: id(0) }),
        ...turn('Task', 1),
        item('UserMessage', { client_id, content: [{ text: 'Mine' }] }),
        event('user_message', { client_id, message: 'Mine, in old events' }),
      ]),
    });
    expect(textsOf(session, 'system')).toEqual(['Task']);
    expect(textsOf(session, 'user')).toEqual(['Mine', 'Mine, in old events']);
  });

  it('does not take the opening of a thread for work on the turn that was left open', async () => {
    const opened = { ...event('thread_settings_applied'), timestamp: '2026-09-01T00:00:00.000Z' };
    expect((await read(event('task_started'), opened)).updatedAt).toBe(Date.parse(AT));
  });

  it('takes an open turn that a rewind went back to for stopped', async () => {
    const killed = [event('task_started'), call('c1', 'exec_command', { cmd: 'make' })];
    const session = await readOnly(codex, {
      [FILE]: log([meta(), ...killed, ...turn('Dropped', 1)]),
      [fileOf(`${id(1)}_${id(2)}`)]: log([meta(base(1, 3))], 3),
    });
    expect(session).toMatchObject({ ending: 'stopped', rows: [{ outcome: 'interrupted' }] });
  });

  it('follows CODEX_HOME, and notices a new name', async () => {
    const { home } = agentHome({ [FILE.replace('.codex', 'other')]: first });
    const places = placesAt(home, { env: { CODEX_HOME: join(home, 'other') } });
    const [before] = codex.discover(places);
    writeFiles(home, { 'other/session_index.jsonl': jsonl([{ id: id(1), thread_name: 'Ovens' }]) });
    expect(codex.discover(places)[0]!.stamp).not.toBe(before!.stamp);
    expect(await readAll(codex, places)).toMatchObject([{ title: 'Ovens' }]);
  });
});

describe('the Codex reader, on user_message and function_call events', () => {
  logProperties({ agent: codex, files: { [FILE]: log([meta(), ...OLDER]) }, file: FILE });

  it('reads words, outcomes, usage and a rollback', async () => {
    const session = await read(...OLDER);
    expect([textsOf(session, 'user'), textsOf(session, 'assistant')]).toEqual([
      ['Raise the heat'],
      ['Raised'],
    ]);
    expect(actionsOf(session.rows).filter(({ action }) => action === 'command')).toMatchObject([
      { command: 'make', outcome: 'failed', output: 'no rule' },
      { command: 'make slow', outcome: 'failed' },
      { command: "grep 'Exit code' log", outcome: 'ok' },
    ]);
    expect(filesChanged(session.rows)).toEqual(['/bakery/oven.ts']);
    expect(session).toMatchObject({ ending: 'completed', usage: { input: 80, output: 8 } });
  });

  it.each([
    ['turn ids', [event('task_started', { turn_id: id(0) })], event('task_started', { turn_id: id(2) })],
    ['the clock', [], { ...event('user_message', { message: 'Mine' }), timestamp: '2026-03-02T10:00:09Z' }],
  ])('tells a fork’s own usage from the copied by %s', async (_name, copied, own) => {
    const records = [meta({ forked_from_id: id(0) }), ...copied, count(50, 50), own, count(53, 3)];
    expect((await readOnly(codex, { [FILE]: log(records) })).usage.output).toBe(3);
  });

  it('leaves out the parent’s last count, which a forked subagent repeats before it answers', async () => {
    const records = [
      meta({ forked_from_id: id(0), parent_thread_id: id(0) }),
      ...[event('task_started', { turn_id: id(0) }), count(50, 50)],
      ...[event('task_started', { turn_id: id(2) }), count(50, 50)],
      ...[event('agent_message', { message: 'Mine' }), count(53, 3)],
    ];
    expect((await readOnly(codex, { [FILE]: log(records) })).usage.output).toBe(3);
  });
});

describe('the Codex reader, on bare items', () => {
  const header = { id: id(1), timestamp: AT };
  const file = `.codex/sessions/rollout-2025-04-20-${id(1)}.json`;
  const document = { [file]: JSON.stringify({ session: header, items: BARE_ITEMS }) };
  documentProperties({ agent: codex, files: document, file });

  it.each([{ [FILE]: jsonl([header, ...BARE_ITEMS]) }, document])('reads them (case %#)', async (files) => {
    expect(await readOnly(codex, files)).toMatchObject({
      nativeId: id(1),
      cwd: '/bakery',
      ending: 'completed',
      rows: [{ text: 'List the loaves' }, { command: 'ls', output: 'rye', outcome: 'ok' }, { text: 'Rye' }],
    });
  });
});

describe('what was said in a Codex thread', () => {
  const sent = (message: string) => event('user_message', { message });
  const replyItem = (text: string, phase?: string) =>
    model('message', { role: 'assistant', phase, content: [{ text }] });
  const replyEvent = (message: string, phase?: string) => event('agent_message', { message, phase });

  it.each([
    ['\n# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request for Codex:\nUse it', ['Use it']],
    [
      '# Diff comments:\n\n## Comment 1\nFile: a.ts\nComment:\nToo hot\n\n## Comment 2\nFile: b.ts\nComment:\n[P1] Found\n\n## My request:\n\nFix',
      ['File: a.ts → Too hot', 'Fix'],
    ],
    ['# Bread\n\nBake it', ['# Bread\n\nBake it']],
    ['<heartbeat>Check the oven</heartbeat>', []],
    [
      '<send_user_message_question_reply>\n[{"question":"Flour?","answer":"Rye"}]\n</send_user_message_question_reply>',
      ['Flour? → Rye'],
    ],
  ])('finds the person’s words in %j', async (message, said) =>
    expect(saidIn(await read(sent(message)))).toEqual(said),
  );

  it('keeps answers, but no secret, and rolls back by prompts alone', async () => {
    const questions = [
      { id: 'f', question: 'Flour?' },
      { id: 'k', question: 'Key?', isSecret: true },
    ];
    const answers = { f: { answers: ['Rye', 'user_note: dark'] }, k: { answers: ['hunter2'] } };
    const asked = [
      sent('Bake'),
      call('q', 'request_user_input', { questions }),
      output('q', JSON.stringify({ answers })),
    ];
    expect(saidIn(await read(...asked))).toEqual(['Bake', 'Flour? → Rye\ndark']);
    expect(JSON.stringify(await read(...asked))).not.toContain('hunter2');
    expect(
      saidIn(await read(sent('Hello'), ...asked, event('thread_rolled_back', { num_turns: 1 }))),
    ).toEqual(['Hello']);
  });

  it('keeps a goal, a review and a shell command as the person gave them', async () => {
    const goal = event('thread_goal_updated', { goal: { objective: 'ten loaves' } });
    const session = await read(
      goal,
      goal,
      event('entered_review_mode', { target: { instructions: 'the crust' } }),
      sent('Review the current code changes'),
      event('exited_review_mode'),
      sent('Thanks'),
      model('message', {
        role: 'user',
        content: [
          {
            text: '<user_shell_command>\n<command>\nls\n</command>\n<result>\nExit code: 0\nOutput:\nrye\n</result>',
          },
        ],
      }),
    );
    expect(saidIn(session)).toEqual(['/goal ten loaves', '/review the crust', 'Thanks']);
    expect(actionsOf(session.rows)).toMatchObject([
      { command: 'ls', output: 'rye', outcome: 'ok', byPerson: 'shared' },
    ]);
  });

  it.each([
    item('CommandExecution', { source: 'user_shell', command: ['ls'], exit_code: 0 }),
    model('message', { role: 'user', content: [{ text: '<user_shell_command><command>ls</command>' }] }),
  ])('ends a turn with the person’s command only where that is all of it (%#)', async (command) => {
    expect((await read(...turn('One', 1), event('task_started'), command)).ending).toBe('completed');
    expect((await read(event('task_started'), sent('One'), command)).ending).toBe('open');

    const afterError = (codex_error_info: string) =>
      read(
        event('task_started'),
        sent('One'),
        event('task_complete', { error: { message: 'Try again in 5 minutes.', codex_error_info } }),
        event('task_started'),
        command,
        event('task_complete'),
      );
    expect((await afterError('other')).ending).toBe('failed');
    expect(await afterError('usage_limit_exceeded')).toMatchObject({
      ending: 'limited',
      limitResetsAt: Date.parse(AT) + 300_000,
    });
  });

  it('takes an accepted plan for the agent’s', async () => {
    const session = await read(item('Plan', { text: '# Bake' }), sent('PLEASE IMPLEMENT THIS PLAN:\n# Bake'));
    expect([saidIn(session), plansIn(session)]).toEqual([[], ['approved: # Bake']]);
  });

  it('shows each reply once, however it was written, and ends on a final answer', async () => {
    const session = await read(
      event('task_started'),
      ...[replyEvent('One'), replyItem('One'), replyItem('Two'), replyEvent('Two')],
      ...[replyItem('Summary'), { type: 'compacted', payload: { message: 'Summary' } }],
      replyItem('Three', 'final_answer'),
    );
    expect(textsOf(session, 'assistant')).toEqual(['One', 'Two', 'Three']);
    expect([session.ending, session.rows.at(-1)]).toMatchObject(['completed', { final: true }]);
  });
});

it('reads where Codex ran a command, its quota, and what it does not know', async () => {
  const limits = (limit_id: string, used_percent: number) =>
    event('token_count', {
      rate_limits: { limit_id, primary: { used_percent, window_minutes: 300, resets_at: 1_800_000_000 } },
    });
  const session = await read(
    call('c', 'exec_command', { cmd: 'rm a.ts', workdir: '/bakery/src' }),
    output('c', 'Exit code: 0\nOutput:\n'),
    ...[limits('codex', 40), limits('codex_small', 1), event('token_count', { rate_limits: {} })],
    ...[event('omen'), item('Song'), model('scent'), event('context_compacted')],
  );
  expect([actionsOf(session.rows)[0]?.cwd, filesChanged(session.rows)]).toEqual([
    '/bakery/src',
    ['/bakery/src/a.ts'],
  ]);
  expect(session.quota).toEqual({
    at: Date.parse(AT),
    windows: [{ usedPercent: 40, windowMinutes: 300, resetsAt: 1_800_000_000_000 }],
  });
  expect(session.unknownKinds).toEqual({
    'event_msg/omen': 1,
    'item_completed/Song': 1,
    'response_item/scent': 1,
  });
});

describe('a script whose commands Codex never reports', () => {
  const run = (cmd: string) => `tools.exec_command({ cmd: ${JSON.stringify(cmd)} })`;
  const printed = (...texts: string[]) =>
    ['Script completed\nWall time 1.0 seconds\nOutput:\n', ...texts].map((text) => ({ text }));
  const commands = async (...records: object[]) =>
    (await read(event('task_started'), ...records, event('task_complete'))).rows.flatMap((row) =>
      row.kind === 'action' && row.command ? [[row.command, row.outcome, row.output]] : [],
    );

  it('is followed through its waits and polls to its end', async () => {
    expect(
      await commands(
        script('c1', `text(JSON.stringify(await ${run('make')}))`),
        output('c1', 'Script running with cell ID 7\nWall time 11.0 seconds\nOutput:\n'),
        call('c2', 'wait', { cell_id: '7' }),
        output('c2', printed('{"session_id":41,"output":"mixing\\n"}')),
        script('c3', 'text(JSON.stringify(await tools.write_stdin({ session_id: 41, chars: "" })))'),
        output('c3', 'Script running with cell ID 8\nWall time 11.0 seconds\nOutput:\n'),
        call('c4', 'wait', { cell_id: '8' }),
        output('c4', printed('{"exit_code":2,"output":"burnt"}')),
      ),
    ).toEqual([['make', 'failed', 'mixing\nburnt']]);
  });

  it.each([
    `const a = await ${run('make')}, b = await ${run('ls')}; text(b.output); text(a.output)`,
    `const a = await ${run('make')}; text(a.output); if (!a.exit_code) await ${run('git push')}; text('end')`,
  ])('stays one row where its prints may be no results in order: %s', async (source) => {
    expect(await commands(script('c1', source), output('c1', printed('a', 'b')))).toEqual([
      ['make', 'ok', 'a\nb'],
    ]);
    const { rows } = await read(event('task_started'), script('c1', source), output('c1', printed('a', 'b')));
    expect(rows.at(-1)).toMatchObject({ input: expect.stringMatching(/^(ls|git push)$/) });
  });

  it.each([
    ['1 failed\n', printed('done'), 'failed', '1 failed\ndone'],
    ['', 'Script terminated\nWall time 0.0 seconds\nOutput:\n', 'interrupted', ''],
  ])('is no success after printing %j and ending with %j', async (early, end, outcome, whole) => {
    expect(
      await commands(
        script('c1', `text((await ${run('make')}).output)`),
        output('c1', `Script running with cell ID 7\nOutput:\n${early}`),
        call('c2', 'wait', { cell_id: '7' }),
        output('c2', end),
      ),
    ).toEqual([['make', outcome, whole]]);
  });

  it('is ended by a script that polls several, in their order', async () => {
    const poll = (id: number) => `tools.write_stdin({ session_id: ${id} })`;
    const all = (...calls: string[]) =>
      `(await Promise.all([${calls}])).forEach((r) => text(JSON.stringify(r)))`;
    expect(
      await commands(
        script('c1', all(run('make'), run('go vet'))),
        output('c1', printed('{"session_id":41,"output":""}', '{"session_id":42,"output":""}')),
        script('c2', all(poll(42), poll(41))),
        output('c2', printed('{"exit_code":0,"output":"fine"}', '{"exit_code":2,"output":"burnt"}')),
      ),
    ).toEqual([
      ['make', 'failed', 'burnt'],
      ['go vet', 'ok', 'fine'],
    ]);
  });

  it('is not ended by a poll that prints no exit code', async () => {
    expect(
      await commands(
        script('c1', `text(JSON.stringify(await ${run('make')}))`),
        output('c1', printed('{"session_id":41,"output":""}')),
        script('c2', 'text((await tools.write_stdin({ session_id: 41 })).output)'),
        output('c2', printed('mixing')),
      ),
    ).toEqual([['make', 'interrupted', 'mixing']]);
  });

  it('gives each command its own output, and a check without an exit code is judged by that', async () => {
    expect(
      await commands(
        script(
          'c1',
          `for (const r of await Promise.all([${run('cat log')}, ${run('go test')}])) text(r.output)`,
        ),
        output('c1', printed('FAIL\told', 'FAIL\tshop')),
        script(
          'c2',
          `for (const r of await Promise.all([${run('ls')}, ${run('pwd')}])) if (r.output) text(r.output)`,
        ),
        output('c2', printed('a')),
      ),
    ).toEqual([
      ['cat log', 'ok', 'FAIL\told'],
      ['go test', 'failed', 'FAIL\tshop'],
      ['ls', 'ok', 'a'],
    ]);
  });
});
