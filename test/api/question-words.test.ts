import { expect, test } from 'vitest';
import type { Question } from '../../electron/api/model/pickle.ts';
import { errorText } from '../../electron/api/wording/error-words.ts';
import { inShort } from '../../electron/api/wording/question-words.ts';

const short = (fields: Partial<Question>) => {
  const { lines, answers } = inShort({ id: '1', kind: 'permission', title: 'Run this?', ...fields });
  return { lines, labels: answers.map(({ label }) => label) };
};

test('a short command is shown character for character, and can be allowed', () => {
  const command = 'echo `id`  **  <b> # x';
  expect(short({ command })).toEqual({ lines: ['Run this?', command], labels: ['Allow once', 'Refuse'] });
});

test.each<[string, Partial<Question>]>([
  ['a second line', { command: 'ls\nrm -r src' }],
  ['a long line', { command: `ls${' '.repeat(90)}; rm -r src` }],
  ['a diff', { diff: '+x' }],
  ['a plan', { kind: 'plan', message: 'Do it' }],
  ['an extension’s long question', { kind: 'confirm', message: 'x'.repeat(200) }],
])('%s can only be refused', (_name, fields) => {
  expect(inShort({ id: '1', kind: 'permission', title: 'Run?', ...fields }).answers).toMatchObject([
    { answer: { value: false } },
  ]);
});

test('a request of several lines shows more than its opening brace', () => {
  expect(short({ command: '{\n  "file_path": "/etc/hosts"\n}' })).toEqual({
    lines: ['Run this?', '{ ↵ "file_path": "/etc/hosts" ↵ }'],
    labels: ['Refuse'],
  });
});

test('characters that would hide or reorder part of a command are spelled out', () => {
  expect(short({ command: 'ls \x1b]; rm x \x07\r\u202e' }).lines[1]).toBe(
    'ls \\u{1b}]; rm x \\u{7}\\u{d}\\u{202e}',
  );
});

test('options become buttons only when every one of them fits', () => {
  expect(short({ kind: 'select', options: ['Open', 'Shut'] }).labels).toEqual(['1. Open', '2. Shut']);
  expect(short({ kind: 'select', options: ['Open', 'Shut it, lock it and lose the key'] }).labels).toEqual(
    [],
  );
  expect(short({ kind: 'select', options: ['Open'], descriptions: ['To everyone'] }).labels).toEqual([]);
});

test('a provider’s sentence is taken out of its JSON, even when that is cut short', () => {
  expect(errorText('429: {"message":"Out of \\"quota\\"","type":"x"}')).toBe('429: Out of "quota"');
  expect(errorText('429: {"message":"Out of qu…')).toBe('429: Out of qu…');
});
