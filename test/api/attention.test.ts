import { expect, test } from 'vitest';
import { likeliest } from '../../electron/api/model/alternatives.ts';
import { byAttention, isFinished, needingAttention } from '../../electron/api/model/attention.ts';
import type { PickleSummary } from '../../electron/api/model/pickle.ts';
import { afterFolding, groupsOf, tilesOf } from '../../electron/api/model/tile-groups.ts';
import { isQuiet } from '../../electron/api/settings/quiet-hours.ts';
import { latestWords } from '../../electron/api/wording/error-words.ts';
import { shortTitle, tileLabels } from '../../electron/api/wording/titles.ts';
import { withBadge } from '../../electron/shell/menus/badge.ts';
import { fitted, lengthOf } from '../../renderer/windows/dock/fit.ts';

const pickle = (id: string, more: Partial<PickleSummary> & { minute?: number } = {}) =>
  ({
    ...{
      id,
      status: 'completed',
      unread: false,
      dismissed: false,
      driven: true,
      archived: false,
      role: 'pickle',
    },
    ...{ queued: 0, project: '/work/shop', group: null, doing: null },
    since: new Date(2026, 0, 1, 9, more.minute ?? 0).toISOString(),
    ...more,
  }) as PickleSummary;
const ids = (pickles: PickleSummary[]) => pickles.map(({ id }) => id);
const byProject = { groupByProject: true, foldedGroups: [] };

test('questions come first, then trouble, then unread results, each by the longest wait', () => {
  const pickles = [
    pickle('read'),
    pickle('new result', { unread: true, minute: 9 }),
    pickle('old result', { unread: true, minute: 1 }),
    pickle('running', { status: 'running', unread: true }),
    pickle('limit', { status: 'limited', minute: 7, unread: true }),
    pickle('read failure', { status: 'failed', minute: 5 }),
    pickle('dismissed', { status: 'failed', dismissed: true, minute: 3 }),
    pickle('killed in a terminal', { status: 'interrupted', driven: false, minute: 2 }),
    pickle('crashed', { status: 'interrupted', minute: 8 }),
    pickle('new question', { status: 'waiting', minute: 30, dismissed: true }),
    pickle('old question', { status: 'waiting', minute: 20 }),
  ];
  const needing = [
    'old question',
    'new question',
    'read failure',
    'limit',
    'crashed',
    'old result',
    'new result',
  ];
  expect(ids(needingAttention([...pickles, pickle('gone', { status: 'failed', archived: true })]))).toEqual(
    needing,
  );
  expect(ids(byAttention(pickles))).toEqual([
    ...needing,
    'running',
    'dismissed',
    'killed in a terminal',
    'read',
  ]);
});

test('finished leaves out trouble, a queue, Picky and a session in a terminal', () => {
  const pickles = [
    pickle('done', { unread: true }),
    pickle('stopped', { status: 'stopped' }),
    pickle('queue', { status: 'stopped', queued: 1 }),
    pickle('failed', { status: 'failed' }),
    pickle('new', { status: 'idle' }),
    pickle('picky', { role: 'main' }),
    pickle('terminal', { driven: false }),
  ];
  expect(ids(pickles.filter(isFinished))).toEqual(['done', 'stopped']);
});

test('own groups come before projects, and projects of one name are told apart', () => {
  const pickles = [
    pickle('a', { project: '/work/b/api' }),
    pickle('b', { project: '/work/a/api' }),
    pickle('c', { group: 'Release' }),
    pickle('d', { project: '/work/b/api' }),
    pickle('e', { project: '' }),
  ];
  const groups = groupsOf(pickles, byProject);
  expect(groups.map(({ name }) => name)).toEqual(['Release', 'a/api', 'b/api', 'Other']);
  const folded = groupsOf(pickles, { ...byProject, foldedGroups: afterFolding(groups, groups[1].key) });
  expect(ids(tilesOf(folded))).toEqual(['c', 'a', 'd', 'e']);
  expect(afterFolding(folded, groups[1].key)).toEqual([]);
  // A lone project has no heading to unfold it by.
  expect(groupsOf([pickles[1]], { ...byProject, foldedGroups: [groups[1].key] })).toMatchObject([
    { folded: false },
  ]);
  expect(
    groupsOf(pickles, { ...byProject, groupByProject: false }).map(({ pickles: its }) => its.length),
  ).toEqual([1, 4]);
});

test('a short dock keeps in sight what needs the person and what is open, in their places', () => {
  const pickles = Array.from({ length: 40 }, (_, n) =>
    pickle(`${n}`, { minute: 50 - n, project: `/p${n % 2}` }),
  );
  Object.assign(pickles[38], { status: 'waiting' });
  Object.assign(pickles[39], { status: 'failed' });
  const all = groupsOf(pickles, byProject);
  const { groups, hidden } = fitted(all, 300, true, ['30']);
  expect(ids(tilesOf(groups))).toEqual(['0', '2', '30', '38', '1', '3', '39']);
  expect(hidden).toHaveLength(33);
  expect(ids(fitted(all, 80, true, []).hidden)[0]).toBe('39');
  expect(fitted(all, lengthOf(all), true, [])).toMatchObject({ hidden: [], crowded: false });
  expect(fitted(all, lengthOf(all) - 300, true, [])).toMatchObject({ hidden: [], crowded: true });
});

test.each([
  [
    ['Fix invoice totals', 'Fix invoice emails', 'Review PR 412', 'Review PR 418'],
    ['totals', 'emails', 'PR 412', 'PR 418'],
  ],
  [
    ['Retry failed payouts', 'Speed up search', 'Test the cart', 'Delete the cart'],
    ['payouts', 'search', 'Test', 'Delete'],
  ],
  [
    ['Docs', 'shop', 'shop', 'Shop'],
    ['Docs', 'shop', 'shop 2', 'Shop 3'],
  ],
  [
    ['Translate authentication', 'Translate authenticators'],
    ['Translate', 'Transl 2'],
  ],
  [
    ['청구서 합계 고치기', '청구서 메일 고치기', '!!!! ???? ....'],
    ['합계', '메일', '!!!! ???? ....'],
  ],
])('tiles for %j are told apart', (titles, labels) => expect(tileLabels(titles)).toEqual(labels));

test('a label changes only when another title gains its word', () => {
  const [totals, emails] = ['Fix invoice totals', 'Fix invoice emails'];
  expect(tileLabels([totals, emails], tileLabels([totals]))).toEqual(['totals', 'emails']);
  expect(tileLabels([totals], ['totals'])).toEqual(['totals']);
  expect(tileLabels(['shop', 'shop'], ['shop 2', 'shop'])).toEqual(['shop 2', 'shop']);
  expect(tileLabels(['shop', 'shop'], [undefined, 'shop'])).toEqual(['shop 2', 'shop']);
});

test.each([
  ['Hey, could you please fix the rounding, thanks!', 'Fix the rounding'],
  ['Review https://example.com/shop/shop/pull/412 today', 'Review pull/412 today'],
  ['Explain /home/a/shop/src/tax.js and src/vat.js', 'Explain tax.js and src/vat.js'],
  ['Please iOS build', 'iOS build'],
  ['Hello', 'Hello'],
  ['Hi there', 'Hi there'],
  ['Nowhere does it say so', 'Nowhere does it say so'],
])('%s is shortened to %s', (title, short) => expect(shortTitle(title)).toBe(short));

test('an error’s JSON is never what a tile or the overview says', () => {
  const preview = '429: {"message":"You exceeded your quota","type":"quota"}';
  expect(latestWords(pickle('a', { status: 'limited', preview }))).toBe('429: You exceeded your quota');
});

test('quiet hours may run over midnight', () => {
  const quietAt = (from: string, to: string, on = true) =>
    [0, 7, 8, 12, 22].filter((hour) => isQuiet({ on, from, to }, new Date(2026, 0, 1, hour)));
  expect(quietAt('22:00', '08:00')).toEqual([0, 7, 22]);
  expect(quietAt('08:00', '12:30')).toEqual([8, 12]);
  expect(quietAt('22:00', '08:00', false)).toEqual([]);
});

test('another provider is offered with the model likeliest to be wanted, not its first', () => {
  const model = (id: string, contextWindow = 200_000) => ({ provider: 'p', id, name: id, contextWindow });
  const models = [model('a-mini', 900_000), model('big-9'), model('big-10'), model('maker/fast-4.5', 64_000)];
  const choice = (more: object) =>
    likeliest(models, { failed: null, used: [], contextTokens: 0, ...more })?.id;
  expect(choice({})).toBe('big-10');
  expect(choice({ used: ['elsewhere', 'big-9', 'a-mini'] })).toBe('big-9');
  expect(choice({ failed: model('fast-4-5-20260101'), used: ['big-9'] })).toBe('maker/fast-4.5');
  expect(choice({ failed: model('fast-4-5'), contextTokens: 500_000 })).toBe('a-mini');
});

test('the tray’s badge spells the count', () => {
  const drawn = withBadge(Buffer.alloc(16 * 16 * 4), 16, 17);
  const dotAt = (x: number, y: number) => (drawn[4 * (y * 16 + x) + 2] === 0xff ? '.' : '#');
  const rows = [10, 11, 12, 13, 14].map((y) => [8, 9, 10, 11, 12, 13, 14].map((x) => dotAt(x, y)).join(''));
  expect(rows).toEqual(['.#..###', '##....#', '.#....#', '.#....#', '###...#']);
});
