import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addAgent } from '../support/agents/real-agent.ts';
import { pickleOn } from '../support/host.ts';
import { inRepository, TEN_LINES } from './repository.ts';

test('in a worktree of its own, a Pickle’s changes are its whole branch, and stay listed once merged', async () => {
  const { call, listed, git, write, read } = await inRepository({ 'tax.js': TEN_LINES, 'a.js': 'a\n' });
  const { id, cwd } = await call('createInWorktree', { cwd: git('rev-parse', '--show-toplevel').trim() });
  const pickle = pickleOn(call, id);
  await pickle.say('one\nEDIT tax.js two 2\nRUN git commit -qam Two');
  write('main.js', 'main\n');
  git('add', '.');
  git('commit', '-m', 'Meanwhile');
  await pickle.say('two\nRUN git rebase -q main\nEDIT tax.js ten 10');
  writeFileSync(join(cwd, 'a.js'), 'by hand\n');
  writeFileSync(join(cwd, 'b.js'), 'by hand\n');
  writeFileSync(join(cwd, '.b.js.swp'), 'not saved\n');
  expect(await listed(pickle)).toEqual([
    'modified a.js -a +by hand',
    'added b.js +by hand',
    'modified tax.js -two +2 -ten +10',
  ]);
  expect((await listed(pickle, 'uncommitted'))[2]).toBe('modified tax.js -ten +10');

  await call('revertFile', { id, path: 'a.js' });
  await call('commit', { id, message: 'Ten' });
  expect(await listed(pickle)).toEqual([
    'added b.js +by hand committed',
    'modified tax.js -two +2 -ten +10 committed',
  ]);
  await call('mergeWorktree', { id });
  expect([read('a.js'), read('b.js')]).toEqual(['a\n', 'by hand\n']);
  expect(await listed(pickle)).toEqual(['modified tax.js -two +2 -ten +10 committed']);
});

test('in a worktree, a file that git re-encodes is reverted to what was on the disk, or not at all', async () => {
  const saved = Buffer.from('\uFEFFa\n', 'utf16le');
  const attributes = '*.rc working-tree-encoding=UTF-16LE-BOM\n';
  const { call, world } = await inRepository({ '.gitattributes': attributes, 'a.rc': saved, 'b.rc': saved });
  const { id, cwd } = await call('createInWorktree', { cwd: world.project });
  await pickleOn(call, id).say("go\nRUN printf 'b\\0' >> a.rc");
  writeFileSync(join(cwd, 'b.rc'), '\uFEFFby hand\n', 'utf16le');
  await call('revertFile', { id, path: 'a.rc' });
  expect(readFileSync(join(cwd, 'a.rc'))).toEqual(saved);
  await expect(call('revertFile', { id, path: 'b.rc' })).rejects.toThrow('no copy of b.rc');
});

test('a submodule’s files are shown, and never committed into the outer repository', async () => {
  const { pickle, call, id, listed, git, write } = await inRepository({ 'a.js': 'a\n' });
  write('lib/l.js', 'l\n');
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Lib']]) git('-C', 'lib', ...args);
  git('add', 'lib');
  git('commit', '-m', 'Submodule');
  await pickle.say('go\nWRITE lib/new.js new\nWRITE a.js b');
  expect(await listed()).toEqual(['modified a.js -a +b', 'added lib/new.js +new none']);
  await call('commit', { id, message: 'A' });
  expect(git('show', '--format=', '--name-only')).toBe('a.js\n');
});

test('changes and their turns go on across a switch of agent', async () => {
  const { pickle, call, id, listed, world, restart } = await inRepository({ 'a.js': 'a\n' });
  await addAgent(world, 'claude-code');
  await restart();
  await pickle.say('one\nWRITE a.js b');
  await call('switchAgent', { id, agent: 'claude-code' });
  await pickle.say('two', 'three\nRUN echo c > a.js');
  await restart();
  expect([await listed(), await listed(pickle, 1), await listed(pickle, 3)].flat()).toEqual([
    'modified a.js -a +c',
    'modified a.js -a +b',
    'modified a.js -b +c',
  ]);
});

test('files that enter or leave a sparse checkout are not the Pickle’s', async () => {
  const files = { 'app/a': 'a\n', 'lib/b': 'b\n', 'lib/c': 'c\n', 'far/d': 'd\n' };
  const { pickle, call, id, world, git, listed, read } = await inRepository(files);
  git('sparse-checkout', 'set', '--cone', 'app', 'far');
  await pickle.say('go\nRUN git sparse-checkout set app lib && sh -c "echo A > app/a"\nEDIT lib/b b B');
  expect(await listed()).toEqual(['modified app/a -a +A', 'modified lib/b -b +B']);
  const { points } = await call('history', { id });
  await call('rewind', { id, messageId: points[0].id, files: true });
  expect([git('status', '--short'), read('lib/c'), read('far/d')]).toEqual(['', 'c\n', null]);

  const own = pickleOn(call, (await call('createInWorktree', { cwd: world.project })).id);
  await own.say('go\nEDIT lib/b b B\nRUN git commit -am B; git sparse-checkout set app\nRUN rm app/a');
  expect(await listed(own)).toEqual(['deleted app/a -a']);
});
