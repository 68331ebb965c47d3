import { expect, test } from 'vitest';
import { withSpoken } from '../../electron/api/model/draft.ts';

test.each([
  ['', 'add tax', 'add tax'],
  ['Now', 'add tax', 'Now add tax'],
  ['Now ', 'add tax', 'Now add tax'],
  ['```\n\n', 'add tax', '```\n\nadd tax'],
  ['Now', '', 'Now'],
])('%j and the spoken %j make %j', (text, words, whole) => {
  expect(withSpoken(text, words)).toBe(whole);
});
