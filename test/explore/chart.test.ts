import { expect, test } from 'vitest';
import { chartOf } from '../../electron/sessions/views/session-views.ts';

test('thinning a long session’s chart keeps its peak and its totals', () => {
  const samples = Array.from({ length: 10_001 }, (_, index) => ({
    at: null,
    input: 1,
    output: 2,
    cacheWrite: 3,
    cacheRead: index === 4321 ? 90_000 : 10,
  }));
  const points = chartOf(samples);
  expect(points.length).toBeLessThanOrEqual(240);
  expect(Math.max(...points.map(({ context }) => context))).toBe(90_006);
  expect(points.at(-1)).toEqual({ response: 10_001, context: 16, input: 40_004, output: 20_002 });
  expect(chartOf([])).toEqual([]);
});
