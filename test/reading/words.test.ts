import { expect, test } from 'vitest';
import { findMarks } from '../../electron/api/model/find.ts';
import { finderOf } from '../../electron/api/model/marks.ts';
import { placeLinked, placeNamed } from '../../renderer/conversation/paths.ts';
import { choiceNamed } from '../../renderer/windows/card/choice-named.ts';

test('a path is told from code and from web addresses', () => {
  expect(
    ['cart.ts:12:3', 'src/장바구니.tsx', 'app/(shop)/[id].vue#L7-L9', 'C:\\a\\b.cs', '~/a/.env'].map(
      placeNamed,
    ),
  ).toEqual([
    { path: 'cart.ts', line: 12 },
    { path: 'src/장바구니.tsx' },
    { path: 'app/(shop)/[id].vue', line: 7 },
    { path: 'C:\\a\\b.cs' },
    { path: '~/a/.env' },
  ]);
  const others = [
    'os.Exit',
    'net/http.Client',
    '.ts',
    'v1.2',
    'a/b',
    'https://a.io/b.js',
    'github.com/a/b.git',
    'a.ts\n',
    '*.ts',
  ];
  expect(others.filter(placeNamed)).toEqual([]);
  expect(
    [
      'file:///a%20b/c.go:4',
      'c.go:4',
      '100%.md',
      '#top',
      'javascript:a.js',
      '//host/a.js',
      '%5C%5Chost%5Ca.js',
    ].map(placeLinked),
  ).toEqual([
    { path: '/a b/c.go', line: 4 },
    { path: 'c.go', line: 4 },
    { path: '100%.md' },
    ...Array(4).fill(undefined),
  ]);
});

test('Find takes its text literally, in any case and across emphasis', () => {
  const count = (text: string, within: string) => finderOf(findMarks(text))(within).length;
  expect([
    count('a.b(', 'A.B( axb('),
    count('the total', 'the **total**'),
    count('**kw', 'f(**kw)'),
    count('', 'a'),
  ]).toEqual([1, 1, 1, 0]);
});

test('a model is named exactly or by a part that only it has', () => {
  const models = ['a/gpt-5', 'a/gpt-5-mini', 'a/sonnet', 'b/sonnet'].map((id) => ({ id, name: id.slice(2) }));
  expect(['GPT-5', 'mini', 'b/sonnet'].map((words) => choiceNamed(words, models).id)).toEqual([
    'a/gpt-5',
    'a/gpt-5-mini',
    'b/sonnet',
  ]);
  expect(() => choiceNamed('sonnet', models)).toThrow('fits several: a/sonnet, b/sonnet');
  expect(() => choiceNamed('opus', models)).toThrow('none of these: a/gpt-5,');
});
