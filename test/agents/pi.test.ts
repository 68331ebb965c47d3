import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { pi } from '../../electron/agents/pi/index.ts';
import { REWIND_MARK } from '../../electron/agents/pi/read/marks.ts';
import { actionsOf, filesChanged } from '../../electron/agents/kit/describe.ts';
import { agentHome, jsonl, placesAt, readAll, readOnly, saidIn, textsOf } from '../support/agent-home.ts';
import { logProperties } from '../support/reader-properties.ts';

const AT = '2026-03-02T10:00:00.000Z';
const FILE = '.pi/agent/sessions/--bakery--/s1.jsonl';

const header = (more = {}) => ({
  type: 'session',
  version: 3,
  id: 's1',
  cwd: '/bakery',
  timestamp: AT,
  ...more,
});
const message = (role: string, more: object) => ({
  type: 'message',
  timestamp: AT,
  message: { role, ...more },
});
const user = (content: string) => message('user', { content });
const reply = (content: object[], stopReason: string, more = {}) =>
  message('assistant', { content, stopReason, model: 'opus', usage: { input: 10, output: 1 }, ...more });
const says = (text: string) => reply([{ type: 'text', text }], 'stop');
const calls = (id: string, name: string, args: object) =>
  reply([{ type: 'toolCall', id, name, arguments: args }], 'toolUse');
const result = (toolCallId: string, more = {}) =>
  message('toolResult', { toolCallId, content: [{ text: 'out' }], ...more });
/** Entry n is `e<n>`, and follows the one before unless it says otherwise. */
const tree = (entries: object[], more = {}) =>
  jsonl([
    header(more),
    ...entries.map((entry, n) => ({ id: `e${n}`, parentId: n ? `e${n - 1}` : null, ...entry })),
  ]);
const read = (...entries: object[]) => readOnly(pi, { [FILE]: tree(entries) });

const TURN = [
  user('Raise the heat, 温度'),
  calls('c1', 'edit', { path: 'oven.ts' }),
  result('c1', { details: { diff: '-180\n+220' } }),
  calls('c2', 'bash', { command: 'make' }),
  result('c2', { isError: true }),
  says('Raised'),
];
const BRANCHED = [
  ...TURN,
  user('Never mind'),
  says('Dropped'),
  { ...user('Go on'), parentId: 'e5' },
  { type: 'compaction', timestamp: AT, summary: 'Ovens', tokensBefore: 900 },
  reply([], 'error', { errorMessage: '429 Too Many Requests' }),
  says('Went on'),
  { type: 'session_info', timestamp: AT, name: 'Oven heat' },
];

describe('the Pi reader', () => {
  const restarted = [user('Never mind'), says('Dropped'), { ...user('Start over'), parentId: null }];
  const entries = [...restarted, ...TURN, ...BRANCHED.slice(-4)];
  logProperties({ agent: pi, files: { [FILE]: tree(entries) }, file: FILE });

  it.each([
    [1, jsonl([header({ version: undefined }), ...TURN])],
    [2, tree(TURN, { version: 2 })],
    [3, tree(TURN)],
  ])('reads version %i', async (_version, log) => {
    expect(await readOnly(pi, { [FILE]: log })).toMatchObject({
      nativeId: 's1',
      ending: 'completed',
      usage: { input: 30, output: 3 },
      rows: [
        { kind: 'user', text: 'Raise the heat, 温度' },
        { path: '/bakery/oven.ts', diff: '-180\n+220', outcome: 'ok' },
        { command: 'make', outcome: 'failed' },
        { kind: 'assistant', text: 'Raised' },
      ],
    });
  });

  it.each(['hookMessage', 'custom'])('does not take an extension’s %s for typed words', async (role) => {
    const session = await read(
      message(role, { content: 'Shown', display: true }),
      message(role, { content: 'Hidden' }),
    );
    expect(session.rows).toMatchObject([{ kind: 'system', text: 'Shown' }]);
  });

  it('follows the last entry’s branch across a compaction and a retry', async () => {
    const session = await read(...BRANCHED);
    expect(textsOf(session, 'user')).toEqual(['Raise the heat, 温度', 'Go on']);
    expect(session.rows.slice(-2)).toMatchObject([
      { tokensBefore: 900, summary: 'Ovens' },
      { text: 'Went on' },
    ]);
    expect(session).toMatchObject({ title: 'Oven heat', ending: 'completed' });
  });

  it('is limited until a retry gets through', async () => {
    expect((await read(...BRANCHED.slice(0, 11))).ending).toBe('limited');
  });

  it('keeps a rewind that only its marker records', async () => {
    const marker = { type: 'custom', customType: REWIND_MARK, parentId: 'e5', data: { left: 'e7' } };
    expect(textsOf(await read(...BRANCHED.slice(0, 8), marker), 'assistant')).toEqual(['Raised']);
  });

  it('marks a killed call interrupted once the session goes on', async () => {
    const session = await read(user('Go'), calls('c', 'bash', {}), user('On'));
    expect(actionsOf(session.rows)).toMatchObject([{ outcome: 'interrupted' }]);
  });

  it('leaves replayed usage to the parent of a fork', async () => {
    const own = { ...says('Mine'), timestamp: '2026-03-03T00:00:01Z' };
    const log = tree([...TURN, own], { parentSession: '/s0.jsonl', timestamp: '2026-03-03T00:00:00Z' });
    expect(await readOnly(pi, { [FILE]: log })).toMatchObject({ parentId: null, usage: { output: 1 } });
  });

  it('looks where the variables and the settings say', async () => {
    const { home } = agentHome({
      'agent/sessions/p/a.jsonl': tree([], { id: 'a' }),
      'flat/b.jsonl': tree([], { id: 'b' }),
      'agent/settings.json': '{"sessionDir":"~/chosen"}',
      'chosen/c.jsonl': tree([], { id: 'c' }),
    });
    const env = { PI_CODING_AGENT_DIR: '~/agent', PI_CODING_AGENT_SESSION_DIR: join(home, 'flat') };
    expect((await readAll(pi, placesAt(home, { env }))).map(({ nativeId }) => nativeId)).toEqual([
      'a',
      'b',
      'c',
    ]);
  });
});

it('shows each of several skills as its command, and finds Pi’s shell edits', async () => {
  const skill = (name: string) => `<skill name="${name}" location="/s.md">\nSteps\n</skill>\n\n`;
  const session = await read(
    user(`${skill('knead')}${skill('proof')}the rye`),
    calls('c', 'bash', { command: 'rm a.ts' }),
    result('c'),
  );
  expect([saidIn(session), filesChanged(session.rows)]).toEqual([
    ['/skill:knead /skill:proof the rye'],
    ['/bakery/a.ts'],
  ]);
});
