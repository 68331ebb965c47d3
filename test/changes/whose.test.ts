// Nobody's work is lost, or taken for the Pickle's, in repositories as people really have them.
import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';
import { inRepository, linesOf, repositoryIn, TEN_LINES } from './repository.ts';

const tenLinesIn = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, TEN_LINES]));

test('what the person has only staged outlives a commit of that file', async () => {
  const { pickle, call, id, git, edit, write } = await inRepository(tenLinesIn('a', 'b', 'c', 'd'));
  edit('a', 'one', 'staged');
  edit('d', 'ten', 'staged');
  git('add', '.');
  for (const path of ['a', 'd']) write(path, TEN_LINES);
  git('update-index', '--chmod=+x', 'b');
  edit('c', 'one', 'mine');
  await pickle.say('go\nRUN sed -i s/ten/10/ a b c d; git add c\nRUN sed -i s/10/X/ c');

  const state = () => git('log', '--oneline') + git('ls-files', '--stage');
  const before = state();
  await expect(call('commit', { id, message: 'x' })).rejects.toThrow('staged for the same lines of d');
  expect(state()).toBe(before);

  await call('commit', { id, message: 'x', paths: ['a', 'b', 'c'] });
  expect(linesOf(git('show', '--format='))).toBe('-ten +10 -ten +10 -ten +X');
  expect(linesOf(git('diff', '--cached'))).toBe('-one +staged -one +mine -ten +staged');
  expect(git('diff', '--cached', '--summary')).toBe(' mode change 100644 => 100755 b\n');
});

test('a file that git is told to pass over, or that is in conflict, is not committed', async () => {
  const { pickle, call, id, git, edit } = await inRepository(tenLinesIn('a', 'b', 'c'));
  git('update-index', '--skip-worktree', 'a');
  git('update-index', '--assume-unchanged', 'b');
  edit('c', 'one', 'stashed');
  git('stash');
  edit('c', 'one', 'committed');
  git('commit', '-am', 'C');
  expect(() => git('stash', 'pop')).toThrow();
  await pickle.say('go\nRUN sed -i s/ten/10/ a b c');
  const commit = (path: string) => call('commit', { id, message: 'x', paths: [path] });
  await expect(commit('a')).rejects.toThrow('a is marked skip-worktree');
  await expect(commit('b')).rejects.toThrow('b is marked assume-unchanged');
  await expect(commit('c')).rejects.toThrow('c has a conflict');
});

test('the person’s lines do not become the Pickle’s when it puts them aside and back', async () => {
  const { pickle, call, id, git, edit, write, listed } = await inRepository(tenLinesIn('a', 'b', 'c'));
  for (const path of ['a', 'b', 'c']) edit(path, 'one', 'mine');
  write('notes', 'mine\n');
  await pickle.say(
    'go\nEDIT a ten 10\nRUN git stash -u\nEDIT b ten 10\nRUN git commit -am B\nRUN git stash pop',
    'again\nRUN cp a ../copy; git checkout a\nRUN cp ../copy a',
  );
  expect(await listed()).toEqual(['modified a -ten +10 shared', 'modified b -ten +10 shared committed']);
  await call('commit', { id, message: 'x' });
  expect(linesOf(git('show', '--format='))).toBe('-ten +10');

  await pickle.say('more\nRUN git stash -u\nRUN git stash pop');
  expect(await listed(pickle, 'uncommitted')).toEqual([]);
});

test('a stash that came back with a conflict cannot be told from the Pickle’s lines', async () => {
  const { pickle, call, id, edit } = await inRepository(tenLinesIn('a'));
  edit('a', 'one', 'mine');
  await pickle.say(
    'go\nRUN git stash\nEDIT a one 1\nRUN git commit -am One\nRUN git stash pop\nRUN sed -i "/^[<=>]/d" a; git add a',
  );
  await expect(call('commit', { id, message: 'x' })).rejects.toThrow('can only be committed whole');
});

test('the person’s change of mode or line endings, and a file of theirs that it moved, stay theirs', async () => {
  const { pickle, call, id, git, at, write, listed } = await inRepository(tenLinesIn('a', 'b'));
  chmodSync(at('a'), 0o755);
  write('b', TEN_LINES.replaceAll('\n', '\r\n'));
  write('notes', 'private\n');
  await pickle.say('go\nRUN sed -i s/ten/10/ a b; mv notes moved');
  expect(await listed()).toEqual([
    'modified a -ten +10 shared',
    'modified b -ten +10 shared mixed',
    'renamed moved shared mixed',
  ]);
  await call('commit', { id, message: 'x', paths: ['a'] });
  expect(git('show', '--format=', '--summary')).toBe('');
  expect((await call('commit', { id, message: 'x', paths: ['moved'] })).output).toContain(
    'moved was committed whole',
  );
});

test('a file whose line endings git converts counts as committed, whichever the Pickle wrote', async () => {
  const crlf = 'a\r\nb\r\n';
  const context = await inRepository({ '.gitattributes': '*.bat eol=crlf\n', 'a.bat': crlf, 'b.bat': crlf });
  const { pickle, call, id, listed } = context;
  await pickle.say('go\nWRITE a.bat c\nRUN echo c >> b.bat');
  await call('commit', { id, message: 'x' });
  expect(await listed(pickle, 'uncommitted')).toEqual([]);
  await pickle.say('more\nRUN echo d | tee -a a.bat b.bat');
  expect(await listed(pickle, 'uncommitted')).toEqual(['modified a.bat +d', 'modified b.bat +d']);
});

test('undoing a revert keeps what was written since', async () => {
  const { pickle, call, id, edit, read, listed, changes } = await inRepository(tenLinesIn('a'));
  await pickle.say('go\nEDIT a ten 10');
  await call('revertFile', { id, path: 'a' });
  edit('a', 'one', 'mine');
  await call('undoRevert', { id });
  expect(read('a')).toBe(TEN_LINES.replace('one', 'mine').replace('ten', '10'));
  expect([await listed(), (await changes()).undo]).toEqual([['modified a -ten +10 shared'], null]);
});

test('odd names and contents are committed byte for byte, through a hook that rewrites a file', async () => {
  const names = ['a b', '-n', '*', ':(top)x', 'new\nline', '세금.txt', '"q"', 'back\\slash'];
  const latin = (text: string) => Buffer.from(text, 'latin1');
  const files = Object.fromEntries(names.map((name) => [name, latin('caf\xe9\r\n1\r\n2\r\nend')]));
  const { pickle, id, world, git, write, hook, listed } = await inRepository({ ...files, tidy: 'end\n' });
  git('checkout', '-q', '--detach');
  for (const name of names) write(name, latin('th\xe9\r\n1\r\n2\r\nend'));
  git('add', './-n');
  await pickle.say('go\nRUN sh -c "sed -i s/end/END/ ./*"');
  hook('pre-commit', 'echo tidied >> tidy; git add tidy');

  const { files: shown } = await world.json('changes', id);
  expect(shown.map(({ path }: { path: string }) => path)).toEqual([...names, 'tidy'].sort());
  expect((await world.cli('commit', id, '-m', 'x', '')).code).not.toBe(0);
  await world.cli('commit', id, '-m', 'Two', '--', '*', '-n');
  expect(git('show', '--format=', '--name-only')).toBe('*\n-n\ntidy\n');
  hook('pre-commit', 'true');
  await world.json('commit', id, '-m', 'The rest');
  const wanted = git('hash-object', world.write('wanted', latin('caf\xe9\r\n1\r\n2\r\nEND')));
  for (const name of names) expect(git('rev-parse', `HEAD:${name}`)).toBe(wanted);
  expect(git('diff', '--cached', '--numstat')).toBe('1\t1\t-n\n');
  expect(await listed(pickle, 'uncommitted')).toEqual([]);
});

test('what a hook formats into a commit is the Pickle’s, and nothing else that is saved while one runs', async () => {
  const { pickle, call, id, hook, listed } = await inRepository(tenLinesIn('a', 'b'));
  await pickle.say('go\nEDIT a ten ugly\nEDIT b ten 10');
  hook('pre-commit', 'sed -i s/one/mine/ b; exit 1');
  await call('commit', { id, message: 'Ten' });
  expect(await listed()).toEqual(['modified a -ten +ugly', 'modified b -ten +10 shared']);

  hook('pre-commit', 'sed -i s/ugly/neat/ a; git add a; sed -i s/five/mine/ b');
  await call('commit', { id, message: 'Ten' });
  expect(await listed()).toEqual(['modified a -ten +neat committed', 'modified b -ten +10 shared committed']);
});

test('a file too large for a snapshot counts as committed once Git LFS has it', async () => {
  const { pickle, call, id, world, git, script, listed } = await inRepository({
    '.gitattributes': '*.bin filter=lfs\n',
  });
  const pointer = `printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%.64s\\n' "$(shasum -a 256)"`;
  git('config', 'filter.lfs.clean', script(`${world.home}/lfs`, pointer));
  await pickle.say('go\nRUN head -c 21000000 /dev/zero > a.bin');
  await call('commit', { id, message: 'Large', paths: ['a.bin'] });
  expect(await listed()).toEqual(['added a.bin large committed']);
  await pickle.say('more\nRUN echo >> a.bin');
  expect(await listed()).toEqual(['added a.bin large mixed']);
});

test('the index follows a commit that outlives its host', async () => {
  const world = await createWorld();
  const { git, hook, edit } = repositoryIn(world, tenLinesIn('a', 'b'));
  edit('a', 'one', 'staged');
  git('add', 'a');
  const host = await world.serve();
  const { id } = await world.json('new', 'go\nRUN sed -i s/ten/10/ a b', '--cwd', world.project);
  await world.json('wait', id);
  const [began, go] = [`${world.home}/began`, `${world.home}/go`];
  const waits = `touch ${began}; while [ -e ${began} ] && [ ! -e ${go} ]; do sleep 0.05; done`;
  hook('pre-commit', `${waits}; for n in 1 2 3; do echo $n; sleep 0.05; done; echo tidied >> b; git add b`);
  const committing = world.cli('commit', id, '-m', 'Ten');
  await expect.poll(() => existsSync(began)).toBe(true);
  host.kill('SIGKILL');
  await Promise.all([once(host, 'exit'), committing]);
  writeFileSync(go, '');

  const state = () => [git('log', '-1', '--format=%s'), linesOf(git('diff', '--cached'))];
  await expect.poll(state).toEqual(['Ten\n', '-one +staged']);
});

test('a Pickle’s own past in the archive does not make its worktree a shared one', async () => {
  const { call, listed, world } = await inRepository({ 'a.js': 'a\n' });
  const { id, cwd } = await call('createInWorktree', { cwd: world.project, text: 'hello' });
  await call('wait', { id });
  await call('startOver', { id });
  writeFileSync(`${cwd}/b.js`, 'by hand\n');
  expect(await listed({ id })).toEqual(['added b.js +by hand']);

  // What was cleared is no copy, so it outlives its Pickle, and is nobody else's past.
  await call('archive', { id });
  await call('delete', { id });
  expect(await listed(await call('create', { cwd }))).toEqual([]);
});
