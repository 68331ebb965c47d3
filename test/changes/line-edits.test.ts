import { applyPatch } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { hunksBetween, mergeTexts } from '../../electron/workspaces/line-edits.ts';
import { FUZZ } from '../support/reader-properties.ts';

const applied = (before: string, after: string) => applyPatch(before, hunksBetween(before, after));

test('hunks turn any text into any other', async () => {
  const text = fc.array(fc.constantFrom('a\n', 'b\n', 'c\n', '\n', 'd'), { maxLength: 30, size: 'max' });
  await fc.assert(
    fc.property(text, text, (a, b) => {
      const [before, after] = [a.join(''), b.join('')];
      expect(before === after ? after : applied(before, after)).toBe(after);
    }),
    FUZZ,
  );
});

test('thousands of scattered changes among repeated lines are found one by one', () => {
  const block = (n: number) => `function f${n}() {\n  return;\n}\n\n`;
  const numbers = Array.from({ length: 6000 }, (_, n) => n);
  const before = numbers.map(block).join('');
  const after = numbers.map((n) => (n % 3 === 0 ? '' : block(n))).join('');
  expect(applied(before, after)).toBe(after);
  expect(hunksBetween(before, after).match(/^[-+]/gm)).toHaveLength(2000 * 4);
});

test.each([
  ['neighbouring lines', 'a\nb\n', 'A\nb\n', 'a\nB\n', 'A\nB\n'],
  ['the same change', 'a\nb\nc\n', 'A\nb\nc\n', 'A\nb\nC\n', 'A\nb\nC\n'],
  ['the same line', 'a\n', 'b\n', 'c\n', undefined],
  ['the same place', 'a\n', 'a\nb\n', 'a\nc\n', undefined],
  ['a line that lost its ending', 'a\n', 'b', 'a\nc\n', undefined],
])('a merge of %s', (_name, base, ours, theirs, merged) => {
  expect([mergeTexts(base, ours, theirs), mergeTexts(base, theirs, ours)]).toEqual([merged, merged]);
});
