import { expect, test } from 'vitest';
import { parseComposer } from '../../electron/api/model/draft.ts';
import { isSafeLink } from '../../electron/api/model/links.ts';
import { excerpt, inert, notifyLabel, tokenChange } from '../../electron/api/wording/words.ts';

test.each([
  [128_020, 21_400, '128k → ~21k'],
  [1_250_000, 2050, '1.3M → ~2k'],
  [999_700, 640, '1M → ~640'],
  [128_000, null, '128k'],
])('a compaction from %s to %s reads %s', (tokensBefore, tokensAfter, text) => {
  expect(
    tokenChange({ kind: 'compaction', id: '', at: null, summary: null, tokensBefore, tokensAfter }),
  ).toBe(text);
});

test('the notification toggle names the platform', () => {
  expect(['darwin', 'linux', 'win32'].map(notifyLabel)).toEqual(
    ['macOS', 'Linux', 'Windows'].map((name) => `Notify in ${name} when complete`),
  );
});

test('escapes and controls are removed, and an excerpt never splits a character', () => {
  expect(inert('\x1b]0;title\x07a\x1b[31mb\x9b\r\tc\n')).toBe('ab\tc\n');
  expect(excerpt('## **🥒🥒🥒🥒**', 3)).toBe('🥒🥒…');
});

test.each([
  ['/compact  keep\nthis', { kind: 'compact', instructions: 'keep\nthis' }],
  ['/compaction is slow', { kind: 'message' }],
  ['/tree ', { kind: 'tree' }],
  ['/tree shaking fails', { kind: 'message' }],
  ['! ls', { kind: 'shell', command: 'ls', hidden: false }],
  ['!!ls', { kind: 'shell', command: 'ls', hidden: true }],
  ['![shot](a.png) what is this', { kind: 'message' }],
  ['!!', { kind: 'message' }],
])('%j is read as %j', (text, command) => {
  expect(parseComposer(text)).toEqual(command);
});

test('only web and mail links open', () => {
  const links = ['https://a.example', 'mailto:a@a.example', ' JavaScript:x', 'file:///a', 'vscode://a', '/a'];
  expect(links.map(isSafeLink)).toEqual([true, true, false, false, false, false]);
});
