import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { isSettled } from '../../electron/workspaces/snapshots/scan/stamps.ts';
import { FileSnapshots } from '../../electron/workspaces/snapshots/file-snapshots.ts';
import { appFile } from '../../native/app-files.ts';
import { asOnePickle, gitIn, pictureOf, workTree } from './work-tree.ts';

const DAY_MS = 24 * 60 * 60_000;
const MIB = 1024 * 1024;

test('a preview names each change and shows the diff, from any folder of the work tree', async () => {
  const { snapshots, root, at, write, remove, picture } = workTree({
    'src/cart.ts': 'old\n',
    'gone.md': 'back\n',
  });
  const past = picture();
  await snapshots.take(snapshots.files.rootOf(at('src'))!, 'turn');
  write({ 'src/cart.ts': 'new\n', 'made/by/shell.txt': 'extra\n' });
  remove('gone.md');

  const { changes, diff, diffIsPartial } = await snapshots.preview(root, 'turn');
  expect(changes).toEqual([
    { path: 'gone.md', kind: 'recreated' },
    { path: 'made/by/shell.txt', kind: 'removed' },
    { path: 'src/cart.ts', kind: 'restored' },
  ]);
  expect(diff).toContain('--- a/src/cart.ts\n+++ b/src/cart.ts\n@@ -1,1 +1,1 @@\n-new\n+old\n');
  expect(diffIsPartial).toBe(false);
  await snapshots.restore(root, 'turn');
  expect(picture()).toEqual(past);
});

test('a diff spells names out, and says what it cannot show as lines', async () => {
  const lines = (mark: string) => Array.from({ length: 50_000 }, (_, at) => `${mark}${at}\n`).join('');
  const { snapshots, root, at, write } = workTree({ 'a.bin': '\0a', big: lines('a'), run: '', 메모: 'a\n' });
  fs.chmodSync(at('run'), 0o644);
  await snapshots.take(root, 'turn');
  write({ 'a.bin': '\0b', big: lines('b'), 메모: 'b\n' });
  fs.chmodSync(at('run'), 0o755);
  expect(await snapshots.preview(root, 'turn')).toMatchObject({
    diff:
      '--- a/a.bin\n+++ b/a.bin\nBinary files differ\n' +
      '--- a/run\n+++ b/run\nold mode 755\nnew mode 644\n' +
      '--- a/메모\n+++ b/메모\n@@ -1,1 +1,1 @@\n-b\n+a\n',
    diffIsPartial: true,
  });
});

test('a long diff is cut, and says so', async () => {
  const { snapshots, root, write } = workTree();
  await snapshots.take(root, 'turn');
  write({ 'long.txt': 'a line\n'.repeat(30_000) });
  const { diff, diffIsPartial } = await snapshots.preview(root, 'turn');
  expect(diff.length).toBeLessThanOrEqual(100_000);
  expect(diffIsPartial).toBe(true);
});

test('outside a work tree, or with no snapshot, there is nothing to restore or undo', async () => {
  const { snapshots, root, home, dataFolder } = workTree();
  expect([snapshots.files.rootOf(home), snapshots.files.rootOf(join(home, 'gone'))]).toEqual([null, null]);
  expect(await snapshots.has(root, 'turn')).toBe(false);
  await expect(snapshots.undo()).rejects.toThrow('no restore');
  expect(fs.existsSync(dataFolder)).toBe(false);
  await expect(snapshots.restore(root, 'turn')).rejects.toThrow('no snapshot');
});

test('the repository is untouched, and none of its programs runs', async () => {
  const { snapshots, root, home, at, git, write, commit, read } = workTree({ 'a.txt': 'one\n' });
  commit();
  write({ 'a.txt': 'stashed\n' });
  git('stash');
  write({ 'a.txt': 'mixed\r\nendings\n', '.gitattributes': '* text filter=spy diff=spy' });
  const spy = join(home, 'spy');
  fs.writeFileSync(spy, `#!/bin/sh\ntouch ${home}/ran\n`, { mode: 0o755 });
  fs.mkdirSync(at('.git/hooks'));
  for (const hook of ['post-index-change', 'post-checkout']) fs.symlinkSync(spy, at(`.git/hooks/${hook}`));
  for (const name of [
    'core.fsmonitor',
    'filter.spy.clean',
    'filter.spy.smudge',
    'diff.spy.textconv',
    'diff.external',
  ])
    for (const scope of ['--local', '--global']) git('config', scope, name, spy);
  git('config', 'core.autocrlf', 'true');
  const repository = pictureOf(at('.git'));

  await snapshots.take(root, 'turn');
  write({ 'a.txt': 'later\n' });
  await snapshots.preview(root, 'turn');
  await snapshots.restore(root, 'turn');
  expect(read('a.txt')).toBe('mixed\r\nendings\n');
  await snapshots.undo();
  expect(pictureOf(at('.git'))).toEqual(repository);
  expect(fs.existsSync(join(home, 'ran'))).toBe(false);
});

test('what git ignored then, or ignores now, is left alone', async () => {
  const { snapshots, root, write, read, at } = workTree({
    '.gitignore': '.env\n*.log\nbuild/\n',
    '.env': 'secret',
    'build/app.js': 'built',
    'logs/a.log': 'log',
    'mixed/b.log': 'log',
    'mixed/kept.txt': 'same',
    'notes.txt': 'old',
  });
  await snapshots.take(root, 'turn');
  write({ '.gitignore': 'notes.txt\ncache\n', 'notes.txt': 'new', cache: 'fresh', 'logs/new.txt': 'extra' });

  const { changes, kept } = await snapshots.restore(root, 'turn');
  expect(changes.map(({ path }) => path)).toEqual(['.gitignore', 'logs/new.txt']);
  const paths = ['.env', 'build', 'logs/a.log', 'mixed/b.log', 'notes.txt'];
  expect(kept).toEqual(paths.map((path) => ({ path, why: 'ignored' })));
  expect(['.env', 'build/app.js', 'notes.txt', 'cache'].map(read)).toEqual([
    'secret',
    'built',
    'new',
    'fresh',
  ]);
  expect(fs.readdirSync(at('logs'))).toEqual(['a.log']);
});

test('a tracked file counts even if a rule ignores it', async () => {
  const { snapshots, root, git, write, read } = workTree({ '.gitignore': 'dist/', 'dist/app.js': 'old' });
  git('add', '--force', 'dist/app.js');
  await snapshots.take(root, 'turn');
  write({ 'dist/app.js': 'new', 'dist/other.js': 'ignored' });
  await snapshots.restore(root, 'turn');
  expect(['dist/app.js', 'dist/other.js'].map(read)).toEqual(['old', 'ignored']);
});

test('a folder with an ignored file in it does not give way to a file', async () => {
  const { snapshots, root, write, remove, read } = workTree({ '.gitignore': '*.log', out: 'a file' });
  await snapshots.take(root, 'turn');
  remove('out');
  write({ 'out/run.log': 'only copy' });
  expect((await snapshots.restore(root, 'turn')).kept).toEqual([{ path: 'out', why: 'blocked' }]);
  expect(read('out/run.log')).toBe('only copy');
});

test('what Finder leaves in a folder is nobody’s change, and in nothing’s way', async () => {
  const { snapshots, root, write, remove, commit, picture } = workTree({ out: 'a file', '.DS_Store': '1' });
  commit();
  const past = picture();
  await snapshots.take(root, 'turn');
  remove('out');
  write({ 'out/a.ts': 'a', 'out/.DS_Store': '1', '.DS_Store': '2' });
  const { changes } = await snapshots.restore(root, 'turn');
  expect(changes.map(({ path }) => path)).toEqual(['out', 'out/a.ts']);
  expect(picture()).toEqual({ ...past, '.DS_Store': expect.stringMatching(/ 2$/) });
});

test('nested repositories and submodules are left alone', async () => {
  const { snapshots, root, home, at, write, commit, picture } = workTree({
    'module/a': 'old',
    'later/a': 'old',
  });
  const module = gitIn(at('module'), home);
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Work']]) module(...args);
  fs.renameSync(at('later'), join(home, 'later'));
  commit();
  fs.renameSync(join(home, 'later'), at('later'));
  await snapshots.take(root, 'turn');
  write({ 'module/a': 'new', 'later/a': 'new', 'clone/a': 'new' });
  for (const folder of ['later', 'clone']) gitIn(at(folder), home)('init');

  const present = picture();
  const { kept } = await snapshots.restore(root, 'turn');
  expect(kept).toEqual(['clone', 'later', 'module'].map((path) => ({ path, why: 'repository' })));
  expect(picture()).toEqual(present);
});

test('nothing is read or written through a link that took a folder’s place', async () => {
  const { snapshots, root, home, at, commit, remove, read } = workTree({ 'lib/a.txt': 'ours' });
  commit();
  await snapshots.take(root, 'turn');
  fs.renameSync(at('lib'), join(home, 'outside'));
  fs.writeFileSync(join(home, 'outside/a.txt'), 'theirs');
  fs.symlinkSync(join(home, 'outside'), at('lib'));
  expect((await snapshots.preview(root, 'turn')).diff).not.toContain('theirs');
  await snapshots.restore(root, 'turn');
  expect(read('lib/a.txt')).toBe('ours');
  remove('lib');
  expect(pictureOf(join(home, 'outside'))).toEqual({ 'a.txt': expect.stringContaining('theirs') });
});

test('a file over the size limit is left alone, and named if it changed', async () => {
  const { snapshots, root, at, write, read } = workTree({ grows: 'small', shrinks: '', same: '' });
  for (const path of ['shrinks', 'same']) fs.truncateSync(at(path), 20 * MIB + 1);
  await snapshots.take(root, 'turn');
  write({ shrinks: 'small' });
  fs.truncateSync(at('grows'), 20 * MIB + 1);
  expect(await snapshots.restore(root, 'turn')).toEqual({
    changes: [],
    kept: ['grows', 'shrinks'].map((path) => ({ path, why: 'large' })),
  });
  expect([fs.statSync(at('grows')).size, read('shrinks')]).toEqual([20 * MIB + 1, 'small']);
});

test('too many new bytes are refused', async () => {
  const { snapshots, root, at, write } = workTree();
  for (let n = 0; n < 52; n++) {
    write({ [n]: '' });
    fs.truncateSync(at(String(n)), 20 * MIB);
  }
  await expect(snapshots.take(root, 'turn')).rejects.toThrow('more than 1 GiB');
  expect(await snapshots.has(root, 'turn')).toBe(false);
});

test('a change that keeps the size and the date is seen', async () => {
  const { snapshots, root, at, write, read } = workTree({ a: 'one' });
  fs.utimesSync(at('a'), 1000, 1000);
  await expect.poll(() => Date.now() - fs.statSync(at('a')).ctimeMs).toBeGreaterThan(60);
  await snapshots.take(root, 'turn');
  write({ a: 'two' });
  fs.utimesSync(at('a'), 1000, 1000);
  await snapshots.restore(root, 'turn');
  expect(read('a')).toBe('one');
});

test('a data folder inside the work tree is neither saved nor restored', async () => {
  const { root, home, at, env, write, read } = workTree({ 'data/store.db': 'old' });
  const snapshots = asOnePickle(new FileSnapshots({ dataFolder: at('data'), home, env }));
  await snapshots.take(root, 'turn');
  write({ 'data/store.db': 'new' });
  expect(await snapshots.restore(root, 'turn')).toEqual({ changes: [], kept: [] });
  expect(read('data/store.db')).toBe('new');
});

test('undo goes back through restores, in the order that they were asked for', async () => {
  const { snapshots, root, write, read } = workTree();
  for (const key of ['one', 'two']) {
    write({ a: key });
    await snapshots.take(root, key);
  }
  write({ a: 'three' });
  await snapshots.rest();
  await Promise.all([snapshots.restore(root, 'two'), snapshots.restore(root, 'one')]);
  const seen = [read('a')];
  while (await snapshots.undo().catch(() => null)) seen.push(read('a'));
  expect(seen).toEqual(['one', 'two', 'three']);
});

test('undo spares other files, and a second undo brings back the edits that it replaced', async () => {
  const { snapshots, root, write, read } = workTree({ a: 'past', b: 'past' });
  await snapshots.take(root, 'turn');
  write({ a: 'present' });
  await snapshots.restore(root, 'turn');
  write({ a: 'edited', b: 'edited' });
  expect((await snapshots.undo()).savedEdits).toBe(true);
  expect(['a', 'b'].map(read)).toEqual(['present', 'edited']);
  await snapshots.files.prune();
  await snapshots.undo();
  expect(read('a')).toBe('edited');
  await snapshots.undo();
  expect(read('a')).toBe('present');
});

test('a damaged snapshot file is named, and no file is touched', async () => {
  const { snapshots, root, dataFolder, write, read } = workTree({ a: 'past' });
  await snapshots.take(root, 'turn');
  write({ a: 'present' });
  const folder = join(dataFolder, 'file-snapshots');
  const file = join(folder, fs.readdirSync(folder)[0]);
  fs.writeFileSync(file, 'damaged '.repeat(100));
  await expect(snapshots.restore(root, 'turn')).rejects.toThrow(file);
  expect(read('a')).toBe('present');
});

test('a restore that is killed half-way can be undone', async () => {
  const all = (text: string) =>
    Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`f${1000 + n}`, text + n]));
  const { snapshots, root, home, dataFolder, env, write, picture } = workTree(all('past'));
  await snapshots.take(root, 'turn');
  write(all('present'));
  await snapshots.rest();
  const present = picture();

  const script = join(home, 'restore.mjs');
  fs.symlinkSync(appFile('node_modules'), join(home, 'node_modules'));
  const contents = `
    import { watch } from 'node:fs';
    import { FileSnapshots } from './electron/workspaces/snapshots/file-snapshots.ts';
    const [root, dataFolder] = process.argv.slice(2);
    watch(root, (_, name) => name >= 'f1100' && process.kill(process.pid, 'SIGKILL')).unref();
    await new FileSnapshots({ dataFolder, home: process.env.HOME, env: process.env })
      .restore({ root, key: 'turn', owner: 'pickle', turns: [] });`;
  buildSync({
    stdin: { contents, resolveDir: appFile() },
    bundle: true,
    format: 'esm',
    packages: 'external',
    platform: 'node',
    outfile: script,
  });
  const child = spawn(process.execPath, [script, root, dataFolder], { env, stdio: 'inherit' });
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
  expect(picture()).toMatchObject({ f1000: expect.stringContaining('past'), f1599: present.f1599 });

  await snapshots.undo();
  expect(picture()).toEqual(present);
});

test('pruning keeps the latest 200 snapshots for 30 days, and frees the space of the rest', async () => {
  const { snapshots, root, dataFolder, at, write, read } = workTree({ a: randomBytes(2 * MIB) });
  const folder = join(dataFolder, 'file-snapshots');
  const size = () =>
    fs.readdirSync(folder).reduce((sum, name) => sum + fs.statSync(join(folder, name)).size, 0);
  for (let turn = 0; turn <= 200; turn++) {
    await snapshots.files.take(root, { key: `turn ${turn}`, owner: 'pickle' });
    const end = await snapshots.files.record(root, {
      owner: 'pickle',
      reach: { kind: 'edit', paths: [at('a')] },
    });
    write({ a: `after ${turn}` });
    await end();
  }
  expect(size()).toBeGreaterThan(2 * MIB);
  await snapshots.files.prune(undefined, Date.now() + 29 * DAY_MS);
  expect(size()).toBeLessThan(MIB);
  expect(await snapshots.has(root, 'turn 0')).toBe(false);
  await snapshots.restore(root, 'turn 1');
  expect(read('a')).toBe('after 0');

  await snapshots.files.prune(undefined, Date.now() + 31 * DAY_MS);
  expect(fs.readdirSync(folder)).toEqual([]);
});

test('past the cap on the total, the oldest snapshots of any work tree go, and undo still works', async () => {
  const { root, home, dataFolder, env, write, read } = workTree({ a: 'past' });
  const other = workTree();
  const files = new FileSnapshots({ dataFolder, home, env, maxTotalBytes: 4 * MIB });
  const [first, second] = [asOnePickle(files), asOnePickle(files, 'second')];
  await first.take(root, 'oldest');
  write({ a: 'present' });
  await first.restore(root, 'oldest');
  const folder = join(dataFolder, 'file-snapshots');
  for (let turn = 0; turn < 8; turn++) {
    other.write({ big: randomBytes(MIB) });
    await second.take(other.root, `turn ${turn}`);
    const sizes = fs.readdirSync(folder).map((name) => fs.statSync(join(folder, name)).size);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(4 * MIB);
  }
  const kept = [
    first.has(root, 'oldest'),
    ...['turn 0', 'turn 6', 'turn 7'].map((key) => second.has(other.root, key)),
  ];
  expect(await Promise.all(kept)).toEqual([false, false, true, true]);
  await first.undo();
  expect(read('a')).toBe('present');
});

test('a Pickle that is deleted while its snapshots follow a moved folder leaves none', async () => {
  const { home, root, dataFolder, snapshots } = workTree({ 'a.js': 'a' });
  const { files } = snapshots;
  // Only a file that has settled gets a stamp.
  await expect.poll(() => isSettled(fs.lstatSync(join(root, 'a.js')), Date.now())).toBe(true);
  await files.take(root, { key: 'one', owner: 'pickle' });
  const moved = join(home, 'moved');
  fs.renameSync(root, moved);
  const busy = Promise.withResolvers<void>();
  void files.read(root, () => busy.promise);
  files.follow(moved);
  await setImmediate();
  const forgotten = files.forget('pickle', ['one']);
  busy.resolve();
  await forgotten;
  expect(fs.readdirSync(join(dataFolder, 'file-snapshots'))).toEqual([]);
});
