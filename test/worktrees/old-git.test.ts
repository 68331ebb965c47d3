import { chmodSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { Checkout } from '../../electron/workspaces/worktrees/checkout.ts';
import { mergeInto } from '../../electron/workspaces/worktrees/merge.ts';
import { workTree } from '../workspaces/work-tree.ts';

/** As git answers before 2.38. */
const OLD_GIT = `#!/bin/sh
case "$*" in *--write-tree*) echo 'usage: git merge-tree <base-tree> <branch1> <branch2>' >&2; exit 129; esac
PATH=\${PATH#*:} exec git "$@"`;

test('a git that cannot make a merge commit is named, with the version that can', async () => {
  const { root, env, at, git, write, commit } = workTree({ 'a.js': 'a' });
  commit();
  git('branch', 'tax');
  git('commit', '--allow-empty', '-m', 'Ours');
  git('branch', 'into');
  git('switch', 'tax');
  git('commit', '--allow-empty', '-m', 'Theirs');
  write({ '../bin/git': OLD_GIT });
  chmodSync(at('../bin/git'), 0o755);
  const project = new Checkout(root, { ...env, PATH: `${dirname(at('../bin/git'))}:${env.PATH}` });
  await expect(mergeInto(project, { tip: 'tax', branch: 'tax', into: 'into' })).rejects.toThrow(
    'Update it to 2.38 or later',
  );
});
