import { expect, test } from 'vitest';
import { editReport } from '../../electron/agents/codex/read/calls.ts';
import { patchEdit } from '../../electron/agents/kit/tool-calls.ts';
import { editedFiles } from '../../electron/api/model/edits.ts';

const patched = (...lines: string[]) =>
  editedFiles(patchEdit(['*** Begin Patch', ...lines, '*** End Patch'].join('\r\n'), '/shop'));

test('a patch names each file with what became of it', () => {
  expect(
    patched(
      ...['*** Update File: cart.js', '@@ function total', '-a', '+@@ Add File: not one'],
      ...['*** Add File: my coupon.js', '+b'],
      ...['*** Delete File: old.js'],
      ...['*** Update File: from.js', '*** Move to: to.js', '+c'],
    ),
  ).toEqual([
    { path: 'cart.js', change: 'changed', diff: '@@ function total\n-a\n+@@ Add File: not one' },
    { path: 'my coupon.js', change: 'added', diff: '+b' },
    { path: 'old.js', change: 'deleted', diff: '' },
    { path: 'from.js', change: 'changed', movedTo: 'to.js', diff: '+c' },
  ]);
  expect(patched('*** Delete File: old.js')).toEqual([{ path: 'old.js', change: 'deleted', diff: '' }]);
  expect(patched('*** Update File: a.js', '+c')).toEqual([
    { path: '/shop/a.js', change: 'changed', diff: '+c' },
  ]);
});

test('a file’s text cannot pass for a heading', () => {
  const diff = '+a\r@@ Update File: notes.md\n+b\u2028@@ Delete File: x';
  expect(editedFiles({ diff, path: 'run.sh' })).toEqual([{ path: 'run.sh', change: 'changed', diff }]);
});

test('Codex’s own report of an edit names them too', () => {
  const changes = {
    '/a': { type: 'update', unified_diff: '@@ -1 +1 @@\n-1\n+2\n', move_path: '/b' },
    '/c': { type: 'add', content: '' },
    '/d': { type: 'delete', content: 'gone\n' },
  };
  expect(editedFiles(editReport({ changes }, '/'))).toEqual([
    { path: '/a', change: 'changed', movedTo: '/b', diff: '@@ -1 +1 @@\n-1\n+2' },
    { path: '/c', change: 'added', diff: '' },
    { path: '/d', change: 'deleted', diff: '-gone' },
  ]);
});
