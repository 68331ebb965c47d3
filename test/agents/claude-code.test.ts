import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { claudeCode } from '../../electron/agents/claude-code/index.ts';
import { messageIdsOf } from '../../electron/agents/claude-code/message-ids.ts';
import { ClaudeLog } from '../../electron/agents/claude-code/read/log.ts';
import { copyBefore, copySession } from '../../electron/agents/claude-code/run/session-file.ts';
import { actionsOf, filesChanged } from '../../electron/agents/kit/describe.ts';
import type { CompactionRow } from '../../electron/api/model/session.ts';
import {
  agentHome,
  jsonl,
  placesAt,
  plansIn,
  readAll,
  readOnly,
  saidIn,
  textsOf,
} from '../support/agent-home.ts';
import { logProperties } from '../support/reader-properties.ts';

const FOLDER = '.claude/projects/-bakery';
const FILE = `${FOLDER}/s1.jsonl`;
const AT = '2026-03-02T10:00:00.000Z';

const user = (content: unknown, more = {}) => ({ type: 'user', message: { role: 'user', content }, ...more });
const reply = (block: object, message = {}, more = {}) => ({
  type: 'assistant',
  message: { model: 'opus', content: [block], stop_reason: 'tool_use', ...message },
  ...more,
});
const says = (text: string, message = {}, more = {}) =>
  reply({ type: 'text', text }, { stop_reason: 'end_turn', ...message }, more);
const calls = (id: string, name: string, input: object, more = {}) =>
  reply({ type: 'tool_use', id, name, input }, {}, more);
const result = (id: string, block = {}, more = {}) =>
  user([{ type: 'tool_result', tool_use_id: id, content: 'done', ...block }], more);
const apiError = (text: string, more = {}) =>
  says(text, { model: '<synthetic>' }, { isApiErrorMessage: true, ...more });
const spent = (id: string, output_tokens: number) => ({
  id,
  usage: { input_tokens: 3, output_tokens, cache_read_input_tokens: 100, cache_creation_input_tokens: 20 },
});

/** Record n is `r<n>`, and follows the one before unless it says otherwise. */
const chain = (records: object[]) =>
  jsonl(
    records.map((record, n) => ({
      uuid: `r${n}`,
      parentUuid: n ? `r${n - 1}` : null,
      sessionId: 's1',
      cwd: '/bakery',
      timestamp: AT,
      ...record,
    })),
  );
const read = (...records: object[]) => readOnly(claudeCode, { [FILE]: chain(records) });

const HUNK = { oldStart: 4, oldLines: 1, newStart: 4, newLines: 1, lines: ['-180', '+220', '\\ No newline'] };
const BUSY_DAY = [
  user('Raise the oven heat, 温度 é'),
  reply({ type: 'thinking', thinking: 'Both at once' }, spent('m1', 1)),
  calls('edit', 'Edit', { file_path: 'oven.ts', old_string: '180', new_string: '220' }),
  calls('test', 'Bash', { command: 'npm test' }),
  result('test', { is_error: true, content: 'Exit code 1' }),
  result('edit', {}, { parentUuid: 'r2', toolUseResult: { structuredPatch: [HUNK] } }),
  says('The heat is raised', spent('m1', 9)),
  user('Never mind this one'),
  says('Dropped', spent('m2', 5)),
  user('Plan the rest', { parentUuid: 'r6' }),
  calls('task', 'TaskCreate', { subject: 'Knead' }),
  result('task', {}, { toolUseResult: { task: { id: '1', subject: 'Knead' } } }),
  calls('update', 'TaskUpdate', { taskId: '1', status: 'in_progress' }),
  result('update'),
  {
    type: 'system',
    subtype: 'compact_boundary',
    parentUuid: null,
    logicalParentUuid: 'r13',
    compactMetadata: { preTokens: 900, postTokens: 80 },
  },
  user('This session is being continued.\nSummary:\nOvens', { isCompactSummary: true }),
  apiError('Limit reached', { error: 'rate_limit', quotaLimits: { resetsAt: 1772460000 } }),
];

describe('the Claude Code reader', () => {
  logProperties({ agent: claudeCode, files: { [FILE]: chain(BUSY_DAY) }, file: FILE });

  it('offers a branch that ends in a command of the terminal’s own', async () => {
    const command = {
      type: 'system',
      subtype: 'local_command',
      content: '<command-name>/status</command-name>',
    };
    const left = [user('Raise the heat'), says('Raised'), command];
    const { driving } = await read(
      user('Hello'),
      says('Hi'),
      ...left,
      user('Lower it', { parentUuid: 'r1' }),
    );
    expect(driving!.branches).toMatchObject([{ id: 'r4' }]);
  });

  it('follows the active branch across a rewind and a compaction', async () => {
    const session = await read(...BUSY_DAY);
    expect(textsOf(session, 'user')).toEqual(['Raise the oven heat, 温度 é', 'Plan the rest']);
    expect(textsOf(session, 'assistant')).toEqual(['The heat is raised']);
    expect(session.rows.at(-2)).toMatchObject({ tokensBefore: 900, tokensAfter: 80, summary: 'Ovens' });
    expect(session).toMatchObject({
      cwd: '/bakery',
      model: 'opus',
      plan: [{ text: 'Knead', status: 'active' }],
    });
  });

  it('keeps parallel calls that are off the chain of parents', async () => {
    expect(actionsOf((await read(...BUSY_DAY.slice(0, 7))).rows)).toMatchObject([
      { action: 'edit', path: '/bakery/oven.ts', outcome: 'ok', diff: '@@ -4,1 +4,1 @@\n-180\n+220' },
      { action: 'command', command: 'npm test', outcome: 'failed' },
    ]);
  });

  it('counts the last usage of each response, rewound ones included', async () => {
    expect((await read(...BUSY_DAY)).usage).toEqual({ input: 6, output: 14, cacheRead: 200, cacheWrite: 40 });
  });

  it('gives the cost that it wrote on leaving only until the session goes on', async () => {
    const left = [user('A'), says('B', spent('m1', 5)), { type: 'cost-state', totalCostUSD: 0.5 }];
    expect((await read(...left, user('C'))).cost).toBe(0.5);
    expect((await read(...left, user('C'), says('D', spent('m2', 7)))).cost).toBeNull();
  });

  it.each([{ requestSessionId: 's0' }, { forkedFrom: { sessionId: 's0' } }, { sessionId: 's0' }])(
    'leaves usage replayed with %j to the parent',
    async (mark) => {
      const fork = await read(
        user('A', mark),
        says('B', spent('m1', 50), mark),
        user('C'),
        says('D', spent('m2', 7)),
      );
      expect(fork).toMatchObject({ nativeId: 's1', parentId: null, usage: { output: 7 } });
      expect(textsOf(fork, 'user')).toEqual(['A', 'C']);
    },
  );

  it('keeps what came before a lost record', async () => {
    const session = await read(user('A'), says('B'), user('C', { parentUuid: 'lost' }));
    expect(textsOf(session, 'user')).toEqual(['A', 'C']);
  });

  it('tells typed words from what is filed under the same role, without promptSource', async () => {
    const session = await read(
      user('Caveat: local commands follow', { isMeta: true }),
      user('<command-name>/model</command-name>\n<command-args>opus</command-args>'),
      user('<local-command-stdout>Set to \u001b[1mopus\u001b[22m</local-command-stdout>'),
      user('<bash-input>ls</bash-input>'),
      user('<bash-stdout>oven.ts</bash-stdout><bash-stderr></bash-stderr>'),
      user([
        { type: 'text', text: '<ide_opened_file>oven.ts</ide_opened_file>' },
        { type: 'text', text: 'What is this?' },
        { type: 'image', source: { media_type: 'image/png', data: 'AAAA' } },
      ]),
      { type: 'attachment', attachment: { type: 'queued_command', prompt: 'And be brief' } },
      user('<command-message>review</command-message>\n<command-name>/review</command-name>'),
      user('<command-name> shows up in my log, why?'),
      says('No response requested.', { model: '<synthetic>' }),
    );
    expect(textsOf(session, 'user')).toEqual([
      'What is this?',
      'And be brief',
      '/review',
      '<command-name> shows up in my log, why?',
    ]);
    expect(textsOf(session, 'system')).toEqual(['/model opus', 'Set to opus']);
    expect(textsOf(session, 'assistant')).toEqual([]);
    expect(session.rows[2]).toMatchObject({ command: 'ls', output: 'oven.ts', byPerson: 'shared' });
    expect(session.rows[3]).toMatchObject({ images: [{ mimeType: 'image/png', data: 'AAAA' }] });
  });

  it.each([
    ['open', [calls('c', 'Bash', {})]],
    ['open', [says('First I will look', { stop_reason: 'tool_use' })]],
    ['waiting', [calls('c', 'AskUserQuestion', {})]],
    ['completed', [says('Old', { stop_reason: null })]],
    ['completed', [says('Done'), user('<command-name>/cost</command-name>')]],
    ['completed', [says('Your code ignores the 429 rate limit')]],
    ['stopped', [calls('c', 'Bash', {}), user('[Request interrupted by user]')]],
    ['failed', [apiError('API Error: 500')]],
  ])('ends %s (case %#)', async (ending, records) => {
    expect((await read(user('Go'), ...records)).ending).toBe(ending);
  });

  it.each([
    [apiError('Limit', { error: 'rate_limit', quotaLimits: { resetsAt: 1772460000 } }), '2026-03-02T14:00Z'],
    [apiError('Claude AI usage limit reached|1772460000'), '2026-03-02T14:00Z'],
    [apiError("You've hit your limit · resets 3pm (Europe/Rome)"), '2026-03-02T14:00Z'],
  ])('knows when a limit resets (case %#)', async (error, time) => {
    expect(await read(user('Go'), error)).toMatchObject({
      ending: 'limited',
      limitResetsAt: Date.parse(time),
    });
  });

  it('marks a killed call interrupted once the session goes on', async () => {
    const session = await read(
      user('Go'),
      calls('c', 'Bash', {}),
      user('<command-name>/cost</command-name>'),
      user('On'),
    );
    expect(actionsOf(session.rows)).toMatchObject([{ outcome: 'interrupted' }]);
  });

  it('takes the outcome of a background command from its notification', async () => {
    const notice =
      '<task-notification><tool-use-id>c</tool-use-id><status>failed</status></task-notification>';
    const session = await read(
      user('Go'),
      calls('c', 'Bash', {}),
      result('c'),
      says('Started'),
      user(notice),
    );
    expect(actionsOf(session.rows)).toMatchObject([{ outcome: 'failed' }]);
    expect(textsOf(session, 'user')).toEqual(['Go']);
  });

  it('reads version 1: summaries, TodoWrite and subagents in the same file', async () => {
    const log = chain([
      user('Go'),
      calls('c', 'TodoWrite', { todos: [{ content: 'Proof', status: 'completed' }] }),
      user('Delegated', { isSidechain: true, parentUuid: null }),
      says('Aside', spent('m', 4), { isSidechain: true }),
    ]);
    const summaries = jsonl([
      { type: 'summary', summary: 'Ours', leafUuid: 'r1' },
      { type: 'summary', summary: 'Another session', leafUuid: 'elsewhere' },
    ]);
    const session = await readOnly(claudeCode, {
      [FILE]: summaries + log,
      [`${FOLDER}/s2.jsonl`]: summaries,
    });
    expect(session).toMatchObject({
      title: 'Ours',
      plan: [{ text: 'Proof', status: 'done' }],
      usage: { output: 4 },
    });
    expect(session.rows.map(({ kind }) => kind)).toEqual(['user', 'action']);
  });

  it.each(['s1/subagents', 's1/subagents/workflows/w1', '.'])('finds a subagent in %s', async (folder) => {
    const session = await readOnly(claudeCode, {
      [`${FOLDER}/${folder}/agent-a7.jsonl`]: chain([user('Count loaves', { isSidechain: true })]),
      [`${FOLDER}/${folder}/agent-a7.meta.json`]: '{"description":"Counting"}',
    });
    expect(session).toMatchObject({
      nativeId: 'a7',
      parentId: 's1',
      title: 'Counting',
      rows: [{ kind: 'system' }],
    });
  });

  it('follows CLAUDE_CONFIG_DIR', async () => {
    const { home } = agentHome({
      'work/projects/p/s2.jsonl': chain([user('A')]),
      [FILE]: chain([user('B')]),
    });
    const places = placesAt(home, { env: { CLAUDE_CONFIG_DIR: join(home, 'work') } });
    expect(await readAll(claudeCode, places)).toMatchObject([{ nativeId: 's2' }]);
  });

  it('names the newest process that claims the session', () => {
    const places = agentHome({
      '.claude/sessions/11.json': '{"sessionId":"s1","status":"busy"}',
      '.claude/sessions/22.json': '{"sessionId":"s1","status":"waiting"}',
      '.claude/sessions/33.json': '{"sessionId":',
    });
    utimesSync(join(places.home, '.claude/sessions/11.json'), 1, 1);
    const presence = (nativeId: string) => claudeCode.presence!({ nativeId, file: '', cwd: null }, places);
    expect([presence('s1'), presence('s2')]).toEqual([{ pid: 22, waiting: true }, null]);
  });
});

describe('what the person said to Claude Code', () => {
  const refused = (id: string, words: string) =>
    result(id, {
      is_error: true,
      content: `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${words}`,
    });
  const approvedWith = (id: string, text: string) =>
    user([
      { type: 'tool_result', tool_use_id: id, content: 'ok' },
      { type: 'text', text },
    ]);
  const queue = (operation: string, content?: string) => ({
    type: 'queue-operation',
    operation,
    content,
    uuid: undefined,
    parentUuid: undefined,
  });
  const midTurn = (prompt: string) => ({
    type: 'attachment',
    attachment: { type: 'queued_command', prompt },
  });
  const command = (name: string, args: string) =>
    user(`<command-name>${name}</command-name>\n<command-args>${args}</command-args>`);

  it('joins a result to a call that was written after it', async () => {
    const session = await read(
      user('Raise the heat'),
      result('a', {}, { toolUseResult: { structuredPatch: [HUNK] } }),
      calls('a', 'Edit', { file_path: 'oven.ts', old_string: '180', new_string: '220' }),
      says('Raised'),
    );
    expect(actionsOf(session.rows)).toMatchObject([
      { outcome: 'ok', diff: expect.stringContaining('@@ -4,1') },
    ]);
  });

  it('marks what was typed in the middle of a turn', async () => {
    const { rows } = await read(
      user('Bake'),
      calls('a', 'Bash', { command: 'bake' }),
      result('a'),
      midTurn('Gently'),
    );
    expect(rows.flatMap((row) => (row.kind === 'user' ? [row.midTurn] : []))).toEqual([undefined, true]);
  });

  describe('a prompt that only the queue’s log holds', () => {
    const RECORDS = [
      user('Bake'),
      queue('enqueue', 'Gently'),
      queue('remove'),
      queue('enqueue', 'Still waits'),
      calls('a', 'Bash', { command: 'bake' }, { parentUuid: 'r0' }),
      queue('enqueue', 'Not yet heard'),
      queue('remove', 'Not yet heard'),
    ];
    function original() {
      const places = agentHome({ [FILE]: chain(RECORDS) });
      const source = { nativeId: 's1', file: join(places.home, FILE), cwd: '/bakery' };
      const readOne = async (id?: string) =>
        (await readAll(claudeCode, places)).find(({ nativeId }) => nativeId === id)!;
      return { places, source, readOne };
    }

    it('is in a copy, unless it still waits', async () => {
      const { places, source, readOne } = original();
      const copy = await copySession(source, '/mill', places);
      expect(saidIn(await readOne(copy.nativeId))).toEqual(['Bake', 'Gently']);
    });

    it('can be rewound to', async () => {
      const { places, source, readOne } = original();
      const copy = await copyBefore((await readOne('s1')).rows[1].id, source, '/bakery', places);
      expect((await readOne(copy?.nativeId))?.rows).toMatchObject([{ text: 'Bake' }]);
    });
  });

  it('keeps words given with a refusal or an approval, without what Claude Code adds', async () => {
    const session = await read(
      calls('a', 'Bash', { command: 'burn' }),
      refused('a', "Too hot\n\nNote: The user's next message may contain a correction."),
      calls('b', 'Bash', { command: 'bake' }),
      approvedWith('b', 'Watch the crust'),
      calls('c', 'ToolSearch', {}),
      approvedWith('c', 'Tool loaded.'),
      approvedWith('c', '<system-reminder>Hot</system-reminder>'),
      refused('lost', 'Not that'),
    );
    expect(saidIn(session)).toEqual(['Bash: burn → Too hot', 'Bash: bake → Watch the crust', 'Not that']);
  });

  it('keeps answers and notes with their questions, however they were saved', async () => {
    const ask = (id: string) => calls(id, 'AskUserQuestion', {});
    const session = await read(
      ask('a'),
      result(
        'a',
        {},
        { toolUseResult: { answers: { 'Flour?': 'Rye' }, annotations: { 'Flour?': { notes: 'dark' } } } },
      ),
      ask('b'),
      result('b', { content: 'User has answered your questions: "Salt?"="A pinch", "Seeds?"="No". Go on.' }),
      ask('c'),
      refused(
        'c',
        'The user wants to clarify these questions.\n\nQuestions asked:\n- "Tin?"\n  Answer: Round\n- "Glaze?"\n  (No answer provided)',
      ),
      ask('d'),
      result('d', { content: 'No response' }, { toolUseResult: { answers: {} } }),
    );
    expect(saidIn(session)).toEqual(['Flour? → Rye\ndark', 'Salt? → A pinch', 'Seeds? → No', 'Tin? → Round']);
  });

  it('marks each plan with its verdict', async () => {
    const session = await read(
      calls('a', 'ExitPlanMode', { plan: '# Fry' }),
      refused('a', 'Bake instead'),
      calls('b', 'ExitPlanMode', { plan: '# Bake' }),
      result('b', {}, { toolUseResult: { plan: '# Bake slowly' } }),
      calls('c', 'ExitPlanMode', { plan: '# Cool' }),
    );
    expect(plansIn(session)).toEqual(['rejected: # Fry', 'approved: # Bake slowly', 'proposed: # Cool']);
    expect(saidIn(session)).toEqual(['Plan: Fry → Bake instead']);
  });

  it('reads on across a plan that was accepted with a cleared context', async () => {
    const accepted =
      'Implement the following plan:\n\n# Bake\n\nIf you need specific details from before exiting plan mode, read it.\n\nUser feedback on this plan: Gently';
    const session = await read(user('No nuts'), says('A plan'), user(accepted, { parentUuid: null }));
    expect([saidIn(session), plansIn(session)]).toEqual([
      ['No nuts', 'Plan: Bake → Gently'],
      ['approved: # Bake'],
    ]);
  });

  it.each([
    ['in the queue’s log alone', [queue('remove'), says('Yes')], ['Add seeds']],
    ['with a record of its own', [queue('remove'), midTurn('Add seeds'), says('Yes')], ['Add seeds']],
    ['with a late record', [queue('remove'), says('Yes'), midTurn('Add seeds')], ['Add seeds']],
    ['after the turn', [says('Done'), queue('dequeue'), user('Add seeds')], ['Add seeds']],
    ['that still waits', [], ['Add seeds']],
    ['that was taken back', [queue('popAll', 'Add seeds'), says('Yes')], []],
  ])('shows a prompt typed mid-turn once: %s', async (_name, rest, said) => {
    const notice = queue('enqueue', '<task-notification><summary>Done</summary></task-notification>');
    expect(saidIn(await read(user('Bake'), notice, queue('enqueue', 'Add seeds'), ...rest))).toEqual([
      'Bake',
      ...said,
    ]);
  });

  it.each([
    ['another is typed', [user('Go on')], ['Add seeds', 'Add salt']],
    ['one is typed again', [user('Add seeds')], ['Add salt']],
    [
      'another is queued',
      [queue('enqueue', 'Go on'), queue('dequeue'), user('Go on')],
      ['Add seeds', 'Add salt'],
    ],
    ['one had been taken', [queue('remove'), user('Go on')], ['Add seeds', 'Add salt']],
    ['the queue goes on', [queue('dequeue'), user('Add seeds')], []],
    ['Escape gave them back', [user('[Request interrupted by user]'), user('Go on')], []],
  ])('notes the prompts that a killed process never sent: %s', async (_name, rest, noted) => {
    const waiting = [queue('enqueue', 'Add seeds'), queue('enqueue', 'Add salt')];
    const { rows } = await read(user('Bake'), ...waiting, ...rest);
    expect(rows.flatMap((row) => (row.kind === 'system' ? row.text.split('never sent: ')[1] : []))).toEqual(
      noted,
    );
  });

  it('takes no command that came from the queue for one that was never sent', async () => {
    const queued = [queue('enqueue', '/goal  ten'), queue('dequeue'), command('/goal', 'ten')];
    const { rows } = await read(user('Bake'), ...queued, calls('a', 'Bash', {}), user('Go on'));
    expect(rows.filter(({ kind }) => kind === 'system')).toEqual([]);
  });

  it('keeps a command’s words, but no setting or hook notice', async () => {
    const session = await read(
      command('/goal', 'ten loaves'),
      command('/model', 'opus'),
      user('Operation stopped by hook: dirty'),
      user('Stop hook feedback:\nGo on'),
    );
    expect(saidIn(session)).toEqual(['/goal ten loaves']);
  });
});

describe('what Claude Code changed and spent', () => {
  it('follows a lasting cd, and keeps a subagent’s edits', async () => {
    const progress = (message: object) => ({ type: 'progress', data: { type: 'agent_progress', message } });
    const session = await read(
      user('Bake'),
      calls('a', 'Bash', { command: 'rm old.ts' }, { cwd: '/bakery/src' }),
      result('a'),
      progress(calls('b', 'Write', { file_path: '/bakery/new.ts' })),
      progress(result('b')),
    );
    expect(actionsOf(session.rows)[0]?.cwd).toBe('/bakery/src');
    expect(filesChanged(session.rows)).toEqual(['/bakery/src/old.ts', '/bakery/new.ts']);
  });

  it('counts an advisor once, under its own model', async () => {
    const iterations = [
      { type: 'message', output_tokens: 2 },
      { type: 'advisor_message', model: 'sage', output_tokens: 50 },
    ];
    const advised = says('Checked', { id: 'm', usage: { output_tokens: 2, iterations } });
    expect(await read(user('Check'), advised, advised)).toMatchObject({
      usage: { output: 52 },
      samples: [
        { id: 'm.1', model: 'sage', aside: true },
        { id: 'm', model: 'opus', at: Date.parse(AT) },
      ],
    });
  });

  it('leaves out what a side question’s file repeats of its parent', async () => {
    const records = [
      user('Bake'),
      says('Baked', spent('m1', 90)),
      user('How hot?'),
      says('Very', spent('m2', 4)),
    ];
    const session = await readOnly(claudeCode, {
      [`${FOLDER}/s1/subagents/agent-aside_question-1.jsonl`]: chain(records),
    });
    expect([saidIn(session), session.usage.output]).toEqual([['How hot?'], 4]);
  });

  it('counts unknown records, notices, attachments and blocks, under printable names', async () => {
    const session = await read(
      { type: '\u001b[2J' },
      { type: 'system', subtype: 'omen' },
      { type: 'attachment', attachment: { type: 'scent' } },
      { type: 'attachment', attachment: { type: 'hook_success' } },
      reply({ type: 'song' }),
    );
    expect(session.unknownKinds).toEqual({
      '??2J': 1,
      'system/omen': 1,
      'attachment/scent': 1,
      'assistant/song': 1,
    });
  });
});

describe('a session that we drive', () => {
  const ITEM = '11111111-1111-4111-8111-111111111111';
  const [FIRST_TRY, SECOND_TRY] = messageIdsOf(ITEM);
  const transcriptOf = (records: object[], ...more: object[]) => {
    const log = new ClaudeLog('s1');
    for (const line of (chain(records) + jsonl(more)).trim().split('\n')) log.add(JSON.parse(line));
    return log.transcript()!;
  };

  it('has receipts for our messages only, also for one that joined a turn', () => {
    const theirs = user('theirs', { uuid: ITEM });
    expect(transcriptOf([theirs]).driving).toMatchObject({ leaf: ITEM, turnIsOurs: false });
    expect(transcriptOf([theirs]).driving!.receipts).toEqual({});
    const attachment = { type: 'queued_command', prompt: 'ours', source_uuid: SECOND_TRY };
    const { driving, rows } = transcriptOf([user('theirs'), { type: 'attachment', attachment }]);
    expect(driving).toMatchObject({ receipts: { [ITEM]: SECOND_TRY }, turnIsOurs: true });
    expect(rows.at(-1)).toMatchObject({ id: SECOND_TRY, text: 'ours' });
  });

  it('ends where a rewind left it, and keeps the receipt of what was cut', () => {
    const records = [user('one'), says('1', spent('m1', 5)), user('two', { uuid: FIRST_TRY })];
    const { rows, driving } = transcriptOf(records, { type: 'last-prompt', rewound: true, leafUuid: 'r1' });
    expect(rows.map(({ id }) => id)).toEqual(['r0', 'r1']);
    expect(driving).toMatchObject({ leaf: 'r0', receipts: { [ITEM]: FIRST_TRY }, contextTokens: null });
  });

  it('takes the turn that a rewind cut into for stopped, since nothing goes on with it', () => {
    const attachment = { type: 'queued_command', prompt: 'and rye' };
    const records = [user('bake'), calls('c1', 'Bash', {}), result('c1'), { type: 'attachment', attachment }];
    const rewound = { type: 'last-prompt', rewound: true, leafUuid: 'r2' };
    expect(transcriptOf([...records, says('Baked')], rewound).ending).toBe('stopped');
  });

  it.for([
    ['r1', 1],
    ['r2', 1],
    ['r0', 2],
    ['r3', undefined],
  ])('counts the prompts that a compaction kept from %s on', ([headUuid, kept]) => {
    const boundary = {
      type: 'system',
      subtype: 'compact_boundary',
      compactMetadata: { preservedSegment: { headUuid } },
    };
    const { rows } = transcriptOf([user('one'), says('1'), user('two'), says('2'), boundary]);
    expect((rows.at(-1) as CompactionRow).keptPrompts).toBe(kept);
  });
});
