import { EventEmitter } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi, onTestFinished } from 'vitest';
import type { Agent } from '../../electron/agents/agent.ts';
import { sessionId } from '../../electron/agents/kit/describe.ts';
import { AGENTS } from '../../electron/agents/registry.ts';
import { pi } from '../../electron/agents/pi/index.ts';
import { warnOfQuotas } from '../../electron/host/sessions/quota-warnings.ts';
import { listPriceOf } from '../../electron/sessions/usage/prices.ts';
import { usageBlocksOf } from '../../electron/sessions/blocks/usage-blocks.ts';
import type { LiveCatalog } from '../../electron/sessions/worker/live-catalog.ts';
import { agentHome } from '../support/agent-home.ts';
import { HOUR, openCatalog, prompt, reply, turn, writeSession } from './history.ts';
import { claudeFile, codexFile, type Spent } from './usage-history.ts';

const SONNET = 'claude-sonnet-4-5-20250929';
const NOTHING = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

async function indexed(files: Record<string, string>) {
  const places = agentHome(files);
  const catalog = openCatalog(places, [...AGENTS]);
  await catalog.catchUp();
  return { places, catalog };
}

test('a response counts once, for the session that had it first, on the day that it was in the given zone', async () => {
  const first: Spent = ['m1', '2026-03-01T23:30:00Z', SONNET, 1000, 100];
  const delegated: Spent = ['m3', '2026-03-02T11:00:00Z', 'home-made', 7, 0];
  const { catalog, places } = await indexed({
    ...claudeFile('one', '/work/shop', [first, ['m2', '2026-03-02T10:00:00Z', SONNET, 2000, 200]]),
    ...claudeFile('one', '/tmp/elsewhere', [delegated], 'one/subagents/agent-a.jsonl', {
      isSidechain: true,
      agentId: 'a',
    }),
    ...claudeFile('fork', '/work/fork', [first, ['m4', '2026-03-05T10:00:00Z', SONNET, 40, 0]]),
  });
  const inputs = (rows: { key: string; input: number }[]) => rows.map(({ key, input }) => `${key} ${input}`);
  const report = await catalog.usage({ timeZone: 'UTC' });
  expect(inputs(report.day)).toEqual(['2026-03-01 1000', '2026-03-02 2007', '2026-03-05 40']);
  expect(inputs(report.project)).toEqual(['/work/shop 3007', '/work/fork 40']);
  const spentBy = async (nativeId: string) =>
    (await catalog.usage({ sessions: [sessionId('claude-code', nativeId)] })).total.input;
  expect(await Promise.all(['one', 'a', 'fork'].map(spentBy))).toEqual([3007, 7, 40]);
  expect(report.model).toMatchObject([
    { key: SONNET, cost: expect.closeTo((3040 * 3 + 300 * 15) / 1e6, 9), unpriced: 0 },
    { key: 'home-made', cost: null, unpriced: 7 },
  ]);
  expect(inputs((await catalog.usage({ timeZone: 'Asia/Seoul', since: '2026-03-02' })).day)).toEqual([
    '2026-03-02 3007',
    '2026-03-05 40',
  ]);
  expect((await catalog.usage({ timeZone: 'UTC', since: '2026-03-02' })).total.input).toBe(2047);

  // Its source went on for longer than this one.
  const brief = claudeFile('brief', '/work/fork', [first, ['m5', '2026-03-02T09:00:00Z', SONNET, 5, 0]]);
  for (const [file, text] of Object.entries(brief)) writeFileSync(join(places.home, file), text);
  await catalog.catchUp();
  expect(await Promise.all(['one', 'brief'].map(spentBy))).toEqual([3007, 5]);
});

test("the agent's own cost comes before the list price, also where it gives only totals", async () => {
  const places = agentHome();
  const usage = { ...NOTHING, input: 10, cost: { total: 0.25 } };
  writeSession(places, 'each', [prompt('x'), { ...reply('y'), model: SONNET, usage }], { cwd: '/each' });
  writeSession(places, 'totals', turn('x'), { cwd: '/totals' });
  const open: Agent['open'] = (source) => ({
    async read() {
      const transcript = (await pi.open(source, places).read())!;
      return transcript.nativeId === 'each'
        ? transcript
        : { ...transcript, usage: { ...NOTHING, input: 5 }, cost: 2 };
    },
  });
  const catalog = openCatalog(places, [{ ...pi, open }]);
  await catalog.catchUp();
  expect((await catalog.usage()).project).toMatchObject([
    { key: '/each', input: 10, cost: 0.25 },
    { key: '/totals', input: 5, cost: 2 },
  ]);
});

test.each(['claude-sonnet-4-5', 'anthropic/claude-sonnet-4.5', `${SONNET}[1m]`])(
  '%s has its maker’s price',
  (model) => {
    expect(
      listPriceOf(model, { input: 1000, output: 1000, cacheRead: 1000, cacheWrite: 1000, at: null }),
    ).toBeCloseTo((3 + 15 + 0.3 + 3.75) / 1000, 9);
  },
);

test('storing the samples of a session that grew equals storing them afresh', () => {
  const samples = Array.from({ length: 350 }, (_, at) => ({ ...NOTHING, input: at, at }));
  const blocks = (list: typeof samples, before: typeof samples = []) =>
    usageBlocksOf(
      { samples: list, usage: NOTHING, cost: null },
      usageBlocksOf({ samples: before, usage: NOTHING, cost: null }),
      before,
    );
  const revised = samples.with(150, { ...NOTHING, input: 1, at: 1 });
  for (const before of [samples.slice(0, 200), samples.slice(0, 250), revised])
    expect(blocks(samples, before)).toEqual(blocks(samples));
});

test('the latest quota is reported until it resets, and each window is warned of once', async () => {
  const now = Date.now();
  const { places, catalog } = await indexed({
    ...codexFile('old', now - 9 * HOUR, [300, 99, now + HOUR]),
    ...codexFile('new', now - HOUR, [300, 85, now + HOUR], [10_080, 30, now + 50 * HOUR]),
  });
  expect((await catalog.usage()).quotas).toMatchObject([
    { agent: 'codex', windowMinutes: 300, leftPercent: 15, nearLimit: true },
    { windowMinutes: 10_080, leftPercent: 70, nearLimit: false },
  ]);

  const live = Object.assign(new EventEmitter(), { takeQuotaWarnings: () => catalog.takeQuotaWarnings() });
  const banners: object[] = [];
  warnOfQuotas(live as unknown as LiveCatalog, (banner) => banners.push(banner));
  live.emit('session', { kind: 'changed', history: false });
  await expect
    .poll(() => banners)
    .toMatchObject([
      { title: 'Codex’s 5-hour limit is near', body: expect.stringMatching(/^15% left, resets /) },
    ]);
  const restarted = openCatalog(places, [...AGENTS]);
  await restarted.catchUp();
  expect(await restarted.takeQuotaWarnings()).toEqual([]);

  const clock = vi.spyOn(Date, 'now').mockReturnValue(now + 2 * HOUR);
  onTestFinished(() => clock.mockRestore());
  expect((await catalog.usage()).quotas).toMatchObject([{ windowMinutes: 10_080 }]);
  for (const [file, text] of Object.entries(codexFile('next', now + 2 * HOUR, [300, 90, now + 6 * HOUR])))
    writeFileSync(join(places.home, file), text);
  await catalog.catchUp();
  expect(await catalog.takeQuotaWarnings()).toMatchObject([{ leftPercent: 10 }]);
});
