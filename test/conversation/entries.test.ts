import { expect, test } from 'vitest';
import type { Row } from '../../electron/api/model/session.ts';
import { entriesOf, NO_CHOICES } from '../../renderer/conversation/entries.ts';

const row = (id: string, text: string, kind: 'system' | 'user' = 'system'): Row => ({
  kind,
  id,
  at: null,
  text,
});
const LONG = 'Cost\n\nInput: 3\nOutput: 4';

test.each<[string, Row[], boolean]>([
  ['after its command in the file', [row('a', '/usage'), row('b', LONG)], true],
  ['after a command with words', [row('a', '/goal ship it', 'user'), row('b', LONG)], true],
  ['said only to us', [row('note-a', LONG)], true],
  ['written by a command that only we noted', [row('note-a', 'Ran /todos'), row('b', LONG)], true],
  ['meant for the model', [row('a', '/src/cart.ts fails', 'user'), row('b', LONG)], false],
])('whether a long note is a command’s output: %s', (_name, rows, isOutput) => {
  const entries = entriesOf(rows, rows.length, NO_CHOICES);
  expect(entries.find((entry) => 'text' in entry.row && entry.row.text === LONG)).toMatchObject({ isOutput });
});
