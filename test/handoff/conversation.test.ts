// What a brief makes of who said what.
import { describe, expect, it } from 'vitest';
import type { BriefOptions } from '../../electron/api/model/handoff.ts';
import { parseCapture, toCapture } from '../../electron/handoff/capture.ts';
import { foldPastes } from '../../electron/handoff/pasted-text.ts';
import { Quoter } from '../../electron/handoff/quoting.ts';
import { briefOf, CWD, ran, reply, sectionOf, stateOf, user } from './states.ts';

const CORE: BriefOptions = { without: ['recent', 'history'] };
const textOf = async (rows: object[], options: BriefOptions = {}) =>
  (await briefOf(stateOf(rows), options)).text;
const planOf = (text: string, plan: string) => ({ ...reply(text), plan });
const log = (lines: number) =>
  Array.from({ length: lines }, (_, at) => `12:00:${at} worker=${at} sent /v1/batch/${at}`).join('\n');

describe('the person’s words', () => {
  it('stand without the advice that they overruled', async () => {
    const rows = [
      user('Which queue should we use?'),
      reply('Kafka, since it scales. Shall I?'),
      user('no, a table'),
      reply('Made a table.'),
      user('Document it.'),
      reply('Documented.'),
    ];
    const text = await textOf(rows, CORE);
    expect(sectionOf(text, 'What the person said')).toContain('> no, a table');
    expect(text).not.toContain('Kafka');
    expect(await textOf(rows)).toMatch(/The agent had said: “Kafka.*\nTurn 2:\n> no, a table/);
  });

  it.each([[[]], [[reply('Dropped it.')]]])(
    'keep the question that a bare assent answers (%#)',
    async (after) => {
      const rows = [
        user('Why is the import slow?'),
        reply('An index is rebuilt.\n\nShall I drop it?'),
        user('ok'),
        ran('ls'),
        ...after,
      ];
      expect(sectionOf(await textOf(rows, CORE), 'Current state')).toMatch(/Shall I drop it\?[^]*> ok/);
    },
  );

  it('are decisions only where the agent recorded a question', async () => {
    const rows = [
      user('Design the schema'),
      { ...user('One table'), answers: 'How many tables?' },
      reply('I chose UUIDs because they merge.'),
    ];
    const text = await textOf(rows);
    expect(sectionOf(text, 'Decisions')).toContain('in answer to “How many tables?”:\n> One table');
    expect(sectionOf(text, 'Decisions')).not.toContain('UUIDs');
  });

  it('that got no reply before the next ones are part of the state', async () => {
    const rows = [
      user('Build the importer'),
      reply('Built.'),
      user('Now add retries'),
      ran('ls'),
      user('and log them'),
    ];
    expect(sectionOf(await textOf(rows), 'Current state')).toMatch(/> Now add retries[^]*> and log them/);
  });

  it('outlast what is pasted around them', async () => {
    const pasted = `This broke:\n${log(300)}\nKeep the retries at three, whatever you do.\n${log(300)}`;
    const text = await textOf([user('Speed up the export'), user(pasted), reply('Seen.'), user('Go on')], {
      tokens: 800,
    });
    expect(text).toMatch(/This broke:[^]*lines folded[^]*Keep the retries at three, whatever you do\./);
  });

  it.each([
    `Leave these alone:\n${Array.from('abcdefghijklmnop', (name) => `- src/generated/${name}.ts`).join('\n')}`,
    ['가격은 항상 센트 단위로 저장해 주세요.', '價格一律以分為單位儲存。', 'Prices stay in cents.']
      .map((line) => line.repeat(20))
      .join('\n'),
  ])('are not taken for pasted text (%#)', (typed) => {
    expect(foldPastes(typed)).toBe(typed);
  });
});

describe('the agent’s words', () => {
  const rows = [user('Describe the cache'), reply('Reading it, so the answer is exact.'), ran('ls')];

  it('between actions count only until it replies', async () => {
    expect(await textOf(rows)).toContain('while working:\n> Reading it');
    expect(await textOf([...rows, reply('It is an LRU.')])).not.toContain('Reading it');
  });

  it('finish the request, though the process died just after them', async () => {
    const ending = async (final?: true) =>
      (await briefOf(stateOf([...rows, { ...reply('An LRU.'), final }], { status: 'interrupted' }))).text;
    expect(await ending(true)).toContain('the last turn was finished');
    expect(await ending()).toContain('finish the latest request');
  });

  it('name a linked file once', async () => {
    expect(await textOf([...rows, reply(`See [lru.ts](${CWD}/src/lru.ts:4).`)])).toContain(
      '> See src/lru.ts:4.',
    );
  });
});

describe('a plan', () => {
  const steps = `${'Some background. '.repeat(300)}\n\n3. Backfill the coupons.`;

  it('that was approved is whole, also from a capture, and replaces the earlier ones', async () => {
    const state = await stateOf([
      user('Plan the rewrite'),
      planOf('Use XML', 'rejected'),
      planOf(steps, 'approved'),
    ]);
    const { text } = await briefOf(parseCapture(JSON.stringify(toCapture(state, (same) => same)), 'capture'));
    expect(sectionOf(text, 'Plan')).toContain(`approved:\n> ${steps.replace('\n\n', '\n>\n> ')}`);
    expect(text).not.toContain('XML');
  });

  it('that the session began with is its goal', async () => {
    const text = await textOf([
      planOf('# Coupons\n1. Add a table', 'approved'),
      reply('Done.'),
      user('Fix the typo in the readme'),
    ]);
    expect(sectionOf(text, 'Goal')).toMatch(/> # Coupons\n\n$/);
    expect(sectionOf(text, 'Plan')).toMatch(/may be done:[^]*Add a table/);
    expect(sectionOf(text, 'Current state')).toContain('Fix the typo');
  });

  it('that was not approved is never the thing to do', async () => {
    const waiting = await textOf([user('Plan the rewrite'), planOf('Use XML', 'proposed')]);
    expect(waiting).toContain('Next step: ask the person whether they approve');
    const rejected = await textOf([user('Plan the rewrite'), planOf('Use XML', 'rejected')]);
    expect(rejected).toContain('did not accept:\n> Use XML');
    expect(rejected).not.toContain('## Plan');
  });

  it('that the work has left behind does not give the next step', async () => {
    const toDo = { kind: 'action', action: 'other', tool: 'TodoWrite', outcome: 'ok' };
    const rows = [
      user('Add vouchers to the cart'),
      toDo,
      user('Forget that, fix the login'),
      reply('Fixed.'),
    ];
    const { text } = await briefOf(stateOf(rows, {}, [{ text: 'Voucher table', status: 'active' }]));
    expect(sectionOf(text, 'Plan')).toMatch(/not updated since turn 1:\n- \[ \] Voucher table/);
    expect(sectionOf(text, 'Current state')).not.toContain('Voucher');
  });
});

it('keeps to the work in hand after a remark that was typed in the middle of it', async () => {
  const rows = [
    user('Convert the whole repository'),
    { ...ran(''), command: undefined, action: 'other', tool: 'TodoWrite' },
    { ...user('No need to look above this folder'), midTurn: true },
    ran('ls'),
  ];
  const state = await stateOf(rows, { status: 'interrupted' }, [
    { text: 'Run the linter', status: 'active' },
  ]);
  for (const one of [state, parseCapture(JSON.stringify(toCapture(state, String)), 'capture')]) {
    const { text } = await briefOf(one);
    expect(text).toMatch(/Next step: finish the work that was under way.*Run the linter/);
    expect(text).toContain('Typed while the agent worked (turn 2):\n> No need to look above');
    expect(text).not.toMatch(/latest request|not updated since/);
  }
});

it('takes a subagent’s task for its goal, and not for the person’s words', async () => {
  const rows = [{ kind: 'system', text: 'Review the changes against main' }, reply('Nothing found.')];
  const { text } = await briefOf(stateOf(rows, {}, [], [], 'parent'));
  expect(sectionOf(text, 'Goal')).toContain('The agent that started this one asked:\n> Review the changes');
  expect(await textOf([user(text)])).not.toMatch(/The person’s (first )?request.*\n> Review/);
});

it.each([
  ['a task', { kind: 'system', text: 'Review the changes' }, 'parent', 'started this one asked'],
  ['a plan', { ...reply('1. Add the table'), plan: 'approved' }, null, 'began with a plan'],
])('counts %s that begins a session as its first turn', async (_, opening, parentId, goal) => {
  const rows = [opening, reply('Done.'), user('Now the tests, please')];
  const { text } = await briefOf(stateOf(rows, {}, [], [], parentId));
  expect(sectionOf(text, 'Goal')).toContain(goal);
  expect(text).toMatch(/last reply \(turn 1,[^]*latest request \(turn 2\)[^]*- 2 turns/);
});

it('keeps a request that the agent answered in the same words', async () => {
  const rows = [user('Convert the whole repository'), reply('Done'), user('Ship it'), reply('Ship it')];
  expect(await textOf(rows)).toContain('The latest request (turn 2):\n> Ship it');
});

it('counts a compaction whose summary cannot be read', async () => {
  const text = await textOf([user('Go'), { kind: 'compaction' }, reply('Done')]);
  expect([text.includes('1 compaction\n'), text.includes('## Summary')]).toEqual([true, false]);
});

it('closes and opens again a code fence that a cut falls into', () => {
  const steps = Array.from(
    { length: 60 },
    (_, at) => `Then you run the next of these steps, ${'a'.repeat(at)}.`,
  );
  const quote = new Quoter(String);
  const block = ['```sh', ...steps.map((step) => `echo ${step}`), '```'];
  for (const text of [[...steps, ...block], [...block, ...steps], block])
    for (const cut of [quote.ends(text.join('\n'), 400), quote.message(text.join('\n'), 400)])
      expect(cut.replace(/^```.*\n[^]*?\n```$/gm, '')).not.toMatch(/```|echo/);
});
