import { expect, it } from 'vitest';
import { loadRedactor } from '../../../electron/handoff/redaction/redact.ts';
import { listNamed, mistakes } from './score.ts';

const redact = await loadRedactor([]);

it('damages no ordinary line, and leaks hardly a secret, of the forms that the rules were fitted to', () => {
  const { damaged, leaked, leakedShare } = mistakes(listNamed('tuning'), redact);
  expect(damaged).toEqual([]);
  expect(leakedShare, leaked.join('\n')).toBeLessThan(0.01);
});

it('is wrong on at most 5% each way of forms that they were not fitted to', () => {
  const { damaged, damagedShare, leaked, leakedShare } = mistakes(listNamed('held-out'), redact);
  expect(damagedShare, damaged.join('\n')).toBeLessThanOrEqual(0.05);
  expect(leakedShare, leaked.join('\n')).toBeLessThanOrEqual(0.05);
});

// Quadratic work on this much text would outlast the test's time limit many times over.
it.each([
  'a',
  'a1B',
  ' ',
  '"',
  'password=',
  'password: "',
  'key ',
  'a://b:',
  'curl -u ',
  'eyJ-',
  'a.',
  '1-',
  '-----BEGIN PRIVATE KEY-----',
  '비번',
])('gets through a long run of %j', (piece) => {
  const text = `secret ${piece.repeat(200_000 / piece.length)}`;
  expect(redact(`${text}\nDB_PASSWORD=swordfish`)).not.toContain('swordfish');
});
