import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { cline } from '../../electron/agents/cline/index.ts';
import { actionsOf, filesChanged } from '../../electron/agents/kit/describe.ts';
import { latestSnapshot } from '../../electron/checkpoints/snapshots.ts';
import { ProcessProbe } from '../../electron/sessions/status/process-probe.ts';
import { hookWorld } from '../checkpoints/hook-support.ts';
import { agentHome, readAll, readOnly, saidIn, textsOf } from '../support/agent-home.ts';
import { documentProperties } from '../support/reader-properties.ts';

describe('the Cline CLI', () => {
  const FOLDER = '.cline/data/sessions/s';
  const text = (words: string) => ({ type: 'text', text: words });
  const prompt = (words: string) => ({
    role: 'user',
    content: [text(`<user_input mode="act">${words}</user_input>`)],
  });
  const metrics = { inputTokens: 100, outputTokens: 10, cacheReadTokens: 30 };
  const reply = (...content: object[]) => ({ role: 'assistant', content, metrics });
  const call = (name: string, input: object) => reply({ type: 'tool_use', id: name, name, input });
  const result = (name: string, content: unknown) => ({
    role: 'user',
    content: [{ type: 'tool_result', tool_use_id: name, content }],
  });
  const log = (messages: object[]) =>
    JSON.stringify({
      messages: messages.map((message, index) => ({ id: `m${index}`, ts: index * 1000, ...message })),
    });
  const filesOf = (messages: object[], manifest = {}) => ({
    [`${FOLDER}/s.messages.json`]: log(messages),
    [`${FOLDER}/s.json`]: JSON.stringify({ cwd: '/jar', status: 'idle', model: 'brine-1', ...manifest }),
  });
  const WORK = [
    prompt('Keep </user_input> as typed'),
    { role: 'user', content: [text('[SYSTEM] Go on')], metadata: { userRunSpan: 0 } },
    call('run_commands', { commands: ['stir', { command: 'taste', args: ['now'] }] }),
    result('run_commands', [
      { query: 'stir --gently', result: 'stirred', success: true },
      { error: 'Command exited with code 1', success: false },
    ]),
    call('editor', { path: 'brine.txt', old_text: '2%', new_text: '5%' }),
    result('editor', '{"success":true}'),
    call('submit_and_exit', { summary: 'Salted.' }),
    result('submit_and_exit', 'Recorded'),
  ];
  const compaction = {
    source_message_count: 6,
    messages: [{ metadata: { kind: 'compaction_summary', summary: 'So far', tokensBefore: 500 } }],
  };
  const COMPACTED = { ...filesOf(WORK), [`${FOLDER}/s.compaction.json`]: JSON.stringify(compaction) };

  it('gives each command of a call its own outcome, and the text that really ran', async () => {
    const session = await readOnly(cline, filesOf(WORK));
    expect(session.rows).toMatchObject([
      { kind: 'user', text: 'Keep </user_input> as typed' },
      { command: 'stir --gently', outcome: 'ok', output: 'stirred' },
      { command: 'taste now', outcome: 'failed' },
      { path: '/jar/brine.txt', outcome: 'ok', diff: '-2%\n+5%' },
      { kind: 'assistant', text: 'Salted.' },
    ]);
    expect(session).toMatchObject({
      ending: 'completed',
      model: 'brine-1',
      usage: { input: 210, cacheRead: 90 },
    });
  });

  it('places a compaction after the messages that it covers', async () => {
    const { rows } = await readOnly(cline, COMPACTED);
    expect(rows.at(-2)).toMatchObject({ kind: 'compaction', summary: 'So far', tokensBefore: 500 });
  });

  const sleeping = call('run_commands', { commands: ['sleep 9'] });
  const aborted = result('run_commands', [{ success: false, error: 'Command failed: Command was aborted' }]);
  it.each([
    ['open', 'running', [sleeping], 'running'],
    ['stopped', 'interrupted', [sleeping], 'cancelled'],
    ['stopped', 'interrupted', [sleeping, aborted], 'idle'],
    ['waiting', 'running', [call('ask_question', { question: 'Dill?' })], 'running'],
  ])('ends as %s with an action that is %s', async (ending, outcome, messages, status) => {
    const session = await readOnly(cline, filesOf([prompt('Go'), ...messages], { status }));
    expect(session).toMatchObject({ ending, rows: [{}, { outcome }] });
  });

  const refused = { ...reply(text('Refused')), metadata: { displayRole: 'error' } };
  it.each([
    ['completed', 'running', 'before', 'a reply', [reply(text('Done'))]],
    ['open', 'running', 'after', 'a reply', [reply(text('Done'))]],
    ['open', 'running', 'after', 'an error', [refused]],
    ['open', 'running', 'after', 'an abort', [sleeping, aborted]],
    ['open', 'idle', 'before', 'a prompt', []],
    ['stopped', 'idle', 'after', 'a prompt', []],
  ])('ends as %s when the manifest said %j %s %s was saved', async (ending, status, when, _, last) => {
    const places = agentHome(filesOf([prompt('Go'), ...last], { status }));
    const time = when === 'before' ? 1 : 3;
    utimesSync(join(places.home, FOLDER, 's.messages.json'), 2, 2);
    utimesSync(join(places.home, FOLDER, 's.json'), time, time);
    expect(await readAll(cline, places)).toMatchObject([{ ending }]);
  });

  it('dates a turn that has no reply yet by its manifest', async () => {
    const places = agentHome(filesOf([prompt('Go'), reply(text('Done'))], { status: 'running' }));
    utimesSync(join(places.home, FOLDER, 's.messages.json'), 2, 2);
    utimesSync(join(places.home, FOLDER, 's.json'), 60, 60);
    expect(await readAll(cline, places)).toMatchObject([{ updatedAt: 60_000 }]);
  });

  it('stops running with its process, though its hub lives on in the same folder', async () => {
    const places = agentHome({});
    const start = (...args: string[]) => {
      const child = spawn('/bin/sh', ['-c', 'read line', ...args], { argv0: 'cline', cwd: places.home });
      onTestFinished(() => void child.kill());
      return child;
    };
    const [own] = [start('-i'), start('--cline-hub-daemon')];
    const session = {
      nativeId: 's',
      file: '',
      cwd: places.home,
      ending: 'open' as const,
      writtenAt: Date.now(),
    };
    const probe = new ProcessProbe(cline, places);
    expect(await probe.status(session)).toBe('running');
    own.kill('SIGKILL');
    await once(own, 'exit');
    expect(await probe.status(session)).toBe('interrupted');
  });

  it('is saved for a checkpoint only after its last write, which may follow its hook', async () => {
    const { fire, write, db } = await hookWorld();
    const save = (messages: object[], status: string) => {
      for (const [path, content] of Object.entries(filesOf(messages, { status }))) write(path, content);
    };
    save([prompt('One')], 'running');
    // However slow the machine, the hook's patience must not run out.
    vi.setSystemTime(Date.now());
    const open = vi.spyOn(cline, 'open');
    onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
    const stopped = fire('cline', { hookName: 'agent_error', sessionContext: { rootSessionId: 's' } });
    await Promise.race([stopped, expect.poll(() => open.mock.calls.length).toBeGreaterThan(2)]);
    save([prompt('One'), refused], 'idle');
    await stopped;
    expect(latestSnapshot(db, 's')?.session.status).toBe('failed');
  });

  it('keeps a turn open while Cline reminds the model to finish', async () => {
    const places = agentHome(filesOf([prompt('Go'), reply(text('Done')), WORK[1]], { status: 'running' }));
    utimesSync(join(places.home, FOLDER, 's.json'), 1, 1);
    expect(await readAll(cline, places)).toMatchObject([{ ending: 'open' }]);
  });

  it.each([
    ['open', 'running', 'Go'],
    ['stopped', 'cancelled', '<user_input mode="act">Go</user_input>'],
  ])('has the first prompt of a turn that is %s before any reply', async (ending, status, typed) => {
    const session = await readOnly(cline, filesOf([], { status, prompt: typed }));
    expect(session).toMatchObject({ ending, rows: [{ kind: 'user', text: 'Go' }] });
  });

  it('reads a limit and its reset time from an error', async () => {
    const error = {
      ...reply(text('Rate limit reached. Try again in 20s.')),
      metadata: { displayRole: 'error' },
    };
    const session = await readOnly(cline, filesOf([prompt('Go'), error]));
    expect(session).toMatchObject({
      ending: 'limited',
      limitResetsAt: 21_000,
      rows: [{}, { kind: 'error' }],
    });
  });

  it('counts what an undo copied only where it was spent', async () => {
    const restored = { started_at: new Date(5000), metadata: { restoredFromSessionId: 'earlier' } };
    expect((await readOnly(cline, filesOf(WORK, restored))).usage.output).toBe(10);
  });

  it('lists a subagent under its parent', async () => {
    const child = log([{ role: 'user', content: 'Find the dill' }, reply(text('Top shelf.'))]);
    const sessions = await readAll(
      cline,
      agentHome({ ...filesOf(WORK), [`${FOLDER}/agent_1.messages.json`]: child }),
    );
    expect(sessions.find(({ parentId }) => parentId)).toMatchObject({
      nativeId: 's__agent_1',
      parentId: 's',
      cwd: '/jar',
      rows: [{ kind: 'system' }, { text: 'Top shelf.' }],
    });
  });

  it.each([
    ['CLINE_DIR', 'data/sessions'],
    ['CLINE_DATA_DIR', 'sessions'],
    ['CLINE_SESSION_DATA_DIR', '.'],
  ])('follows %s', async (name, folder) => {
    const places = agentHome({ [`moved/${folder}/s/s.messages.json`]: log(WORK) });
    expect(await readAll(cline, { ...places, env: { [name]: join(places.home, 'moved') } })).toHaveLength(1);
  });

  describe.each(['s.messages.json', 's.json', 's.compaction.json'])('%s', (file) => {
    documentProperties({ agent: cline, files: COMPACTED, file: `${FOLDER}/${file}` });
  });
});

describe('the Cline extension', () => {
  const STORAGE = 'User/globalStorage/saoudrizwan.claude-dev';
  const FILE = `.config/Code/${STORAGE}/tasks/17/ui_messages.json`;
  const asText = (body: unknown) => (typeof body === 'string' ? body : JSON.stringify(body));
  const say = (kind: string, body: unknown = '') => ({
    ts: 1000,
    type: 'say',
    say: kind,
    text: asText(body),
  });
  const ask = (kind: string, body: unknown = '') => ({
    ts: 1000,
    type: 'ask',
    ask: kind,
    text: asText(body),
  });
  const request = (words: string, more = {}) =>
    say('api_req_started', { request: words, tokensIn: 100, tokensOut: 10, cost: 0.25, ...more });
  const START = [
    say('text', 'Salt the cucumbers'),
    request('# Current Working Directory (/jar) Files\nbrine.txt'),
  ];
  const edit = (path: string) =>
    ask('tool', {
      tool: 'editedExistingFile',
      path,
      content: '------- SEARCH\n2%\n=======\n5%\n+++++++ REPLACE',
    });
  const WORK = [
    ...START,
    say('task_progress', '- [ ] Salt'),
    ask('command', 'test [ -f salt ]REQ_APP'),
    say('command_output', 'no salt'),
    request("[execute_command for 'test [ -f salt ]'] Result:\nCommand failed with exit code 1."),
    edit('lid.txt'),
    say('user_feedback', 'Not the lid'),
    request("[replace_in_file for 'lid.txt'] Result:\n\nThe user denied this operation."),
    edit('brine.txt'),
    request("[replace_in_file for 'brine.txt'] Result:\nThe content was successfully saved."),
    say('completion_result', 'Salted.HAS_CHANGES'),
    ask('completion_result'),
  ];
  const read = (messages: object[]) => readOnly(cline, { [FILE]: JSON.stringify(messages) });

  it("takes each call's outcome from the request after it", async () => {
    const session = await read(WORK);
    expect(actionsOf(session.rows)).toMatchObject([
      { command: 'test [ -f salt ]', outcome: 'failed', output: 'no salt' },
      { outcome: 'interrupted' },
      { outcome: 'ok', diff: '-2%\n+5%' },
    ]);
    expect(filesChanged(session.rows)).toEqual(['/jar/brine.txt']);
    expect(textsOf(session, 'user')).toEqual(['Salt the cucumbers', 'Not the lid']);
    expect(textsOf(session, 'assistant')).toEqual(['Salted.']);
    expect(session).toMatchObject({ nativeId: '17', ending: 'completed', cost: 1, plan: [{ text: 'Salt' }] });
    expect(cline.resume({ nativeId: '17', file: FILE, cwd: null })).toBeNull();
  });

  it.each([
    ['waiting', [ask('command', 'rm lid')]],
    ['waiting', [ask('followup', { question: 'Dill?' })]],
    ['open', [ask('followup', { question: 'Dill?', selected: 'Yes' })]],
    ['stopped', [ask('command', 'rm lid'), ask('resume_task')]],
    ['stopped', [request('', { cancelReason: 'user_cancelled' })]],
    ['limited', [ask('api_req_failed', { message: 'Slow down', status: 429 })]],
    ['failed', [ask('api_req_failed', 'Connection lost')]],
  ])('ends as %s', async (ending, messages) => {
    expect((await read([...START, ...messages])).ending).toBe(ending);
  });

  it('finds the folder in the task list when no request names it', async () => {
    const session = await readOnly(cline, {
      [FILE]: JSON.stringify([say('task', 'Go')]),
      [`.config/Code/${STORAGE}/state/taskHistory.json`]: '[{"id":"17","cwdOnTaskInitialization":"/crock"}]',
    });
    expect(session.cwd).toBe('/crock');
  });

  it.each([
    ['darwin', 'Library/Application Support/Code - Insiders'],
    ['win32', 'AppData/Roaming/Windsurf'],
    ['linux', '.vscode-server/data'],
  ] as const)('is found on %s in %s', async (platform, folder) => {
    const places = agentHome({ [`${folder}/${STORAGE}/tasks/17/ui_messages.json`]: JSON.stringify(WORK) });
    expect(await readAll(cline, { ...places, platform })).toHaveLength(1);
  });

  documentProperties({ agent: cline, files: { [FILE]: JSON.stringify(WORK) }, file: FILE });
});

it('keeps the answers to Cline, in the CLI and in the editor', async () => {
  const messages = [
    {
      role: 'assistant',
      content: [{ type: 'tool_use', id: 'q', name: 'ask_question', input: { question: 'Herbs?' } }],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'q', content: 'Dill' }] },
  ];
  const panel = [
    { type: 'ask', ask: 'command', text: 'pour' },
    { type: 'say', say: 'user_feedback', text: 'Too sour' },
    { type: 'say', say: 'omen' },
  ];
  const cli = await readOnly(cline, {
    '.cline/data/sessions/s/s.messages.json': JSON.stringify({ messages }),
  });
  const editor = await readOnly(cline, {
    '.config/Code/User/globalStorage/saoudrizwan.claude-dev/tasks/1/ui_messages.json': JSON.stringify(panel),
  });
  expect([...saidIn(cli), ...saidIn(editor)]).toEqual(['Herbs? → Dill', 'command: pour → Too sour']);
  expect(editor.unknownKinds).toEqual({ 'say/omen': 1 });
});
