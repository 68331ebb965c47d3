import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Worktrees } from '../../electron/host/worktrees/worktrees.ts';
import { pictureOf } from '../workspaces/work-tree.ts';
import { setUpRepository } from './support.ts';

type Tree = Awaited<ReturnType<Awaited<ReturnType<typeof setUpRepository>>['inWorktree']>>;

const WORK: [RegExp, (tree: Tree) => unknown][] = [
  [/1 uncommitted file \(cart.txt\)/, (tree) => tree.write({ 'cart.txt': 'edited' })],
  [/1 uncommitted file \(새 파일.txt\)/, (tree) => tree.write({ '새 파일.txt': 'new' })],
  [/1 ignored path \(build\/\)/, (tree) => tree.write({ 'build/report.pdf': 'hours of work' })],
  [/1 ignored path \(.env\)/, (tree) => tree.write({ '.env': 'A=2' })],
  [/1 unmerged commit \(\w+ Add tax\)/, (tree) => tree.commit({ 'tax.txt': 'ten' }, 'Add tax')],
  [/Headless/, (tree) => (tree.git('switch', '--detach'), tree.commit({ 'a.txt': 'a' }, 'Headless'))],
  [/Left/, (tree) => (tree.commit({ 'a.txt': 'a' }, 'Left'), tree.git('switch', '-c', 'elsewhere', 'main'))],
  [
    /cart.txt/,
    (tree) => (tree.git('update-index', '--skip-worktree', 'cart.txt'), tree.write({ 'cart.txt': 'hid' })),
  ],
  [/uncommitted files/, (tree) => rmSync(join(tree.root, '.git'))],
];

test('removal names each kind of work and leaves it, until it is told to discard', async () => {
  const { main, call, inWorktree } = await setUpRepository();
  main.commit({ '.worktreeinclude': '.env' });
  main.write({ '.env': 'A=1' });
  main.git('config', 'status.showUntrackedFiles', 'no');
  for (const [named, work] of WORK) {
    const tree = await inWorktree();
    work(tree);
    const before = [pictureOf(tree.root), main.branches()];
    await expect(call('removeWorktree', { id: tree.id })).rejects.toThrow(named);
    expect([pictureOf(tree.root), main.branches()]).toEqual(before);
    await call('removeWorktree', { id: tree.id, discard: true });
    expect(existsSync(tree.root)).toBe(false);
  }
  expect(main.branches()).toEqual(['elsewhere', 'main']);
  expect([main.read('.env'), await call('worktrees', {})]).toEqual(['A=1', []]);
});

test('what we copied or the set-up command made is no work, until it changes or is the only copy', async () => {
  const { main, call, inWorktree } = await setUpRepository();
  main.commit({ '.worktreeinclude': '.env' });
  main.write({ '.env': 'A=1' });
  // A virtual environment ignores itself.
  const command = `mkdir -p build env; echo 12345 > build/CACHEDIR.TAG; echo '*' > env/.gitignore; : > env/pyvenv.cfg`;
  await call('saveSetUpCommand', { cwd: main.root, command });
  const [untouched, tree] = [await inWorktree(), await inWorktree()];
  await Promise.all([untouched.wait(), tree.wait()]);
  untouched.write({ '.DS_Store': 'Finder', 'build/.DS_Store': 'Finder' });
  expect(await call('changes', { id: untouched.id, scope: 'all' })).toMatchObject({ files: [] });
  expect(await call('removeWorktree', { id: untouched.id })).toMatchObject({ state: 'removed' });

  tree.write({ 'build/notes.md': 'mine' });
  await call('repeatChore', { id: tree.id });
  await tree.wait();
  rmSync(join(main.root, '.env'));
  const { holds, bytes } = await call('worktreeContents', { id: tree.id });
  expect(holds).toEqual({ commits: [], uncommitted: [], ignored: ['.env', 'build/'] });
  tree.write({ 'late.txt': '' });
  await expect(call('removeWorktree', { id: tree.id, discard: true, seen: holds })).rejects.toThrow(
    'has just changed',
  );
  expect(bytes).toBe(tree.read('.git').length + 42);
});

test('archive, delete and clean leave work alone, and a worktree without its Pickle is still listed', async () => {
  const { world, main, call, restart, inWorktree } = await setUpRepository();
  const [empty, tree] = [await inWorktree(), await inWorktree({ branch: 'tax' })];
  tree.commit({ 'tax.txt': 'ten' });
  tree.write({ 'draft.txt': 'half' });
  const before = pictureOf(tree.root);
  for (const { id } of [empty, tree]) await call('archive', { id });
  expect(existsSync(empty.root)).toBe(true);
  await call('delete', { id: empty.id });
  expect((await world.cli('delete', tree.id)).stderr).toBe(`pickle: Its worktree stays: ${tree.root}\n`);
  await world.json('clean', '--keep', '0');
  await restart();
  expect([existsSync(empty.root), pictureOf(tree.root), main.branches()]).toEqual([
    false,
    before,
    ['main', 'tax'],
  ]);
  expect((await world.cli('worktrees')).stdout).toMatch(
    /^- +tax +\d+ B +1 unmerged commit, 1 uncommitted file +\//,
  );
  expect(await world.cli('worktree', tree.root, '--remove')).toMatchObject({ code: 1 });
  expect(await world.cli('worktree', tree.root, '--discard')).toMatchObject({ code: 2 });
  await world.json('worktree', tree.root, '--remove', '--discard');
  expect([existsSync(tree.root), main.branches()]).toEqual([false, ['main']]);
});

test('a worktree stays while a Pickle is at work in it; a pushed branch outlives it; it can come back', async () => {
  const { world, main, model, call, inWorktree } = await setUpRepository();
  const tree = await inWorktree({ branch: 'tax', text: 'Long job\nHOLD' });
  await expect.poll(model.held).toBe(1);
  await expect(call('removeWorktree', { id: tree.id, discard: true })).rejects.toThrow(
    'is at work in that worktree',
  );
  model.release();
  await tree.wait();

  main.git('init', '--bare', join(world.home, 'remote.git'));
  main.git('remote', 'add', 'origin', join(world.home, 'remote.git'));
  tree.commit({ 'tax.txt': 'ten' });
  tree.git('push', 'origin', 'tax');
  await call('removeWorktree', { id: tree.id });
  expect(main.branches()).toEqual(['main', 'tax']);
  await call('warm', { id: tree.id });
  expect(await tree.texts('error')).toEqual([
    expect.stringContaining(`pickle worktree ${tree.id} --restore`),
  ]);
  await call('remakeWorktree', { id: tree.id });
  await tree.say('More\nRUN cat tax.txt > more.txt');
  expect(tree.read('more.txt')).toBe('ten');

  tree.git('switch', '-c', 'agents-own');
  tree.commit({ 'more.txt': 'more' });
  await call('removeWorktree', { id: tree.id });
  await call('remakeWorktree', { id: tree.id });
  expect([tree.git('branch', '--show-current'), tree.has('more.txt')]).toEqual(['agents-own', true]);
  await call('removeWorktree', { id: tree.id, discard: true });
  expect(main.branches()).toContain('agents-own');
});

test('a file written by hand during set-up is work, and so is a copied folder that the checkout has lost', async () => {
  const { world, main, call, inWorktree } = await setUpRepository();
  main.commit({ '.gitignore': 'build/\nkeys/\nnode_modules/\n', '.worktreeinclude': 'keys/' });
  main.write({ 'keys/a.pem': 'key' });
  const command = 'mkdir -p node_modules; echo 1 > node_modules/a.js; until [ -e ~/go ]; do sleep 0.05; done';
  await call('saveSetUpCommand', { cwd: main.root, command });
  const tree = await inWorktree();
  await expect.poll(() => tree.has('node_modules/a.js')).toBe(true);
  tree.write({ 'build/notes.md': 'mine' });
  world.write('go', '');
  await tree.wait();
  const ignored = async () => (await call('worktreeHoldings', { id: tree.id })).ignored;
  expect(await ignored()).toEqual(['build/']);
  rmSync(join(main.root, 'keys'), { recursive: true });
  expect(await ignored()).toEqual(['build/', 'keys/']);
});

test('a turn that ends while a removal looks at the worktree loses nothing', async () => {
  const { model, call, inWorktree } = await setUpRepository();
  const tree = await inWorktree({ text: 'Long job\nHOLD' });
  await expect.poll(model.held).toBe(1);
  const look = vi.spyOn(Worktrees.prototype, 'holdingsOf').mockImplementationOnce(async () => {
    tree.write({ 'late.txt': 'work' });
    model.release();
    await tree.wait();
    return { commits: [], uncommitted: [], ignored: [] };
  });
  onTestFinished(() => look.mockRestore());
  await expect(call('removeWorktree', { id: tree.id })).rejects.toThrow('is at work');
});

test('one whose base and first commit git has forgotten is still listed, and a damaged one hides no other', async () => {
  const { world, main, call, inWorktree } = await setUpRepository();
  const damaged = await inWorktree();
  main.git('switch', '-c', 'topic');
  main.commit({ 'topic.txt': 'topic' });
  const tree = await inWorktree({ branch: 'tax' });
  tree.git('switch', '-C', 'tax', 'main');
  tree.commit({ 'tax.txt': 'ten' });
  main.git('switch', 'main');
  main.git('branch', '-D', 'topic');
  main.git('reflog', 'expire', '--expire=now', '--all');
  main.git('gc', '--quiet', '--prune=now');
  expect((await tree.about()).ahead).toBe(1);

  writeFileSync(damaged.git('rev-parse', '--git-path', 'index'), 'junk');
  const { code, stdout, stderr } = await world.cli('worktrees', '--json');
  expect([code, JSON.parse(stdout)]).toMatchObject([1, [{ branch: 'tax' }]]);
  expect(stderr).toContain(`${damaged.root}: git refused`);

  await call('removeWorktree', { id: tree.id, discard: true });
  await call('remakeWorktree', { id: tree.id });
  expect(tree.head()).toBe(main.head());
});

test('a brief keeps the project’s private files to itself after the worktree has gone', async () => {
  const { main, call, inWorktree } = await setUpRepository();
  main.commit({ '.gitignore': '.env\nplans\n*.csv\n', '.worktreeinclude': '.env\nplans\n*.csv\n' });
  main.write({
    '.env': 'BUCKET=acme-payroll\n',
    plans: 'We launch in March\n',
    'staff.csv': 'Ada,91000,Leeds\n',
  });
  main.commit({ 'report.sh': 'cat staff.csv; exit 1' });
  const tree = await inWorktree({ text: 'Deploy to acme-payroll\nRUN sh report.sh && npm test' });
  await tree.wait();
  await tree.say('Add the date\nEDIT plans launch start\nEDIT plans start launch');
  await call('removeWorktree', { id: tree.id });
  const { text } = await call('handoffBrief', { id: tree.id });
  expect(text).toMatch(/Deploy to \[redacted][^]*`plans`[^]*sh report.sh/);
  expect(text).not.toMatch(/in March|Leeds/);
});
