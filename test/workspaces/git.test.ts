import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findFiles, gitBranchOf } from '../../electron/workspaces/folder-facts.ts';
import { git, gitText, workTreeOf } from '../../electron/workspaces/git.ts';
import { gitRootOf } from '../../electron/workspaces/roots.ts';

function scratch() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'pickle-test-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const env = { PATH: process.env.PATH, HOME: join(root, 'home') };
  const folder = (name: string, files: string[] = [], branch?: string) => {
    const path = join(root, name);
    mkdirSync(path, { recursive: true });
    for (const file of files) writeFileSync(join(path, file), '*.log\n');
    if (branch) execFileSync('git', ['init', '-q', '-b', branch], { cwd: path, env });
    return path;
  };
  return { root, env, folder };
}

test('variables inherited from a git hook do not point git at another repository', async () => {
  const { env, folder } = scratch();
  const ours = folder('home/ours', ['.gitignore', 'café.txt'], 'ours');
  const other = folder('home/other', ['theirs.txt'], 'other');
  execFileSync('git', ['add', '.'], { cwd: other, env });
  const inherited = {
    ...env,
    GIT_DIR: join(other, '.git'),
    GIT_WORK_TREE: other,
    GIT_INDEX_FILE: join(other, '.git/index'),
    GIT_COMMON_DIR: join(other, 'gone'),
    GIT_OBJECT_DIRECTORY: join(other, 'gone'),
    GIT_LITERAL_PATHSPECS: '1',
  };

  expect(await workTreeOf(ours, inherited)).toBe(ours);
  expect(await gitBranchOf(ours, inherited)).toBe('ours');
  expect(await gitText(ours, inherited, ['ls-files', '-co'])).toBe('.gitignore\ncafé.txt\n');
  expect(await gitText(ours, inherited, ['check-ignore', '--stdin'], 'a.log\nb.txt\n')).toBe('a.log\n');
});

test('the person’s own git settings still apply', async () => {
  const { env, folder } = scratch();
  const set = { ...env, GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'user.name', GIT_CONFIG_VALUE_0: 'me' };
  expect(await gitText(folder('home'), set, ['config', 'user.name'])).toBe('me\n');
});

test.each(['home', '.'])('a repository in “%s” does not claim the plain folders below it', async (top) => {
  const { root, env, folder } = scratch();
  writeFileSync(join(folder(top, [], 'dotfiles'), '.gitignore'), '*\n');
  const notes = folder('home/notes', ['todo.md']);
  const project = folder('home/project', [], 'main');
  symlinkSync(env.HOME, join(root, 'link'));

  for (const HOME of [env.HOME, join(root, 'link')]) {
    expect(await workTreeOf(notes, { ...env, HOME })).toBeNull();
    expect(await workTreeOf(folder('home/project/src'), { ...env, HOME })).toBe(project);
  }
  expect(await gitBranchOf(notes, env)).toBeNull();
  expect(await findFiles(notes, env, 'todo')).toEqual(['todo.md']);
});

test('“none” is told from a failure', async () => {
  const { env, folder } = scratch();
  const ask = (cwd: string) => gitText(cwd, env, ['check-ignore', '--stdin'], 'a.txt\n');
  expect(await ask(folder('home/project', [], 'main'))).toBe('');
  expect(await ask(folder('home/plain'))).toBeNull();
  expect(await ask(join(env.HOME, 'gone'))).toBeNull();
  await expect(git(folder('home/plain'), env, ['status'])).rejects.toThrow('not a git repository');
});

test('files are found by the letters of their path, best first', async () => {
  const { env, folder } = scratch();
  const project = folder('home/project', ['.gitignore', 'cart.log', 'scarf-test.ts'], 'main');
  folder('home/project/src', ['Cart.ts', 'other.ts']);
  expect(await findFiles(project, env, 'cart')).toEqual(['src/Cart.ts', 'scarf-test.ts']);
  expect(await findFiles(project, env, 's/oth')).toEqual(['src/other.ts']);
  expect(await findFiles(project, env, '')).toHaveLength(4);
});

test('an empty .git, as a sandbox leaves behind, makes no workspace', () => {
  const { env, folder } = scratch();
  const shop = folder('shop', [], 'main');
  folder('shop/web/.git');
  folder('shared/.git');
  expect([gitRootOf(folder('shop/web'), env.HOME), gitRootOf(folder('shared/a'), env.HOME)]).toEqual([
    shop,
    null,
  ]);
});

test('a failure is in git’s own words, without our command line', async () => {
  const { env, folder } = scratch();
  await expect(git(folder('home/plain'), env, ['ls-files'])).rejects.toThrow(
    /^fatal: not a git repository.*\S$/,
  );
});
