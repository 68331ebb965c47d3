import { expect, test } from 'vitest';
import { commitSubject } from '../../electron/api/wording/titles.ts';

test.each([
  ['Round the tax to the nearest cent. Then', 'Round the tax to the nearest cent. Then'],
  ['Round the tax to the nearest cent. Then upd…', 'Round the tax to the nearest cent'],
  ['First, round the tax in cart.ts …', 'First, round the tax in cart.ts'],
  ['Round the tax in every invoice templ…', 'Round the tax in every invoice'],
  ['すべての請求書で税額を四捨五入し…', 'すべての請求書で税額を四捨五入し'],
])('the title %s suggests the commit message %s', (title, subject) => {
  expect(commitSubject(title)).toBe(subject);
});
