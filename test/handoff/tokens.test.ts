import * as fc from 'fast-check';
import ranks from 'gpt-tokenizer/bpeRanks/cl100k_base';
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { expect, test } from 'vitest';
import { tokensIn, tokensWithin } from '../../electron/handoff/brief/tokens.ts';
import { FUZZ } from '../support/reader-properties.ts';

const expected = (text: string) => countTokens(text, { disallowedSpecial: new Set() });
const words = ranks.filter((token) => typeof token === 'string');

test('every token counts as it does in the tokenizer that loads its whole vocabulary', () => {
  expect(words.filter((word) => tokensIn(word) !== expected(word))).toEqual([]);
});

test('so does any text, within a limit or not', async () => {
  const part = fc.oneof(
    fc.nat(words.length - 1).map((at) => words[at]!),
    fc.string({ unit: 'binary' }),
    fc.constantFrom('\ufeff', '\ufeffusing', '<|endoftext|>', '합계', '\ud83d', 'x'.repeat(9_000)),
  );
  await fc.assert(
    fc.property(fc.array(part, { minLength: 1 }), (parts) => {
      const text = `${parts.join('')}\n`;
      const count = expected(text);
      expect([tokensIn(text), tokensWithin(text, count), tokensWithin(text, count - 1)]).toEqual([
        count,
        count,
        null,
      ]);
    }),
    FUZZ,
  );
});
