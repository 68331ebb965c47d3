import { expect, test } from 'vitest';
import { explains } from '../../electron/workspaces/snapshots/changes/explained.ts';

const BEFORE = 'let rate = old;\nsave();\nreturn rate;\n';

test.each([
  ['a part of a line', '-old\n+fresh', 'let rate = fresh;\nsave();\nreturn rate;\n', true],
  ['two parts of one', '-old\n+fresh\n-let\n+const', 'const rate = fresh;\nsave();\nreturn rate;\n', true],
  ['a part that became two lines', '-old\n+a +\n+b', 'let rate = a +\nb;\nsave();\nreturn rate;\n', true],
  [
    'another line with the same word',
    '-old\n+fresh',
    'let rate = fresh;\nsave();\nrefresh();\nreturn rate;\n',
    false,
  ],
  ['more in the same line', '-old\n+fresh', 'let rate = fresh * 2;\nsave();\nreturn rate;\n', false],
  ['a line that was repeated', '-old\n+fresh', 'let rate = fresh;\nsave();\nsave();\nreturn rate;\n', false],
])('whether an agent’s diff explains a file: %s', (_name, diff, after, isExplained) => {
  expect(explains(diff, BEFORE, after)).toBe(isExplained);
});
