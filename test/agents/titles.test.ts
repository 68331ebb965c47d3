import { expect, it } from 'vitest';
import { taskTitle } from '../../electron/agents/kit/describe.ts';
import type { Row } from '../../electron/api/model/session.ts';

const typed = (text: string, more = {}) => ({ kind: 'user', text, ...more });
const plan = (text: string, verdict: string) => ({ kind: 'assistant', text, plan: verdict });
const TASK = 'Raise the heat of the second oven';

it.each([
  [
    'an approved plan’s heading',
    [plan('Intro\n\n# Plan: Warm the ovens', 'approved'), typed(TASK)],
    'Warm the ovens',
  ],
  [
    'a request, not a proposal or an answer',
    [plan('# Other', 'proposed'), typed('The rye one, please', { answers: 'Which?' }), typed(TASK)],
    TASK,
  ],
  ['the request after a greeting', [typed('hi'), typed(TASK)], TASK],
  ['a few words that were acted on', [typed('ship it'), { kind: 'action' }, typed(TASK)], 'ship it'],
  [
    'the line that a colon announces',
    [typed('## Fix this:\n```\nOven is cold\nat 3')],
    'Fix this: Oven is cold',
  ],
  ['a goal', [typed(`/goal ${TASK}`)], TASK],
  ['no notice', [{ kind: 'system', text: TASK }], null],
])('titles a session by %s', (_name, rows, title) => {
  expect(taskTitle({ rows: rows as Row[], parentId: null })).toBe(title);
});

it('titles a subagent by its task', () => {
  expect(taskTitle({ rows: [{ kind: 'system', id: 's', at: null, text: TASK }], parentId: 'p' })).toBe(TASK);
});
