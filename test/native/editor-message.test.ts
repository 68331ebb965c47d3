import { expect, test } from 'vitest';
import { baseOf, plain, selectionMessage } from '../../native/vscode/message.ts';

const file = '/shop/src/jar.ts';
const parts = [
  { firstLine: 3, lastLine: 3, text: 'a\r\n' },
  { firstLine: 8, lastLine: 9, text: 'b\nc' },
];
const selected = { file, language: 'ts', isUnsaved: false, parts };

test('each selection is quoted with its place, and says when the file on disk differs', () => {
  expect(selectionMessage('', { ...selected, isUnsaved: true }, '/shop')).toBe(
    'From src/jar.ts:3 (not saved)\n```ts\na\n```\n\nFrom src/jar.ts:8-9 (not saved)\n```ts\nb\nc\n```',
  );
});

test.each([
  ['the project', '/shop', '/shop', 'src/jar.ts'],
  ['a folder above the file', '/shop/src', '/shop', 'jar.ts'],
  ['a folder beside it', '/shop/docs', '/shop', file],
  ['a worktree', '/data/worktrees/shop/fix', '/shop', 'src/jar.ts'],
  ['another project', '/sho', '/sho', file],
])('a Pickle in %s gets a path that is right for it', (_name, cwd, project, path) => {
  expect(selectionMessage('Why?', selected, baseOf({ cwd, project }, file))).toContain(`From ${path}:3\n`);
});

test.each(['/compact this', ' !rm it'])('the note %j is no command', (note) => {
  expect(selectionMessage(note, selected, '/shop')).toMatch(new RegExp(`^From [^]*${note}$`));
});

test('a title is neither a link nor an icon', () => {
  expect(plain('[Open](command:quit) $(alert) f(x)')).toBe('[Open]\u200b(command:quit) $\u200b(alert) f(x)');
});
