import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PICKLE_VARIABLE } from '../../electron/agents/runner.ts';
import { runAsPerson } from '../../electron/workspaces/as-person.ts';
import { workTree } from '../workspaces/work-tree.ts';
import { inRepository, linesOf, TEN_LINES } from './repository.ts';

test('a commit takes only the chosen files, and leaves the person’s staging as it was', async () => {
  const { pickle, id, world, git, write, edit } = await inRepository({
    'tax.js': TEN_LINES,
    'mine.js': 'a\n',
  });
  write('mine.js', 'staged\n');
  edit('tax.js', 'one', 'staged');
  git('add', '.');
  write('mine.js', 'not staged\n');
  edit('tax.js', 'five', 'not staged');
  await pickle.say('go\nEDIT tax.js ten 10\nWRITE src/[a]*.js a\nWRITE later.js later');

  const { commit } = await world.json('commit', id, '-m', '# Tax\n\n$(body)', 'tax.js', 'shop/src');
  expect(git('log', '-1', '--format=%H %B').trim()).toBe(`${commit} # Tax\n\n$(body)`);
  expect(linesOf(git('show', '--format='))).toBe('+a -ten +10');
  expect(linesOf(git('diff', '--cached'))).toBe('-a +staged -one +staged');
  expect(linesOf(git('diff'))).toBe('-staged +not staged -five +not staged');

  expect(await world.cli('commit', id, '-m', 'x', 'mine.js')).toMatchObject({
    code: 1,
    stderr: 'pickle: This Pickle has no uncommitted change to mine.js.\n',
  });
  await world.json('commit', id, '-m', 'The rest');
  expect(git('show', '--format=', '--name-only')).toBe('later.js\n');
  expect((await world.cli('commit', id, '-m', 'Again')).stderr).toContain('no uncommitted changes');
  expect((await world.cli('commit', id)).code).toBe(2);
});

test('two Pickles that added to the end of one file commit their own lines, at the same time', async () => {
  const { pickle, newPickle, call, git, listed } = await inRepository({ 'list.txt': 'top\n' });
  const other = await newPickle();
  await pickle.say('go\nRUN echo a >> list.txt');
  await other.say('go\nRUN echo b >> list.txt');
  await call('commit', { id: other.id, message: 'B' });
  expect(git('show', 'HEAD:list.txt')).toBe('top\nb\n');
  expect(await listed(other)).toEqual(['modified list.txt +b shared committed']);

  await other.say('more\nWRITE c.txt c');
  await Promise.all([pickle, other].map(({ id }) => call('commit', { id, message: id })));
  expect([git('show', 'HEAD:list.txt'), git('status', '--short')]).toEqual(['top\na\nb\n', '']);
  expect(linesOf(git('show', '--format=', `:/${pickle.id}`))).toBe('+a');
});

test('a file whose changes cannot be told apart is committed only when it is named', async () => {
  const { pickle, call, id, git, edit } = await inRepository({ 'tax.js': TEN_LINES });
  edit('tax.js', 'two', 'two mine');
  await pickle.say('go\nEDIT tax.js two 2');
  await expect(call('commit', { id, message: 'x' })).rejects.toThrow('can only be committed whole');
  await call('commit', { id, message: 'x', paths: ['tax.js'] });
  expect(linesOf(git('show', '--format='))).toBe('-two +2 mine');
});

test('a file that the Pickle moved with git and edited in one command is committed', async () => {
  const { pickle, call, id, git, write, read } = await inRepository({
    'a.js': TEN_LINES,
    'b.js': `${TEN_LINES}b\n`,
  });
  await pickle.say('go\nRUN git mv a.js c.js; git mv b.js d.js; sed -i s/two/2/ c.js d.js');
  await call('commit', { id, message: 'Move', paths: ['c.js'] });
  expect(linesOf(git('show', '-M', '--format='))).toBe('-two +2');
  expect(git('status', '--short')).toBe('RM b.js -> d.js\n');

  // Only the index has this version.
  const edited = read('d.js')!;
  write('d.js', TEN_LINES.replace('two', 'mine'));
  git('add', 'd.js');
  write('d.js', edited);
  await expect(call('commit', { id, message: 'Move' })).rejects.toThrow('Other changes are staged');

  // This one has no line in common with the Pickle's change.
  write('d.js', `${TEN_LINES.replace('nine', 'mine')}b\n`);
  git('add', 'd.js');
  write('d.js', edited);
  await call('commit', { id, message: 'Move' });
  expect(linesOf(git('diff', '--cached'))).toBe('-nine +mine');
});

test('what the person staged is not dropped because it equals a file that the Pickle deleted', async () => {
  const { pickle, call, id, git, write } = await inRepository({ '.keep': '', 'tax.js': TEN_LINES });
  write('tax.js', '');
  git('add', 'tax.js');
  write('tax.js', TEN_LINES);
  await pickle.say('go\nRUN rm .keep\nEDIT tax.js two 2');
  await expect(call('commit', { id, message: 'x' })).rejects.toThrow('Other changes are staged');
});

test('a file that is stored with CRLF keeps it, though git now converts others', async () => {
  const { pickle, call, id, git, edit } = await inRepository({
    'tax.js': TEN_LINES.replaceAll('\n', '\r\n'),
  });
  git('config', 'core.autocrlf', 'input');
  edit('tax.js', 'one', 'mine');
  await pickle.say('go\nRUN sed -i s/ten/10/ tax.js');
  await call('commit', { id, message: 'Ten' });
  expect(git('show', '--format=', '--numstat')).toBe('1\t1\ttax.js\n');
  expect(git('diff', 'HEAD', '--numstat')).toBe('1\t1\ttax.js\n');
});

test('a file with CRLF still goes through its clean filter', async () => {
  const { pickle, call, id, git, edit, write } = await inRepository({
    'tax.js': TEN_LINES.replaceAll('\n', '\r\n'),
  });
  write('.git/info/attributes', 'tax.js filter=scrub\n');
  git('config', 'filter.scrub.clean', 'sed s/hunter2/SECRET/');
  edit('tax.js', 'one', 'mine');
  await pickle.say('go\nRUN sed -i s/ten/hunter2/ tax.js');
  await call('commit', { id, message: 'Ten' });
  expect(git('show', 'HEAD:tax.js')).toBe(TEN_LINES.replace('ten', 'SECRET').replaceAll('\n', '\r\n'));
});

test('a first commit, a folder below the root, and line endings that git converts', async () => {
  const { newPickle, call, git, at, write, listed, edit } = await inRepository();
  git('config', 'core.autocrlf', 'true');
  write('app/mine.txt', 'mine\n');
  const pickle = await newPickle(at('app'));
  await pickle.say('go\nRUN printf "a\\\\r\\\\nb\\\\r\\\\nc\\\\r\\\\n" > é.txt');
  await call('commit', { id: pickle.id, message: 'First' });
  expect(await listed(pickle)).toEqual(['added app/é.txt +a +b +c committed']);
  edit('app/é.txt', 'a', 'mine');
  await pickle.say('more\nRUN sed -i s/c/C/ é.txt');
  await call('commit', { id: pickle.id, message: 'Second' });
  expect(git('show', 'HEAD:app/é.txt')).toBe('a\nb\nC\n');
});

test('hooks and signing apply, their output shows, the message is kept, and nothing waits for a prompt', async () => {
  const { pickle, id, world, git, hook, call, script, write } = await inRepository({ 'a.js': 'a\n' });
  await pickle.say('go\nWRITE a.js b');
  write('mine.js', 'mine\n');
  git('add', 'mine.js');
  const state = () => git('log', '--oneline') + git('status', '--short');
  const before = state();

  hook('pre-commit', 'echo "lint: $(git diff --cached --name-only)"; read answer || read answer < /dev/tty');
  const refused = await world.cli('commit', id, '-m', 'Keep me');
  expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('lint: a.js\n')]);
  expect((await call('reviewDraft', { id })).message).toBe('Keep me');

  hook('pre-commit', 'echo checked');
  git('config', 'commit.gpgSign', 'true');
  git('config', 'gpg.program', script(join(world.home, 'gpg'), 'read passphrase < /dev/tty'));
  const unsigned = await call('commit', { id, message: 'Keep me' });
  expect(unsigned).toMatchObject({ commit: null, output: expect.stringContaining('failed to sign') });
  git('config', 'commit.gpgSign', 'false');

  // As lint-staged does, it hides edits, and takes a moment to bring them back on Control-C.
  const back = `sleep 0.7; [ -e "$GIT_INDEX_FILE" ] && mv ../hidden mine.js`;
  hook('pre-commit', `trap '${back}' INT; mv mine.js ../hidden; sh -c 'touch ../began; exec sleep 600'`);
  const slow = call('commit', { id, message: 'Keep me' });
  await expect.poll(() => existsSync(`${world.home}/began`)).toBe(true);
  await call('stopGit', { id });
  expect([(await slow).commit, state()]).toEqual([null, before]);

  hook('pre-commit', 'echo checked');
  hook('commit-msg', 'echo Reviewed >> "$1"');
  expect((await call('commit', { id, message: 'Keep me\n' })).output).toContain('checked');
  expect(git('log', '-1', '--format=%B').trim()).toBe('Keep me\nReviewed');
});

test('a program that stays silent is stopped', async () => {
  const { root, env } = workTree();
  const outcome = await runAsPerson(['git', '-c', 'alias.wait=!sleep 600', 'wait'], {
    cwd: root,
    env,
    silenceMs: 50,
  });
  expect(outcome).toMatchObject({
    ok: false,
    output: expect.stringContaining('printed nothing for too long'),
  });
});

test('nothing is committed in the middle of a merge', async () => {
  const { pickle, call, id, git } = await inRepository({ 'a.js': 'a\n' });
  git('checkout', '-qb', 'side');
  git('commit', '--allow-empty', '-m', 'Side');
  git('checkout', '-q', 'main');
  git('merge', '--no-ff', '--no-commit', 'side');
  await pickle.say('go\nWRITE a.js b');
  await expect(call('commit', { id, message: 'x' })).rejects.toThrow('A merge is under way');
});

test('a push and a pull request go through the person’s git and gh, only when asked', async () => {
  const { pickle, call, id, git, world, addRemote, script, restart } = await inRepository({ 'a.js': 'a\n' });
  const bin = join(world.home, 'bin');
  await pickle.say('go\nWRITE a.js b');
  world.env.PATH = bin;
  script(join(bin, 'git'), 'PATH=/usr/bin:/bin exec git "$@"');
  await restart();
  await expect(call('push', { id })).rejects.toThrow('no remote');
  const remote = addRemote();
  await call('commit', { id, message: 'Work' });
  expect(await world.cli('push', id, '--pull-request')).toMatchObject({
    code: 1,
    stderr: 'pickle: gh is not installed, or is not on the PATH.\n',
  });
  script(join(bin, 'gh'), `echo "$PWD $*" > ${world.home}/asked; echo https://example.com/pull/7`);
  await expect(call('push', { id, pullRequest: true })).rejects.toThrow('main is the default one');
  expect(remote('branch')).toBe('');

  git('checkout', '-qb', 'tax');
  expect(await world.json('push', id, '--pull-request')).toEqual({ url: 'https://example.com/pull/7' });
  expect(readFileSync(`${world.home}/asked`, 'utf8')).toBe(`${world.project} pr create --fill\n`);
  expect([remote('branch'), git('rev-parse', 'tax@{upstream}')]).toEqual([
    '  tax\n',
    remote('rev-parse', 'tax'),
  ]);

  git('commit', '--amend', '-m', 'Rewritten');
  expect(await call('push', { id })).toMatchObject({
    ok: false,
    output: expect.stringContaining('rejected'),
  });
  world.env[PICKLE_VARIABLE] = id;
  expect((await world.cli('push', id)).stderr).toContain('must use git itself');
});
