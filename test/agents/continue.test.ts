import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { continueAgent } from '../../electron/agents/continue/index.ts';
import { MAX_DOCUMENT_BYTES } from '../../electron/agents/kit/files/whole-file.ts';
import { actionsOf } from '../../electron/agents/kit/describe.ts';
import { agentHome, readAll, readOnly, saidIn, textsOf, writeFiles } from '../support/agent-home.ts';
import { documentProperties } from '../support/reader-properties.ts';

const FILE = '.continue/sessions/s.json';
const usage = {
  prompt_tokens: 100,
  completion_tokens: 10,
  prompt_tokens_details: { cached_tokens: 30 },
  model: 'brine-1',
};
const prompt = (content: unknown) => ({ message: { role: 'user', content } });
const reply = (content: string, ...toolCallStates: object[]) => ({
  message: { role: 'assistant', content, usage },
  toolCallStates,
});
const call = (name: string, args: object, status = 'done', output: object = { content: 'fine' }) => ({
  toolCall: { function: { name, arguments: JSON.stringify(args) } },
  status,
  output: [output],
});
const filesOf = (history: unknown[], more = {}) => ({
  [FILE]: JSON.stringify({
    sessionId: 's',
    title: 'Untitled Session',
    workspaceDirectory: '/jar',
    history,
    ...more,
  }),
  '.continue/sessions/sessions.json': '[]',
});
const read = (history: unknown[], more = {}) => readOnly(continueAgent, filesOf(history, more));

const WORK = [
  prompt('Salt the cucumbers'),
  reply(
    '',
    call('Checklist', { checklist: '- [x] Salt\n- [ ] Seal' }),
    call('Bash', { command: 'taste' }, 'errored'),
    call('Edit', { file_path: 'brine.txt', old_string: '2%', new_string: '5%' }),
  ),
  reply('Salted.'),
];

describe('Continue', () => {
  it('gives outcomes, diffs, the plan and usage without cached tokens', async () => {
    const session = await read(WORK);
    expect(actionsOf(session.rows).slice(1)).toMatchObject([
      { command: 'taste', outcome: 'failed' },
      { path: '/jar/brine.txt', outcome: 'ok', diff: '-2%\n+5%' },
    ]);
    expect(session.plan.map(({ status }) => status)).toEqual(['done', 'pending']);
    expect(session).toMatchObject({ title: null, model: 'brine-1', ending: 'completed', cost: null });
    expect(session.usage).toEqual({ input: 140, output: 20, cacheRead: 60, cacheWrite: 0 });
  });

  it.each([
    ['calling', 'open'],
    ['generated', 'waiting'],
    ['canceled', 'stopped'],
  ])('with a last call that is %s ends as %s', async (status, ending) => {
    expect((await read([prompt('Go'), reply('', call('Bash', {}, status))])).ending).toBe(ending);
  });

  it('fails a command that timed out, which the CLI calls done', async () => {
    const content = '3 passed\n\n[Command timed out after 180 seconds of no output]';
    const { rows } = await read([reply('', call('Bash', { command: 'make' }, 'done', { content }))]);
    expect(rows).toMatchObject([{ outcome: 'failed' }]);
  });

  it('interrupts a call that the next prompt overtook', async () => {
    const session = await read([reply('', call('Bash', {}, 'calling')), prompt('Never mind')]);
    expect(session.rows[0]).toMatchObject({ outcome: 'interrupted' });
  });

  it("counts a fork's own usage only", async () => {
    const session = await read(WORK, { usage: { promptTokens: 100, completionTokens: 10 } });
    expect(session.usage).toMatchObject({ input: 70, output: 10 });
  });

  it('keeps the usage of the turns that a compaction deleted', async () => {
    const summary = { message: { role: 'assistant', content: 'So far' }, conversationSummary: 'So far' };
    const session = await read([summary, prompt('Next'), reply('Sealed.')], {
      usage: { promptTokens: 500, completionTokens: 50 },
    });
    expect(session.rows.map(({ kind }) => kind)).toEqual(['compaction', 'user', 'assistant']);
    expect(session.usage).toMatchObject({ input: 470, output: 50, cacheRead: 30 });
  });

  it("reads the extension's sessions", async () => {
    const session = await read(
      [
        prompt([
          { type: 'text', text: 'Look' },
          { type: 'imageUrl', imageUrl: { url: 'data:image/png;base64,AAAA' } },
        ]),
        reply(
          '',
          call('run_terminal_command', { command: 'taste' }, 'done', { status: 'Command failed with: 1' }),
        ),
        { message: { role: 'tool', content: 'sour' } },
        { ...reply('Sour.'), conversationSummary: 'So far' },
      ],
      { workspaceDirectory: 'file:///c%3A/my%20jar' },
    );
    expect(session.cwd).toBe('c:\\my jar');
    expect(session.rows).toMatchObject([
      { text: 'Look', images: [{ mimeType: 'image/png', data: 'AAAA' }] },
      { outcome: 'failed' },
      { text: 'Sour.' },
      { summary: 'So far' },
    ]);
  });

  it('keeps the last good reading while the file is half-written, and then its rows', async () => {
    const places = agentHome(filesOf(WORK));
    const reader = continueAgent.open(continueAgent.discover(places)[0]!, places);
    const before = (await reader.read())!;
    const longer = filesOf([...WORK, prompt('Now seal')]);
    for (const length of [0, 60]) {
      writeFiles(places.home, { [FILE]: longer[FILE].slice(0, length) });
      expect(await reader.read()).toEqual(before);
    }
    await expect(readAll(continueAgent, places)).rejects.toThrow(/^s\.json is not valid JSON/);
    writeFiles(places.home, longer);
    const after = (await reader.read())!;
    expect(after.rows.filter((row) => !before.rows.includes(row))).toMatchObject([{ text: 'Now seal' }]);
  });

  it('passes over the attribute files that a copy from a Mac leaves', async () => {
    const attributes = { '.continue/sessions/._s.json': '\0\x05\x16\x07\0\x02\0\0Mac OS X' };
    expect(await readAll(continueAgent, agentHome({ ...filesOf(WORK), ...attributes }))).toHaveLength(1);
  });

  it('counts items that are no message, and keeps the rest', async () => {
    const session = await read([prompt('One'), 7, { message: { role: 'us' } }, prompt('Two')]);
    expect([session.skippedRecords, textsOf(session, 'user')]).toEqual([2, ['One', 'Two']]);
  });

  it('refuses a file past the limit', async () => {
    const places = agentHome(filesOf(WORK));
    truncateSync(join(places.home, FILE), MAX_DOCUMENT_BYTES + 1);
    await expect(readAll(continueAgent, places)).rejects.toThrow('256 MiB');
  });

  it('follows CONTINUE_GLOBAL_DIR', async () => {
    const places = agentHome({ 'moved/sessions/s.json': filesOf(WORK)[FILE] });
    const env = { CONTINUE_GLOBAL_DIR: join(places.home, 'moved') };
    expect(await readAll(continueAgent, { ...places, env })).toHaveLength(1);
  });

  documentProperties({ agent: continueAgent, files: filesOf(WORK), file: FILE });
});

it('keeps the answer to Continue’s question', async () => {
  const asked = call('AskQuestion', { question: 'Herbs?' }, 'done', {
    content: 'User selected option 2: "Dill"',
  });
  expect(saidIn(await read([reply('', asked)]))).toEqual(['Herbs? → Dill']);
});
