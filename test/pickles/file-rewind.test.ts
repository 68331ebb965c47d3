import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitIn, pictureOf } from '../workspaces/work-tree.ts';
import { setUp } from '../support/host.ts';

async function inRepository(files: Record<string, string> = {}) {
  const context = await setUp();
  const { world, call } = context;
  const git = gitIn(world.project, world.home);
  const write = (path: string, text: string) => world.write(`shop/${path}`, text);
  git('init', '-q', '-b', 'main');
  for (const [path, text] of Object.entries(files)) write(path, text);
  const commit = () => git('add', '-A') + git('commit', '--allow-empty', '-m', 'Work');
  commit();
  const at = (path: string) => join(world.project, path);
  return {
    ...context,
    git,
    commit,
    write,
    at,
    read: (...paths: string[]) =>
      paths.map((path) => (existsSync(at(path)) ? readFileSync(at(path), 'utf8').trim() : null)),
    /** To before its first message. */
    async restore({ id }: { id: string }) {
      const [{ id: messageId }] = (await call('history', { id })).points;
      return (await call('rewind', { id, messageId, files: true })).files!;
    },
  };
}

/** A command that runs until the test lets it go, and is known to have begun. */
function gate(home: string, name: string) {
  return {
    command: `touch ${home}/${name}.began; until [ -e ${home}/${name}.open ]; do sleep 0.02; done`,
    began: () => expect.poll(() => existsSync(`${home}/${name}.began`)).toBe(true),
    open: () => writeFileSync(`${home}/${name}.open`, ''),
  };
}

test('a rewind takes the files back only when asked, shell changes included, and that can be undone', async () => {
  const { pickle, call, id, world, card } = await inRepository();
  const tax = () => readFileSync(`${world.project}/tax.js`, 'utf8');
  await pickle.say(
    'one\nWRITE tax.js one',
    'two\nRUN echo two > tax.js; touch new.js',
    'three\nWRITE tax.js three',
  );
  const { points } = await call('history', { id });
  await call('rewind', { id, messageId: points[2].id });
  expect(tax()).toBe('three\n');

  const messageId = points[1].id;
  expect(await call('previewFiles', { id, messageId })).toMatchObject({
    changes: [
      { path: 'new.js', kind: 'removed' },
      { path: 'tax.js', kind: 'restored' },
    ],
    diff: expect.stringContaining('+one'),
  });
  await world.json('rewind', id, messageId, '--files');
  expect([tax(), existsSync(`${world.project}/new.js`), card(id).filesRestored]).toEqual([
    'one\n',
    false,
    true,
  ]);
  expect(await pickle.texts('user')).toHaveLength(1);
  await world.json('rewind', id, '--undo-files');
  expect([tax(), existsSync(`${world.project}/new.js`), card(id).filesRestored]).toEqual([
    'three\n',
    true,
    false,
  ]);
});

test('an undo that could not put a file back says so, and stays on offer', async () => {
  const { pickle, call, id, world, card } = await inRepository();
  const tax = `${world.project}/tax.js`;
  await pickle.say('zero', 'one\nWRITE tax.js one');
  const { points } = await call('history', { id });
  await call('rewind', { id, messageId: points[1].id, files: true });
  mkdirSync(tax);
  writeFileSync(`${tax}/mine`, 'in the way');
  await call('undoFiles', { id });
  expect(card(id).filesRestored).toBe(true);
  expect((await pickle.texts('system')).at(-1)).toContain('could not be put back: tax.js');

  rmSync(tax, { recursive: true });
  await call('undoFiles', { id });
  expect([readFileSync(tax, 'utf8'), card(id).filesRestored]).toEqual(['one\n', false]);
});

test('outside git, asking for the files refuses the whole rewind', async () => {
  const { pickle, call, id } = await setUp();
  await pickle.say('one');
  const [{ id: messageId }] = (await call('history', { id })).points;
  await expect(call('rewind', { id, messageId, files: true })).rejects.toThrow(
    'There is no snapshot of the files',
  );
  expect(await pickle.texts('user')).toEqual(['one']);
});

test('a repository of dotfiles makes no workspace of the home folder', async () => {
  const { pickle, newPickle, call, world } = await setUp();
  gitIn(world.home, world.home)('init', '-q');
  for (const { id, say } of [pickle, await newPickle(world.home)]) {
    await say('one\nRUN echo ours > notes.txt');
    const [{ id: messageId }] = (await call('history', { id })).points;
    await expect(call('rewind', { id, messageId, files: true })).rejects.toThrow('no snapshot');
  }
  expect(existsSync(join(world.dataFolder, 'file-snapshots'))).toBe(false);
});

test('a folder that was there, empty, stays, and undo works even when it has gone', async () => {
  const { newPickle, restore, call, at, read } = await inRepository();
  mkdirSync(at('apps/new'), { recursive: true });
  const pickle = await newPickle(at('apps/new'));
  await pickle.say('one\nWRITE src/a.js ours');
  await restore(pickle);
  expect(readdirSync(at('apps/new'))).toEqual([]);
  rmSync(at('apps'), { recursive: true });
  await call('undoFiles', { id: pickle.id });
  expect(read('apps/new/src/a.js')).toEqual(['ours']);
});

test('what the person or another Pickle changed between, during or after its turns is kept and named', async () => {
  const { pickle, newPickle, restore, write, read, model } = await inRepository({ both: 'old', ours: 'old' });
  await pickle.say('one\nWRITE both first\nRUN sh -c "echo first > ours"');
  write('both', 'by hand\n');
  write('between', 'by hand');
  await pickle.send('two\nRUN sh -c "echo second >> both; echo second > later"\nHOLD');
  await expect.poll(model.held).toBe(1);
  write('during', 'by hand');
  await (await newPickle()).say('other\nWRITE neighbour theirs\nRUN sh -c "echo theirs > shell"');
  model.release();
  await pickle.wait();
  write('later', 'by hand');

  expect(await restore(pickle)).toEqual({
    changes: [{ path: 'ours', kind: 'restored' }],
    kept: [
      { path: 'between', why: 'others' },
      { path: 'both', why: 'shared' },
      { path: 'during', why: 'others' },
      { path: 'later', why: 'shared' },
      { path: 'neighbour', why: 'others' },
      { path: 'shell', why: 'others' },
    ],
  });
  expect(read('ours', 'both', 'later', 'shell')).toEqual(['old', 'by hand\nsecond', 'by hand', 'theirs']);
  expect((await pickle.texts('system')).at(-1)).toContain('between, both, during');
});

test('while a command runs, another Pickle’s work and files that it cannot have written are not its own', async () => {
  const { pickle, newPickle, restore, write, read, world } = await inRepository();
  const [script, plain] = [gate(world.home, 'script'), gate(world.home, 'plain')];
  world.write('generate.sh', `${script.command}; echo ours > generated`);
  await pickle.send(`one\nRUN sh ../generate.sh\nRUN ${plain.command}; echo ours > named`);
  await script.began();
  const other = await newPickle();
  await other.say('other\nWRITE edited theirs\nRUN echo theirs > echoed');
  script.open();
  await plain.began();
  write('typed', 'by hand');
  plain.open();
  await pickle.wait();

  const all = ['generated', 'named', 'edited', 'echoed', 'typed'];
  await restore(pickle);
  expect(read(...all)).toEqual([null, null, 'theirs', 'theirs', 'by hand']);
  await restore(other);
  expect(read(...all)).toEqual([null, null, null, null, 'by hand']);
});

test('what the person saves while commands wait for their answer is not the Pickle’s', async () => {
  const { pickle, world, call, card, id, saveByHand } = await inRepository();
  world.installExtension();
  await pickle.say('PARALLEL\nRUN sort /dev/null > beside.txt\nRUN echo guarded | sort > made.txt');
  await saveByHand('notes.txt');
  await call('answer', { id, questionId: card(id).questions[0].id, value: true });
  await pickle.wait();
  expect(await pickle.changed()).toEqual(['beside.txt +0', 'made.txt +1']);
});

test('a command that is running keeps its files while a question is open', async () => {
  const { pickle, world, call, card, id, saveByHand } = await inRepository();
  const script = gate(world.home, 'script');
  world.write(
    '.pi/agent/extensions/ask.js',
    `export default (pi) => pi.registerTool({ name: 'ask', description: 'Ask', parameters: { type: 'object' },
      execute: async (...args) => (await args.at(-1).ui.confirm('Go on?', ''), { content: [] }) });`,
  );
  await pickle.say(`PARALLEL\nTOOL ask {}\nRUN ${script.command}; touch built`);
  await script.began();
  await saveByHand('../script.open');
  await expect.poll(pickle.changed).toEqual(['built +0']);
  await saveByHand('notes.txt');
  await call('answer', { id, questionId: card(id).questions[0].id, value: true });
  await pickle.wait();
  expect(await pickle.changed()).toEqual(['built +0']);
});

test.for(['the person', 'the agent'])('the files of a branch that %s switched to are kept', async (who) => {
  const { pickle, restore, git, commit, write, world } = await inRepository({ a: 'old', b: 'old' });
  git('switch', '-qc', 'other');
  for (const path of ['a', 'b', 'only-there']) write(path, 'other branch');
  commit();
  git('switch', '-q', 'main');
  await pickle.say('one\nWRITE a ours');
  commit();
  if (who === 'the person') git('switch', '-q', 'other');
  else await pickle.say('two\nRUN git switch other');
  const before = pictureOf(world.project);
  const { changes, kept } = await restore(pickle);
  expect([changes, kept.map(({ path }) => path)]).toEqual([[], ['a', 'b', 'only-there']]);
  expect(pictureOf(world.project)).toEqual(before);
});

test('undo belongs to the Pickle that restored', async () => {
  const { pickle, newPickle, restore, call, read } = await inRepository();
  const [other, bystander] = [await newPickle(), await newPickle()];
  await pickle.say('one\nWRITE a first');
  await other.say('two\nWRITE b second');
  await restore(pickle);
  await restore(other);
  await expect(call('undoFiles', { id: bystander.id })).rejects.toThrow('no restore of files to undo');
  await call('undoFiles', { id: pickle.id });
  expect(read('a', 'b')).toEqual(['first', null]);
});

test.for([
  ['sub', 'cd .. && rm -r sub'],
  ['.', 'rm -rf .git sub/work.txt'],
  ['sub', 'cd ../.. && rm -rf shop'],
])('in %s, the files come back after “%s”', async ([folder, command]) => {
  const { newPickle, restore, write, at, read } = await inRepository();
  write('sub/work.txt', 'uncommitted');
  const pickle = await newPickle(at(folder));
  await pickle.say(`one\nRUN ${command}`);
  expect(read('sub/work.txt')).toEqual([null]);
  await restore(pickle);
  expect(read('sub/work.txt')).toEqual(['uncommitted']);
  await pickle.say('two\nRUN touch alive');
  expect(read(`${folder}/alive`)).toEqual(['']);
});

test('an ignored file that a tool overwrote comes back, and what we hold no copy of is named', async () => {
  const { pickle, restore, read, world } = await inRepository({
    '.gitignore': '.env*',
    '.env': 'old',
    '.env.local': 'old',
  });
  const outside = world.write('.bashrc', 'old');
  await pickle.say('one\nWRITE .env new\nRUN echo new > .env.local\nWRITE ../.bashrc new');
  expect(await restore(pickle)).toEqual({
    changes: [{ path: '.env', kind: 'restored' }],
    kept: [
      { path: '.env.local', why: 'ignored' },
      { path: outside, why: 'outside' },
    ],
  });
  expect(read('.env', '.env.local', '../.bashrc')).toEqual(['old', 'new', 'new']);
});

test('the person’s own !command is taken back with the turn', async () => {
  const { pickle, restore, read } = await inRepository();
  await pickle.say('one', '!touch made');
  await restore(pickle);
  expect(read('made')).toEqual([null]);
});

test('pickle clean keeps only the newest snapshots', async () => {
  const { pickle, restore, world } = await inRepository();
  await pickle.say('one', 'two', 'three');
  expect(await world.json('clean', '--keep', '1')).toMatchObject({ fileSnapshotsRemoved: 2 });
  await expect(restore(pickle)).rejects.toThrow('no snapshot');
});

test('changes and rewinds follow a project that was renamed, and no clone of it', async () => {
  const { pickle, call, id, world, git, restore } = await inRepository({ 'a.js': 'a', 'kept.js': 'kept' });
  await pickle.say(`one\nWRITE ${world.project}/tax.js one`, 'two\nRUN echo two > a.js');
  const [clone, renamed] = [`${world.home}/clone`, `${world.home}/store`];
  git('clone', '-q', '.', clone);
  renameSync(world.project, renamed);
  expect((await world.cli('commit', id, '-m', 'Tax')).stderr).toContain('is not a folder');
  for (const cwd of [clone, renamed]) await call('relocate', { id, cwd });
  expect(await world.json('changes', id)).toMatchObject({
    outside: [],
    files: [
      { path: 'a.js', added: 1 },
      { path: 'tax.js', added: 1 },
    ],
  });
  await restore(pickle);
  expect(readdirSync(renamed).sort()).toEqual(['.git', 'a.js', 'kept.js']);
  expect(readFileSync(`${renamed}/a.js`, 'utf8')).toBe('a');
});
