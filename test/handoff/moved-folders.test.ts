// A session outlives its folder, and that folder need not be the checkout that has the private files.
import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { agentHome } from '../support/agent-home.ts';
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

it('warns of a project that has moved, and lets its new folder say what is private', async () => {
  const world = await worldWithSession({ project: 'shop', goal: 'Deploy to acme-payroll' });
  world.write('shop/.gitignore', '/cart.ts\n');
  world.write('shop/.env', 'BUCKET=acme-payroll\n');
  renameSync(world.project, join(world.home, 'store'));
  expect((await world.cli('handoff', world.id, '--stdout')).stderr).toContain('--project');
  for (const command of ['handoff', 'capture']) {
    const { stdout, stderr } = await world.cli(command, world.id, '--stdout', '--project', 'store');
    expect([stdout, stderr]).toEqual([expect.stringContaining('Deploy to [redacted]'), '']);
    expect(stdout).not.toContain('const cart');
  }
});
