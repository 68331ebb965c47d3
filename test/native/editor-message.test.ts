import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { plain, selectionMessage } from '../../native/vscode/message.ts';
import { pathFor, worksOn } from '../../native/vscode/places.ts';
import { workTree } from '../workspaces/work-tree.ts';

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

test('each Pickle gets a path that is right for it, and only those of the file’s project come first', () => {
  const { root, git, env } = workTree({ 'src/jar.ts': '', 'docs/jar.md': '' });
  const [inner, outer, jar] = [join(root, '.claude/worktrees/fix'), `${root}-fix`, join(root, 'src/jar.ts')];
  git('add', '.');
  git('commit', '-qm', 'Start');
  for (const tree of [inner, outer]) git('worktree', 'add', '-q', '--detach', tree);
  for (const [cwd, path, isNear] of [
    [root, 'src/jar.ts', true],
    [join(root, 'src'), 'jar.ts', true],
    [join(root, 'docs'), jar, true],
    [inner, 'src/jar.ts', true],
    [outer, 'src/jar.ts', true],
    [join(outer, 'src'), 'jar.ts', true],
    [join(outer, 'docs'), join(outer, 'src/jar.ts'), true],
    [root.slice(0, -1), jar, false],
    [env.HOME, relative(env.HOME, jar), false],
  ] as const)
    expect.soft([pathFor(cwd, jar), worksOn(cwd, jar, env.HOME)], cwd).toEqual([path, isNear]);
});

test.each(['/compact this', ' !rm it'])('the note %j is no command', (note) => {
  expect(selectionMessage(note, selected, '/shop')).toMatch(new RegExp(`^From [^]*${note}$`));
});

test('a title is neither a link nor an icon', () => {
  expect(plain('[Open](command:quit) $(alert) f(x)')).toBe('[Open]\u200b(command:quit) $\u200b(alert) f(x)');
});
