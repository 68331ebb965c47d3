// A session outlives its folder, and that folder need not be the checkout that has the private files.
import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { likelyFolders } from '../../electron/handoff/state/moved-project.ts';
import { claudeCode } from '../bench/formats.ts';
import { agentHome, jsonl } from '../support/agent-home.ts';
import { gitIn, worldWithSession } from './project.ts';
import { briefOf, edited, ran, stateOf, user } from './states.ts';

function shop() {
  const { home } = agentHome({
    'shop/.gitignore': '.env\n/plans\n*.csv\n',
    'shop/.env': 'BUCKET=acme-payroll\n',
    'shop/staff.csv': 'Ada,91000,Leeds\n',
  });
  const root = join(home, 'shop');
  gitIn(root, 'init');
  gitIn(root, 'add', '.');
  gitIn(root, 'commit', '-m', 'Open the shop');
  return root;
}

it.each<[string, (root: string) => string]>([
  ['a subfolder that is gone', (root) => join(root, 'web')],
  [
    'a subfolder that is gone, by way of a link',
    (root) => (symlinkSync(root, `${root}-link`), `${root}-link/web`),
  ],
  ['the person’s own worktree', (root) => (gitIn(root, 'worktree', 'add', '../tax'), join(root, '../tax'))],
  [
    'a submodule',
    (root) => {
      gitIn(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', root, 'lib');
      return join(root, 'lib');
    },
  ],
])('hides the project’s values from a session in %s', async (_, folderIn) => {
  const { text } = await briefOf(stateOf([user('Deploy to acme-payroll')], { cwd: folderIn(shop()) }));
  expect(text).toContain('Deploy to [redacted]');
});

it.each([false, true])(
  'lets the checkout say what was private in Claude Code’s removed worktree (ignored: %s)',
  async (isIgnored) => {
    const root = shop();
    const cwd = join(root, '.claude/worktrees/tax');
    mkdirSync(join(root, '.claude/worktrees'), { recursive: true });
    if (isIgnored) gitIn(root, 'config', 'core.excludesFile', `${agentHome({ all: '.claude\n' }).home}/all`);
    const rows = [
      user('Deploy to acme-payroll'),
      edited(`${cwd}/plans`, '+We launch in March'),
      edited(`${cwd}/cart.ts`, '+const cart = []'),
      ran('sh report.sh && npm test', 'Ada,91000,Leeds', 'failed'),
    ];
    const { text } = await briefOf(stateOf(rows, { cwd }));
    expect(text).toContain('+const cart');
    expect(text).not.toMatch(/acme-payroll|in March|Leeds/);
  },
);

it('knows a private file by its old path, once a Pickle has followed its project to a new folder', async () => {
  const [cwd, former] = [shop(), '/nowhere/shop'];
  const rows = [
    edited(`${former}/staff.csv`, '-Bo,45000,York'),
    edited(`${former}/cart.ts`, '+const cart = []'),
  ];
  const { text } = await briefOf(stateOf(rows, { cwd }));
  expect(text).toContain('+const cart');
  expect(text).not.toContain('York');
});

it('hides data files, and the values that the session saw, when nothing is left of a project', async () => {
  const cwd = '/nowhere/shop';
  const rows = [
    user('Deploy to acme-payroll'),
    ran('cat .env', 'BUCKET=acme-payroll'),
    edited(`${cwd}/staff.csv`, '-Bo,45000,York'),
    edited(`${cwd}/config.local.js`, '+We launch in March'),
    edited(`${cwd}/cart.ts`, '+const cart = []'),
  ];
  const { text } = await briefOf(stateOf(rows, { cwd }));
  expect(text).toContain('+const cart');
  expect(text).not.toMatch(/acme-payroll|York|in March/);
});

it('takes only a few of the repositories that are as like a lost one as each other', () => {
  const names = Array.from({ length: 20 }, (_, at) => [`r${at}/.git/HEAD`, `r${at}/README.md`]).flat();
  const { home } = agentHome(Object.fromEntries(names.map((name) => [name, ''])));
  const rows = [edited(`${home}/shop/README.md`, '+Hello')];
  expect(likelyFolders(`${home}/shop`, rows, { home, projects: [] }).folders).toHaveLength(5);
});

it.each([
  [['README.md', 'package.json'], false],
  [['README.md', 'src/index.ts', 'src/cart.ts', 'src/tax.ts'], false],
  [['README.md', 'src/index.ts', 'src/posts.ts', 'src/tax.ts'], true],
])('takes a repository for a lost one only if it has most of %j', (touched, isTaken) => {
  const names = ['.git/HEAD', 'README.md', 'package.json', 'src/index.ts', 'src/posts.ts'];
  const { home } = agentHome(Object.fromEntries(names.map((name) => [`blog/${name}`, ''])));
  const rows = touched.map((name) => edited(`${home}/shop/${name}`, '+Hello'));
  expect(likelyFolders(`${home}/shop`, rows, { home, projects: [] })).toEqual({
    folders: [`${home}/blog`],
    standIn: isTaken ? `${home}/blog` : undefined,
  });
});

it('lets a project that has moved say what is private, once it is found or named', async () => {
  const world = await worldWithSession({ project: 'shop', goal: 'Deploy to acme-payroll' });
  world.write('shop/.gitignore', '/cart.ts\n');
  world.write('shop/cart.ts', '');
  world.write('shop/.env', 'BUCKET=acme-payroll\n');
  const hides = async (...args: string[]) => {
    const { stdout, stderr } = await world.cli(...args, world.id, '--stdout');
    expect(stdout).toContain('Deploy to [redacted]');
    expect(stdout).not.toContain('const cart');
    return stderr;
  };
  const [renamed, far] = [join(world.home, 'store'), join(world.home, 'code/old/store')];
  renameSync(world.project, renamed);
  expect(await hides('handoff')).toContain(`${renamed} was taken`);

  mkdirSync(dirname(far), { recursive: true });
  renameSync(renamed, far);
  expect((await world.cli('handoff', world.id, '--stdout')).stderr).toMatch(/may show.*--project/);
  for (const command of ['handoff', 'capture']) expect(await hides(command, '--project', far)).toBe('');

  const log = claudeCode({
    id: randomUUID(),
    cwd: far,
    uuid: randomUUID,
    now: () => new Date().toISOString(),
  });
  world.write(log.file, jsonl(log.prompt('Go on here')));
  await world.cli('list');
  expect(await hides('capture')).toContain(`${far} was taken`);
});
