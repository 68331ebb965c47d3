import { expect, test } from 'vitest';
import { drivingFactsIn } from '../../electron/agents/kit/driving-facts.ts';

test.each([
  [['user', 'assistant'], 900],
  [['user', 'assistant', 'compaction'], null],
  [['assistant', 'compaction', 'user'], null],
  [['compaction', 'user', 'action'], 900],
])('after the rows %j, the size of the context is %s', (kinds, expected) => {
  const samples = [{ input: 800, output: 100, cacheRead: 0, cacheWrite: 0 }];
  expect(drivingFactsIn({ rows: kinds.map((kind) => ({ kind })), samples }).contextTokens).toBe(expected);
});
