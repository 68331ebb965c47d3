import { expect, test } from 'vitest';
import type { Row } from '../../electron/api/model/session.ts';
import { stretchesOf, type Subagent } from '../../electron/api/model/steps.ts';
import { byStartingCall } from '../../electron/sessions/views/subagent-calls.ts';
import { workAround } from '../../electron/sessions/views/work.ts';

const action = (more: object) => ({ kind: 'action', action: 'other', tool: 'tool', outcome: 'ok', ...more });
const ran = (command: string, outcome = 'ok', output = '') =>
  action({ action: 'command', command, outcome, output });
const edited = (path: string, outcome = 'ok') => action({ action: 'edit', path, outcome });
const numbered = (rows: object[]) => rows.map((row, at) => ({ id: `r${at}`, at: null, ...row })) as Row[];

const LETTERS = {
  U: { kind: 'user', text: 'Go' },
  c: action({}),
  '!': action({ byPerson: 'shared' }),
  t: { kind: 'thinking', text: 'Hm' },
  a: { kind: 'assistant', text: 'Next I will look.' },
  L: { kind: 'assistant', text: 'Findings. '.repeat(80) },
  P: { kind: 'assistant', text: 'Plan', plan: 'approved' },
  E: { kind: 'error', text: 'No' },
  K: { kind: 'compaction' },
};

test.each([
  'U[tacacct]a',
  'Utaca',
  'U[cc]aaU[cc]a',
  // The last thing said stays, whatever follows it.
  'U[acc]a[cc]U',
  'U[acc]acE',
  'U[acc]L[cc]P[acc]a',
  'U[acac]K[cc]a',
  '!!U[cc]a!',
])('%s folds as its brackets say', (expected) => {
  const letters = [...expected.replace(/[[\]]/g, '')];
  for (const { start, end } of stretchesOf(numbered(letters.map((letter) => LETTERS[letter])))) {
    letters[start] = `[${letters[start]}`;
    letters[end - 1] += ']';
  }
  expect(letters.join('')).toBe(expected);
});

test.each([
  ['pass', [ran('npm test', 'failed'), edited('/a.ts'), ran('npm test')]],
  ['pass', [ran('go test ./x -run One', 'failed'), ran('go test ./...'), edited('/README.md')]],
  ['fail', [ran('npm test'), ran('npm test | tail', 'ok', 'Tests  2 failed | 3 passed')]],
  [null, [ran('npm test'), edited('/a.ts')]],
  [null, [ran('pytest', 'failed'), ran('pytest tests/one.py')]],
  [null, [ran('npm test | grep -c x', 'ok', '3')]],
  [null, [ran('npm run lint && npm test', 'failed')]],
  [null, [ran('npm test', 'ok', 'Command running in background with ID: b1')]],
  [null, [ran('npm test', 'interrupted')]],
  [null, [ran('test -f a'), ran('git commit -m "npm test"'), ran('cat test/a.ts'), ran('npm run build')]],
])('tests are said to %s (%#)', (tests, calls) => {
  expect(workAround(numbered([action({}), ...calls]), 'r0')?.tests).toBe(tests);
});

test('files count once, if they were changed, by a tool or a command', () => {
  const written = { ...ran('echo x > /p/b.ts'), sessionCwd: '/p' };
  const rows = numbered([
    LETTERS.U,
    edited('/p/a.ts'),
    edited('/p/a.ts'),
    edited('/p/no.ts', 'failed'),
    written,
  ]);
  expect(workAround(rows, 'r2')).toEqual({ calls: 4, files: 2, tests: null });
  expect(workAround(rows, 'r0')).toBeNull();
});

test('a subagent goes under the call that names it, has its title or came just before it', () => {
  const rows = numbered([
    action({ tool: 'spawn_agent', at: 1000 }),
    action({ tool: 'spawn_agent', at: 1000, output: '{"agent_id":"thread-one"}' }),
    action({ tool: 'wait_agent', at: 1001, output: 'thread-one thread-two' }),
    action({ tool: 'Agent', at: 200_000, input: '{"description":"Check \\"tax\\""}' }),
    action({ tool: 'Agent', at: 200_000, input: '{"description":"Check prices"}' }),
  ]);
  const subagents = [
    { nativeId: 'thread-one', title: null, startedAt: 1100 },
    { nativeId: 'thread-two', title: null, startedAt: 1200 },
    { nativeId: 'prices', title: 'Check prices (@general subagent)', startedAt: 200_100 },
    { nativeId: 'tax', title: 'Check "tax"', startedAt: 200_200 },
    { nativeId: 'review', title: 'Review', startedAt: 900_000 },
  ] as Subagent[];
  const placed = Object.entries(byStartingCall(rows, subagents)).map(
    ([id, all]) => `${id} ${all!.map((one) => one.nativeId)}`,
  );
  expect(placed.sort()).toEqual(['r0 thread-two', 'r1 thread-one', 'r3 tax', 'r4 prices']);
});
