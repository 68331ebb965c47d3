import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runnerOf } from '../../electron/agents/registry.ts';
import { commandLine } from '../../native/os/shell-words.ts';
import { pickleOn, setUp } from '../support/host.ts';
import { pickleLine } from '../support/pickle-line.ts';
import { inRepository, TEN_LINES } from './repository.ts';

test('changes are listed whole and by turn, shell edits included, with the fields that scripts read', async () => {
  const { pickle, id, world, listed, write } = await inRepository({ 'tax.js': TEN_LINES, 'old.js': 'old\n' });
  await pickle.say('one\nEDIT tax.js two 2\nWRITE cart.js cart');
  write('mine.txt', 'the person’s\n');
  await pickle.say('two\nRUN sh -c "sed -i s/ten/10/ tax.js; rm old.js"', 'three');

  expect(await listed()).toEqual([
    'added cart.js +cart',
    'deleted old.js -old',
    'modified tax.js -two +2 -ten +10',
  ]);
  expect(await listed(pickle, 1)).toEqual(['added cart.js +cart', 'modified tax.js -two +2']);
  expect(await listed(pickle, 3)).toEqual([]);
  expect((await world.json('changes', id, '--turn', '2')).files).toMatchObject([
    {
      path: 'old.js',
      status: 'deleted',
      added: 0,
      removed: 1,
      shared: false,
      diff: '@@ -1,1 +0,0 @@\n-old\n',
    },
    { path: 'tax.js', status: 'modified', added: 1, removed: 1, shared: false },
  ]);
  expect((await world.cli('changes', id)).stdout).toContain('3 files +3 −3');
  expect(await world.cli('changes', id, '--turn', '4')).toMatchObject({
    code: 1,
    stderr: 'pickle: There is no turn 4: this conversation has 3.\n',
  });
});

test('two Pickles and the person share one checkout, and each Pickle’s changes are its own', async () => {
  const { pickle, newPickle, listed, edit, changes } = await inRepository({
    'tax.js': TEN_LINES,
    'a.js': 'a\n',
  });
  const other = await newPickle();
  await pickle.say('go\nEDIT tax.js two 2\nEDIT a.js a A');
  await other.say('go\nEDIT tax.js three 3\nWRITE b.js b');
  edit('tax.js', 'one\n', 'zero\none\n');
  await pickle.say('more\nEDIT tax.js ten 10');

  expect(await listed()).toEqual(['modified a.js -a +A', 'modified tax.js -two +2 -ten +10 shared']);
  expect(await listed(other)).toEqual(['added b.js +b', 'modified tax.js -three +3 shared']);
  expect((await changes(other)).files[1].diff).toBe(
    '@@ -1,7 +1,7 @@\n zero\n one\n 2\n-three\n+3\n four\n five\n six\n',
  );

  edit('tax.js', '3', 'III');
  edit('a.js', 'A', 'a');
  expect((await listed(other))[1]).toBe('modified tax.js -three +3 shared mixed');
  expect((await changes(other)).files[1].overwritten).toBe(true);
  expect(await listed()).toEqual(['modified tax.js -two +2 -ten +10 shared']);
});

test('binary, huge, renamed and deleted files and a change of mode are listed by kind, never as text', async () => {
  const files = {
    'a.txt': TEN_LINES,
    'b.txt': TEN_LINES.toUpperCase(),
    'run.sh': 'run\n',
    '.gitignore': '.env\nout\n',
  };
  const { pickle, listed, changes, call, id, git, world } = await inRepository(files);
  const commands = [
    'printf "a\\\\0b" > pic.png; yes | head -c 5000000 > log.txt; truncate -s 21M disk.img',
    'mv a.txt moved.txt; sed s/TEN/10/ b.txt > c.txt; rm b.txt; chmod +x run.sh; ln -s run.sh link; touch out',
    'git init -q inner; git -C inner commit -q --allow-empty -m x',
  ];
  await pickle.say(`go\nRUN ${commands.join('; ')}\nWRITE .env KEY=1\nWRITE ../far.txt far`);
  expect(await listed()).toEqual([
    'added .env +KEY=1 ignored',
    'renamed c.txt -TEN +10',
    'added disk.img large mixed',
    'added inner repository none',
    'added link +run.sh link',
    'added log.txt large',
    'renamed moved.txt',
    'added pic.png binary',
    'modified run.sh',
  ]);
  const { files: shown, outside } = await changes();
  expect(shown.at(-1)!.mode).toEqual({ before: '644', after: '755' });
  expect([shown[1].renamedFrom, outside]).toEqual(['b.txt', [join(world.home, 'far.txt')]]);

  await call('commit', { id, message: 'Kinds', paths: ['c.txt', 'link', 'moved.txt', 'pic.png', 'run.sh'] });
  expect(git('status', '--short')).toBe('?? disk.img\n?? inner/\n?? log.txt\n');
  expect((await listed(pickle, 'uncommitted')).length).toBe(2);
});

test('the printed diff is a patch that git applies whole, or refuses', async () => {
  const files = {
    'a.txt': TEN_LINES,
    'b.txt': TEN_LINES.toUpperCase(),
    'run.sh': 'run\n',
    'dos.txt': 'a\r\nb\r\n',
    hollow: '',
  };
  const { pickle, id, git, world } = await inRepository(files);
  const commands = [
    'mv a.txt "a  β.txt"; chmod +x "a  β.txt"; sed s/TEN/10/ b.txt > c.txt; rm b.txt hollow; sed -i s/b/B/ dos.txt',
    'chmod +x run.sh; ln -s run.sh link; touch empty; printf new > new.sh; chmod +x new.sh',
  ];
  const applied = async () => {
    const patch = world.write('the.patch', (await world.cli('changes', id, '--diff')).stdout);
    git('add', '-A');
    const tree = git('write-tree');
    git('reset', '-q');
    git('apply', '--cached', patch);
    return [git('write-tree'), tree];
  };
  await pickle.say(`go\nRUN ${commands.join('; ')}`);
  const [patched, wanted] = await applied();
  expect(git('diff', '--summary', '--stat', patched.trim(), wanted.trim())).toBe('');

  await pickle.say('more\nRUN yes | head -c 5000000 > log.txt');
  await expect(applied()).rejects.toThrow('log.txt');
});

test('a patch turns a file into a link, and a link into a file', async () => {
  const files = {
    'notes.md': Buffer.from('caf\xe9\r\n\n-- end\n', 'latin1'),
    same: 'target',
    hollow: '',
    gone: 'elsewhere',
    left: 'yonder\n',
  };
  const { pickle, id, git, world, at } = await inRepository(files);
  symlinkSync('notes.md', at('alias'));
  git('add', 'alias');
  git('commit', '-qm', 'Alias');
  const commands =
    'cp notes.md copy; mv copy alias; for f in notes.md same hollow; do ln -sf target $f; done';
  await pickle.say(`go\nRUN ${commands}; rm gone left; ln -s elsewhere come; ln -s yonder arrived`);
  const line = pickleLine('changes', id, '--diff');
  await world.paste(`${line} > the.patch`).exited;
  git('apply', '--cached', join(world.home, 'the.patch'));
  expect(git('status', '--porcelain', '--no-renames')).toBe(
    'T  alias\nA  arrived\nA  come\nD  gone\nT  hollow\nD  left\nT  notes.md\nT  same\n',
  );
});

test('a patch keeps every byte, and only a terminal is spared its escapes', async () => {
  const { pickle, id, git, world } = await inRepository({ 'old.txt': Buffer.from('caf\xe9\n', 'latin1') });
  const script = world.write(
    'edit.sh',
    String.raw`printf 'th\351\n' >> old.txt; printf 'na\357ve\n' > latin.txt
      printf 'a\fb\rc \033]0;title\007loud\n' > noisy.txt`,
  );
  await pickle.say(`go\nRUN sh ${script}`);
  const line = pickleLine('changes', id, '--diff');
  await world.paste(`${line} > the.patch`).exited;
  git('apply', '--cached', join(world.home, 'the.patch'));
  expect(git('status', '--porcelain')).toBe('A  latin.txt\nA  noisy.txt\nM  old.txt\n');

  await world.paste(commandLine(['script', '-qec', line, 'screen'])).exited;
  expect(readFileSync(join(world.home, 'screen'), 'utf8')).toContain('+abc loud');
});

test('what was committed, by anyone, stays listed, and what came after it is told apart', async () => {
  const { pickle, listed, git, call, id } = await inRepository({ 'tax.js': TEN_LINES });
  await pickle.say('one\nEDIT tax.js two 2\nRUN echo b > b.js; git add b.js; git commit -qm B');
  expect(await listed()).toEqual(['added b.js +b committed', 'modified tax.js -two +2']);
  git('commit', '-am', 'By the person');
  expect(await call('changeCount', { id })).toMatchObject({
    files: 2,
    added: 2,
    removed: 1,
    allCommitted: true,
  });

  await pickle.say('two\nEDIT tax.js 2 II\nRUN rm b.js');
  expect(await listed()).toEqual(['deleted b.js -b', 'modified tax.js -two +II']);
  expect(await listed(pickle, 'uncommitted')).toEqual(['deleted b.js -b', 'modified tax.js -2 +II']);
});

test('a rewind keeps the changes that it leaves on the disk, and a duplicate starts with none', async () => {
  const { pickle, listed, call, id, changes } = await inRepository({ 'tax.js': TEN_LINES });
  await pickle.say('one\nEDIT tax.js two 2', 'two\nEDIT tax.js 2 II', 'three\nWRITE c.js c');
  expect(await listed(pickleOn(call, (await call('duplicate', { id })).id))).toEqual([]);
  const { points } = await call('history', { id });
  await call('rewind', { id, messageId: points[2].id });
  const whole = ['added c.js +c', 'modified tax.js -two +II'];
  expect([await listed(), (await changes()).turns.length]).toEqual([whole, 2]);
  await call('rewind', { id, messageId: points[1].id, files: true });
  expect(await listed()).toEqual(['modified tax.js -two +2']);
  await call('undoFiles', { id });
  expect(await listed()).toEqual(whole);
});

test('a revert takes back only this Pickle’s lines, and undo brings them back, even after a restart', async () => {
  const context = await inRepository({ 'tax.js': 'top\n', 'a.txt': TEN_LINES });
  const { pickle, listed, call, id, read, write, changes, edit } = context;
  await pickle.say('one\nRUN echo own >> tax.js; mv a.txt b.txt', 'two\nRUN sed -i s/top/TOP/ tax.js');
  write('tax.js', 'TOP\nown\nmine\n');
  await call('revertFile', { id, path: 'tax.js', scope: 2 });
  expect(read('tax.js')).toBe('top\nown\nmine\n');
  await call('revertFile', { id, path: 'tax.js' });
  await call('revertFile', { id, path: 'b.txt' });
  expect(['tax.js', 'a.txt', 'b.txt'].map(read)).toEqual(['top\nmine\n', TEN_LINES, null]);
  expect(await listed()).toEqual([]);
  await expect(call('undoFiles', { id })).rejects.toThrow('no restore');

  await context.restart();
  await call('undoRevert', { id });
  expect((await changes()).undo).toEqual({ path: 'tax.js', of: 'revert' });
  await call('undoRevert', { id });
  expect(await listed()).toEqual(['renamed b.txt', 'modified tax.js +own shared']);

  edit('tax.js', 'own', 'better');
  await expect(call('revertFile', { id, path: 'tax.js' })).rejects.toThrow('have been changed since');
  expect(read('tax.js')).toBe('top\nbetter\nmine\n');
});

test('whoever waits hears of the person’s edit and of their commit', async () => {
  const { pickle, call, id, edit, git } = await inRepository({ 'tax.js': TEN_LINES });
  await pickle.say('one\nEDIT tax.js two 2');
  for (const act of [() => edit('tax.js', 'ten', '10'), () => git('commit', '-am', 'Work')]) {
    const { revision } = await call('changeCount', { id });
    const order: string[] = [];
    const moved = call('changesMoved', { id, revision }).then(() => order.push('heard'));
    await call('summary', { id }).then(() => new Promise(setImmediate));
    order.push('done');
    act();
    await moved;
    expect(order).toEqual(['done', 'heard']);
  }
});

test('comments are stored as they are typed, go as one message, and are deleted with their Pickle', async () => {
  const { pickle, call, id, restart, world } = await inRepository();
  const comment = { id: 'a', path: 'tax.js', line: 7, isRemoved: false, code: 'a ``` b', text: 'Why?' };
  const comments = [comment, { ...comment, id: 'b', line: 2, isRemoved: true, code: 'x', text: '/compact' }];
  await call('saveReviewDraft', { id, comments });
  await call('saveReviewDraft', { id, message: 'Zanzibar' });
  await restart();
  await call('sendComments', { id });
  await pickle.wait();
  expect(await pickle.texts('user')).toEqual([
    'Please address these comments on your changes.\n\ntax.js:2 (removed line)\n```\nx\n```\n/compact\n\ntax.js:7\n````\na ``` b\n````\nWhy?',
  ]);
  await call('archive', { id });
  await call('saveReviewDraft', { id, comments });
  await expect(call('sendComments', { id })).rejects.toThrow('archived');
  expect(await call('reviewDraft', { id })).toEqual({ comments, message: 'Zanzibar' });
  await call('delete', { id });
  const store = readdirSync(world.dataFolder).filter((name) => name.includes('.db'));
  expect(await world.paste(`cd ${world.dataFolder}; grep -q Zanzibar ${store.join(' ')}`).exited).toEqual([
    1,
    null,
  ]);
});

test('a watched session shows what its transcript records, and can commit that', async () => {
  const { world, call, listed, git, edit, script } = await inRepository({
    'tax.js': TEN_LINES,
    'a.js': 'a\nb\n',
  });
  const pi = runnerOf('pi').bundled!.program(world.dataFolder);
  const prompt = 'go\nEDIT tax.js two 2\nEDIT a.js a A\nRUN echo b > b.js';
  await world.paste(script(join(world.home, 'run'), `cd shop; exec ${pi} -p '${prompt}'`)).exited;
  const [session] = await world.json('list');
  edit('a.js', 'b', 'mine');

  const expected = [
    'modified a.js -a +A shared mixed',
    'added b.js unrecorded mixed',
    'modified tax.js -two +2',
  ];
  expect(await listed(session)).toEqual(expected);
  const { id } = await call('keepSession', { id: session.id });
  expect(await listed({ id }, 1)).toHaveLength(3);
  expect((await world.cli('changes', id)).stderr).toContain('comes from the transcript');
  await expect(call('revertFile', { id, path: 'tax.js' })).rejects.toThrow('There is no copy');
  await call('commit', { id, message: 'Tax', paths: ['tax.js'] });
  expect(git('status', '--short')).toBe(' M a.js\n?? b.js\n');
});

test('git refuses a patch that comes from a transcript, which may lack lines', async () => {
  const { world, git, script, at } = await inRepository({ 'a.js': 'a\n' });
  const pi = runnerOf('pi').bundled!.program(world.dataFolder);
  await world.paste(script(join(world.home, 'run'), `cd shop; exec ${pi} -p 'go\nWRITE b.js b'`)).exited;
  const [session] = await world.json('list');
  const { stdout } = await world.cli('changes', session.id, '--diff');
  expect(stdout).toContain('\n+b\n');
  rmSync(at('b.js'));
  expect(() => git('apply', world.write('the.patch', stdout))).toThrow('b.js');
});

test('a folder that is no repository gets one line with the cause', async () => {
  const { pickle, id, world, call } = await setUp();
  const cause = `pickle: ${world.project} is not in a git repository.\n`;
  expect(await world.cli('changes', id)).toMatchObject({ code: 1, stderr: cause });
  await pickle.say('go\nWRITE a.js a');
  expect(await world.cli('changes', id, '--json')).toEqual({ code: 1, stdout: '', stderr: cause });
  // The window says the same, above what the transcript records.
  expect((await call('changes', { id }))!.files).toMatchObject([
    { path: 'a.js', source: 'transcript', added: 1 },
  ]);
  expect(await world.cli('commit', id, '-m', 'x')).toMatchObject({ code: 1, stderr: cause });
  expect(existsSync(join(world.project, '.git'))).toBe(false);
  await expect(call('push', { id })).rejects.toThrow('not in a git repository');
});

test('a missing git is named, and a folder that is gone still shows what was done in it', async () => {
  const { pickle, id, world, restart, call, at } = await inRepository({ 'a.js': 'a\n' });
  await pickle.say('go\nWRITE a.js b');
  world.env.PATH = world.home;
  await restart();
  await expect(call('changes', { id })).rejects.toThrow('git is not installed');
  await expect(call('commit', { id, message: 'x' })).rejects.toThrow('git is not installed');

  rmSync(at(''), { recursive: true });
  expect((await call('changes', { id }))!.files).toMatchObject([{ path: 'a.js', added: 1, git: 'none' }]);
});
