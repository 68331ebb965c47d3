import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { hunksOfNumbered } from '../../electron/agents/pi/read/numbered-diff.ts';
import { DiffView } from '../../renderer/diff/diff-view.tsx';
import { isCode, parseDiff } from '../../renderer/diff/lines.ts';

const read = (...args: Parameters<typeof parseDiff>) =>
  parseDiff(...args).map((line) =>
    isCode(line) ? `${line.before ?? '_'} ${line.after ?? '_'} ${line.text}` : `${line.kind} ${line.text}`,
  );
const html = (diff: string, path?: string) => renderToStaticMarkup(createElement(DiffView, { diff, path }));
const marked = (diff: string) => [...html(diff).matchAll(/<mark>(.*?)<\/mark>/g)].map(([, text]) => text);

test('a patch loses its headers, and no line that only looks like one', () => {
  const hunk = '@@ -3,2 +3,2 @@\n keep\n--- a/old\n+++ b/new\n';
  const patch = `diff --git a/q.sql b/q.sql\nindex 1..2\n--- a/q.sql\n+++ b/q.sql\n${hunk}--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n`;
  expect(read(patch, '', true)).toEqual([
    ...['file q.sql', '3 3 keep', '4 _ -- a/old', '_ 4 ++ b/new'],
    ...['file gone', '1 _ x'],
  ]);
  expect(read('--- a/old\n+++ b/new')).toEqual(['_ _ -- a/old', '_ _ ++ b/new']);
});

test('Pi’s numbers go to the gutter', () => {
  const diff = '    ...\n  8 a\n+ 9 b\n+10 1 c\n    ...\n-19 d\n+21 e\n 20 ';
  expect(read(hunksOfNumbered(diff))).toEqual([
    ...['8 8 a', '_ 9 b', '_ 10 1 c', 'gap '],
    ...['19 _ d', '_ 21 e', '20 22 '],
  ]);
});

test('the changed words are marked at both ends of a line, and a line that is all new has no marks', () => {
  expect(marked('-let total = price * count + tax;\n+const total = price * count + fee;')).toEqual([
    ...['let', 'tax', 'const', 'fee'],
  ]);
  expect(marked('-pay(total, tax);\n+log();\n+pay(total, fee);')).toEqual(['tax', 'fee']);
  expect(marked('-one thing\n+quite another')).toEqual([]);
});

test('code is coloured across lines, and stays text', () => {
  const shown = html('  * return it\n  */\n+return "<img>";', 'a.ts');
  expect(shown).toContain('<span class="hljs-comment"> * return it</span>');
  expect(shown).toContain('<span class="hljs-keyword">return</span>');
  expect(shown).toContain('&lt;img&gt;');
});

test('hidden characters show, and carriage returns only where they are the change', () => {
  expect(read('-a\r\n+b\u202e\r\n')).toEqual(['_ _ a', '_ _ b\\u{202e}']);
  expect(read('-a\r\n+a\n')).toEqual(['_ _ a\\u{d}', '_ _ a']);
});
