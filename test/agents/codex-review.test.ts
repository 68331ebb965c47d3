import { expect, it } from 'vitest';
import { codex } from '../../electron/agents/codex/index.ts';
import { jsonl, readOnly } from '../support/agent-home.ts';

const ID = '01900001-0000-7000-8000-000000000000';
const FINDING = {
  title: '[P1] Preheat the oven',
  body: 'The loaf goes in **cold**.',
  confidence_score: 0.8,
  priority: 1,
  code_location: { absolute_file_path: '/bakery/oven.ts', line_range: { start: 5, end: 10 } },
};
const REVIEW = {
  findings: [FINDING],
  overall_correctness: 'patch is incorrect',
  overall_explanation: 'The bread would not rise.',
  overall_confidence_score: 0.9,
};

/** Codex writes a reply twice, in either order. */
async function repliesTo(text: string, isItemFirst = false) {
  const content = [{ text }];
  const twice = [
    {
      type: 'event_msg',
      payload: { type: 'item_completed', item: { type: 'AgentMessage', id: 'r', content } },
    },
    { type: 'response_item', payload: { type: 'message', role: 'assistant', id: 'r', content } },
  ];
  const { rows } = await readOnly(codex, {
    [`.codex/sessions/2026/03/02/rollout-2026-03-02T10-00-00-${ID}.jsonl`]: jsonl([
      { type: 'session_meta', payload: { id: ID, cwd: '/bakery' } },
      ...(isItemFirst ? twice.toReversed() : twice),
    ]),
  });
  return rows;
}

it.each([false, true])(
  'reads a review’s result as one reply, under the id that was streamed',
  async (order) => {
    const text = [
      'The bread would not rise.',
      'Verdict: patch is incorrect · confidence 0.9',
      '### [P1] Preheat the oven',
      '`/bakery/oven.ts:5-10` · confidence 0.8',
      'The loaf goes in **cold**.',
    ].join('\n\n');
    expect(await repliesTo(JSON.stringify(REVIEW, null, 2), order)).toMatchObject([{ id: 'r', text }]);
  },
);

it('keeps a priority that the title lacks, and fields that it does not know', async () => {
  const findings = [
    { title: 'Salt', priority: 0, fix: 'Add some', code_location: { line_range: { start: 3, end: 3 } } },
    {
      title: 'Sugar',
      priority: null,
      code_location: { absolute_file_path: '/a.ts', line_range: { start: 3, end: 3 } },
    },
  ];
  const text = [
    'Bland.',
    'tests: ["taste"]',
    '### [P0] Salt',
    'fix: Add some\ncode_location: {"line_range":{"start":3,"end":3}}',
    '### Sugar',
    '`/a.ts:3`',
  ].join('\n\n');
  const review = { findings, overall_explanation: 'Bland.', tests: ['taste'] };
  expect(await repliesTo(JSON.stringify(review))).toMatchObject([{ text }]);
});

it.each([
  '{"findings":[]}',
  '{"findings":["Salt"],"overall_explanation":"Bland."}',
  '{"findings":[],"overall_explanation":""}',
  JSON.stringify(REVIEW).slice(0, -9),
])('leaves other JSON as it is: %s', async (text) => {
  expect(await repliesTo(text)).toMatchObject([{ text }]);
});

it('words the desktop app’s comments on code, and leaves out its marks for buttons', async () => {
  const quoted = ['Write this:', '```', '::git-push{cwd="/bakery"}', '```', '::other{a=1}'].join('\n');
  const sent = [
    quoted,
    '::code-comment{title="Cold \\"oven\\"" body="It has {no} heat in C:\\dough." file="/bakery/oven.ts" start=5 end=10 priority=1}',
    '::git-stage{cwd="/bakery"}\n::git-create-pr{cwd="/bakery" url="https://example.com/pull/1" isDraft=false}',
    '::git-push{cwd="/bakery" branch="main"}',
  ].join('\n\n');
  const text = [
    quoted,
    '### [P1] Cold "oven"',
    '`/bakery/oven.ts:5-10`',
    'It has {no} heat in C:\\dough.',
    'https://example.com/pull/1',
  ].join('\n\n');
  expect(await repliesTo(sent)).toMatchObject([{ text }]);
});
