import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { originOf, planWorktree } from '../../electron/workspaces/worktrees/plan.ts';
import { isAlive } from '../../native/os/processes.ts';
import { hostIn, pickleOn } from '../support/host.ts';
import { pictureOf } from '../workspaces/work-tree.ts';
import { checkoutAt, repositoryWorld, setUpRepository } from './support.ts';

test('a Pickle works on a branch of its own, outside the checkout, and counts under its project for good', async () => {
  const { world, main, call, inWorktree } = await setUpRepository();
  const before = pictureOf(main.root);
  const text = 'Add sales tax with sk_live_4eC39HqLyjWD\nWRITE tax.txt ten';
  const tree = await inWorktree({ cwd: join(main.root, 'app'), text });
  expect(await tree.wait()).toMatchObject({ status: 'completed', cwd: join(tree.root, 'app') });
  expect(await tree.about()).toMatchObject({
    project: main.root,
    branch: 'pickle/add-sales-tax-with',
    base: 'main',
  });
  expect(tree.read('app/tax.txt')).toBe('ten\n');
  expect(pictureOf(main.root)).toEqual(before);

  const { points } = await call('history', { id: tree.id });
  const preview = await call('previewFiles', { id: tree.id, messageId: points[0].id });
  expect(preview?.changes).toMatchObject([{ path: 'app/tax.txt' }]);

  expect((await world.cli('handoff', '--project', main.root, '--stdout')).stderr).toContain(
    'No session was found',
  );
  expect(await world.json('status')).toMatchObject({ session: null });
  expect((await world.cli('handoff', '--project', tree.root, '--stdout')).stdout).toContain('Add sales tax');

  await call('removeWorktree', { id: tree.id, discard: true });
  expect(await call('summary', { id: tree.id })).toMatchObject({ project: main.root });
  expect(await world.json('list', '--project', main.root)).toMatchObject([{ id: tree.id }]);
  expect(await world.json('search', 'sales', '--project', join(main.root, 'app'))).toMatchObject([
    { id: tree.id },
  ]);
  expect(await world.json('usage', '--by', 'project')).toMatchObject([{ key: join(main.root, 'app') }]);
  await expect
    .poll(async () => (await call('browseSessions', { query: '', limit: 9 })).projects)
    .toEqual([join(main.root, 'app')]);
});

test('it starts from HEAD, says what stayed behind, and copies only what is both ignored and included', async () => {
  const { main, inWorktree } = await setUpRepository();
  main.commit({ '.worktreeinclude': '\ufeff.env\r\n*.txt\r\nbuild/keys/\r\n' });
  main.write({
    'cart.txt': 'edited\n',
    'draft.txt': 'new\n',
    '.env': 'A=1\n',
    'app/.env': 'B=2\n',
    '.env.prod': 'no',
  });
  main.write({ 'build/keys/a.pem': 'key', 'build/out.js': 'no' });
  chmodSync(join(main.root, '.env'), 0o600);
  const tree = await inWorktree();
  expect(pictureOf(tree.root)).toMatchObject({ '.env': 'file 600 A=1\n' });
  expect(['cart.txt', 'app/.env', 'build/keys/a.pem'].map(tree.read)).toEqual(['cart\n', 'B=2\n', 'key']);
  expect(['draft.txt', '.env.prod', 'build/out.js'].filter(tree.has)).toEqual([]);
  expect(await tree.texts('system')).toEqual([
    'Uncommitted changes stayed behind in ~/shop: cart.txt, draft.txt',
  ]);
  expect(main.read('cart.txt')).toBe('edited\n');
});

test('a detached HEAD, a branch that exists, a branch named pickle and a folder with nothing committed all work', async () => {
  const { main, call, inWorktree } = await setUpRepository();
  main.git('branch', 'pickle');
  main.git('switch', '-c', 'review');
  main.commit({ 'review.txt': 'theirs' });
  main.git('switch', 'main');
  const existing = await inWorktree({ branch: 'review' });
  expect(existing.read('review.txt')).toBe('theirs');
  await call('removeWorktree', { id: existing.id, discard: true });
  expect(main.branches()).toContain('review');

  main.git('switch', '--detach');
  mkdirSync(join(main.root, 'empty'));
  const tree = await inWorktree({ cwd: join(main.root, 'empty') });
  expect(await tree.about()).toMatchObject({ base: null, branch: expect.stringMatching(/^pickle-\w{6}$/) });
  expect(existsSync(tree.cwd)).toBe(true);
  tree.commit({ 'a.txt': 'a' });
  await expect(call('mergeWorktree', { id: tree.id })).rejects.toThrow('detached HEAD');
});

test('submodules come from the checkout’s own copies, and their commits are work until a merge brings them home', async () => {
  const { world, main, call, inWorktree } = await setUpRepository();
  const library = checkoutAt(join(world.home, 'library'), world);
  library.write({ 'lib.txt': 'lib' });
  library.git('init', '--template=');
  library.commit({ 'lib.txt': 'lib' });
  main.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'vendor/lib');
  main.git('commit', '-m', 'Add the library');
  rmSync(library.root, { recursive: true });

  const [clean, tree] = [await inWorktree(), await inWorktree()];
  expect([clean.read('vendor/lib/lib.txt'), clean.git('status', '--porcelain')]).toEqual(['lib', '']);
  const inner = checkoutAt(join(clean.root, 'vendor/lib'), world);
  inner.git('update-index', '--skip-worktree', 'lib.txt');
  inner.write({ 'lib.txt': 'unseen' });
  await expect(call('removeWorktree', { id: clean.id })).rejects.toThrow('vendor/lib/lib.txt');
  inner.write({ 'lib.txt': 'lib' });
  await call('removeWorktree', { id: clean.id });
  checkoutAt(join(tree.root, 'vendor/lib'), world).commit({ 'lib.txt': 'fixed' }, 'Fix the library');
  tree.write({ 'vendor/lib/.git/lfs/objects/ab/cd/abcd': 'large' });
  // Git LFS shares what the checkout has by hard links.
  const store = '.git/modules/vendor/lib/lfs/objects';
  main.write({ [`${store}/old`]: 'old' });
  linkSync(join(main.root, store, 'old'), join(tree.root, 'vendor/lib/.git/lfs/objects/old'));
  tree.git('commit', '-am', 'Take the fix');
  await expect(call('removeWorktree', { id: tree.id })).rejects.toThrow(/vendor\/lib: \w+ Fix the library/);
  await call('mergeWorktree', { id: tree.id });
  await call('removeWorktree', { id: tree.id });
  main.git('-C', 'vendor/lib', 'gc', '--quiet', '--prune=now');
  main.git('submodule', 'update', '--no-fetch');
  expect(main.read('vendor/lib/lib.txt')).toBe('fixed');
  expect(main.read(`${store}/ab/cd/abcd`)).toBe('large');
});

test('bad input gets one line with the cause, and changes nothing', async () => {
  const { world, main, call } = await setUpRepository();
  const [plain, unborn] = ['plain', 'unborn'].map((name) => checkoutAt(join(world.home, name), world));
  for (const folder of [plain, unborn]) folder.write({ 'a.txt': 'a' });
  unborn.git('init', '--template=');
  main.git('branch', 'fix/tax');
  main.git('tag', 'v1');
  main.git('update-ref', 'refs/remotes/origin/fix/cart', 'HEAD');
  const cases: [object, RegExp][] = [
    [{ cwd: plain.root }, /plain is not in a git repository/],
    [{ cwd: unborn.root }, /unborn has no commits yet/],
    [{ cwd: join(world.home, 'gone') }, /gone is not a folder/],
    ...['Add tax', 'a..b', '-f', '@{-1}', 'HEAD', ''].map((branch): [object, RegExp] => [
      { branch },
      /git does not allow/,
    ]),
    [{ branch: 'main' }, /main is already checked out in .*shop/],
    [{ branch: 'fix' }, /git refused: .*fix\/tax/],
    [{ branch: 'Main' }, /confused with main/],
    [{ branch: 'Fix/cart' }, /confused with fix\/tax/],
    [{ branch: 'v1' }, /confused with tags\/v1/],
    ...['origin/fix/cart', 'fix/cart'].map((branch): [object, RegExp] => [
      { branch },
      /confused with remotes\/origin\/fix\/cart/,
    ]),
    [{ agent: 'cursor' }, /Cursor can only be watched/],
    [{ text: '/tree' }, /opens the picker/],
  ];
  for (const [request, cause] of cases) {
    const refusal = await call('createInWorktree', { cwd: main.root, ...request }).catch(
      (error) => error.message,
    );
    expect(refusal).toMatch(cause);
    expect(refusal).not.toContain('\n');
  }
  expect(await world.cli('new', '--cwd', plain.root, '--worktree')).toMatchObject({
    code: 1,
    stderr: `pickle: ${plain.root} is not in a git repository.\n`,
  });
  expect(main.branches()).toEqual(['fix/tax', 'main']);
  expect(main.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect([await call('worktrees', {}), (await call('snapshot', {})).pickles]).toEqual([[], []]);
});

test('its folder has composed letters, as Claude Code will record them', async () => {
  const { world, main } = await repositoryWorld({ project: '가게'.normalize('NFD') });
  const { path } = await planWorktree(
    await originOf(main.root, world.env),
    {},
    { ...world, isTaken: () => false },
  );
  expect(path).toContain('/worktrees/가게-');
});

test('a missing git is named', async () => {
  const { world, main } = await repositoryWorld();
  world.env.PATH = world.home;
  const { call } = await hostIn(world);
  await expect(call('createInWorktree', { cwd: main.root })).rejects.toThrow('git is not installed');
  await expect(call('startWorkers', { cwd: main.root })).rejects.toThrow('git is not installed');
  expect(readdirSync(world.dataFolder)).not.toContain('worktrees');
});

test('a data folder inside the checkout, or with a space, is no place for a worktree', async () => {
  for (const folder of ['shop/.data', 'Application Support/data']) {
    const { world, main } = await repositoryWorld();
    const { call } = await hostIn({ ...world, dataFolder: join(world.home, folder) });
    const { cwd } = await call('createInWorktree', { cwd: main.root, branch: 'tax' });
    expect(cwd.slice(world.home.length)).toMatch(/^\/\.pickle-hud\/worktrees\/shop-\w{8}\/tax$/);
  }
});

test('the saved set-up command runs first, with its output shown; one in the repository never does', async () => {
  const { world, main, model, call, inWorktree } = await setUpRepository();
  main.commit({ '.hooks/post-checkout': `#!/bin/sh\ntouch ${world.home}/hooked\n` });
  chmodSync(join(main.root, '.hooks/post-checkout'), 0o755);
  main.git('commit', '-am', 'Make it run');
  main.git('config', 'core.hooksPath', '.hooks');
  const command = `printf '1%%\\r\\033[32mfrom %s\\033[0m\\n' "$PICKLE_PROJECT"; until [ -e ~/go ]; do sleep 0.05; done; echo ready > .env`;
  await world.json('worktrees', '--set-up', command, '--project', join(main.root, 'app'));

  const tree = await inWorktree({ text: 'Look\nRUN cat .env' });
  await expect
    .poll(async () => (await tree.about()).chore)
    .toMatchObject({ outcome: 'running', output: `from ${main.root}` });
  await call('warm', { id: tree.id });
  expect([await tree.status(), await tree.queued(), model.requests]).toEqual([
    'running',
    ['Look\nRUN cat .env'],
    [],
  ]);
  world.write('go', '');
  expect(await tree.wait()).toMatchObject({ status: 'completed' });
  expect(JSON.stringify(model.requests.at(-1)!.messages.at(-1))).toContain('ready');
  expect(existsSync(join(world.home, 'hooked'))).toBe(false);
});

test('a set-up command that fails, is stopped or is cut short keeps the message until it has run again', async () => {
  const { world, main, model, call, card, banners, restart, inWorktree } = await setUpRepository();
  const save = (command: string) => call('saveSetUpCommand', { cwd: main.root, command });
  await save('echo no such package >&2; exit 3');
  const tree = await inWorktree({ text: 'Begin' });
  const chore = async () => (await tree.about()).chore!;
  expect(await tree.wait()).toMatchObject({ status: 'failed', queued: 1, queuePaused: true });
  expect(await chore()).toMatchObject({ outcome: 'failed', exitCode: 3, output: 'no such package' });
  await expect.poll(() => banners).toMatchObject([{ body: 'The set-up command failed with exit code 3.' }]);

  await save('sleep 100 & echo $!; wait');
  for (const end of [() => call('stop', { id: tree.id }), restart]) {
    await call('repeatChore', { id: tree.id });
    await expect.poll(chore).toMatchObject({ outcome: 'running', output: expect.stringMatching(/^\d+$/) });
    const pid = Number((await chore()).output);
    await end();
    await expect.poll(() => isAlive(pid)).toBe(false);
    await expect.poll(chore).toMatchObject({ outcome: 'interrupted' });
    expect(await tree.wait()).toMatchObject({ queued: 1, queuePaused: true });
  }
  expect(model.requests).toEqual([]);

  await save('sleep 100 & echo $!');
  await call('repeatChore', { id: tree.id });
  expect(await tree.wait()).toMatchObject({ status: 'completed', queued: 0 });
  expect([await tree.texts('user'), card(tree.id).problem]).toEqual([['Begin'], null]);
  const service = Number((await chore()).output);
  await restart();
  expect(isAlive(service)).toBe(true);
  process.kill(service);
  world.env.PICKLE_HUD_PICKLE = tree.id;
  expect((await world.cli('worktrees', '--set-up', 'true', '--project', main.root)).stderr).toContain(
    'Only the person',
  );
});

test('a worktree that was removed by hand is made again from its branch, and the conversation goes on', async () => {
  const { world, main, call, card, inWorktree } = await setUpRepository();
  main.commit({ '.worktreeinclude': '.env' });
  main.write({ '.env': 'A=1' });
  const away = join(world.home, 'own');
  main.git('worktree', 'add', away);
  renameSync(away, `${away}-unplugged`);
  const tree = await inWorktree({ text: 'First' });
  await tree.wait();
  tree.commit({ 'tax.txt': 'ten' });
  await expect(call('remakeWorktree', { id: tree.id })).rejects.toThrow('is still there');

  rmSync(tree.root, { recursive: true });
  expect(await tree.about()).toMatchObject({ state: 'missing', ahead: 1 });
  await call('warm', { id: tree.id });
  await expect(call('removeWorktree', { id: tree.id })).rejects.toThrow('1 unmerged commit');
  expect(await world.json('worktree', tree.id, '--restore')).toMatchObject({ state: 'present' });
  expect([tree.read('tax.txt'), tree.read('.env'), card(tree.id).problem]).toEqual(['ten', 'A=1', null]);
  await tree.say('Second\nWRITE more.txt more');
  expect([tree.read('more.txt'), (await tree.texts('user')).length]).toEqual(['more\n', 2]);
  expect(main.git('worktree', 'list')).toContain(away);
});

test('a new Pickle in a checkout where another works is offered a worktree, and keeps its draft in it', async () => {
  const { world, main, call, newPickle } = await setUpRepository();
  const [first, second] = [await newPickle(), await newPickle(join(main.root, 'app'))];
  expect(await call('checkoutMate', { id: second.id })).toBeNull();
  await first.say('Fix the cart');
  expect(await call('checkoutMate', { id: second.id })).toBe('Fix the cart');
  expect((await world.cli('new', '--cwd', main.root)).stderr).toMatch(
    /“Fix the cart” already works.*--worktree/,
  );
  await expect(call('moveToWorktree', { id: first.id })).rejects.toThrow('has begun its work');

  await call('warm', { id: second.id });
  await call('saveDraft', { id: second.id, text: 'Add tax', images: [], seenInserts: 0 });
  const { cwd } = await call('moveToWorktree', { id: second.id });
  expect(cwd).toMatch(/add-tax\/app$/);
  expect([await call('checkoutMate', { id: second.id }), (await second.show()).draft]).toEqual([
    null,
    'Add tax',
  ]);
  await second.say('Go\nWRITE tax.txt ten');
  expect([existsSync(join(cwd, 'tax.txt')), main.has('app/tax.txt')]).toEqual([true, false]);
});

test('a duplicate of a Pickle in a worktree starts from its commits, and belongs to the same project', async () => {
  const { world, main, model, call, inWorktree } = await setUpRepository();
  const tree = await inWorktree();
  await expect(call('duplicateIntoWorktree', { id: tree.id })).rejects.toThrow('no session file yet');
  await tree.say('Add tax');
  tree.commit({ 'tax.txt': 'ten' });
  const { id, cwd } = await world.json('duplicate', tree.id, '--worktree', 'other-way');
  expect(await call('worktreeOf', { id })).toMatchObject({
    project: main.root,
    branch: 'other-way',
    base: 'main',
    ahead: 1,
  });
  const copy = pickleOn(call, id);
  await copy.say('Try cents\nWRITE tax.txt cents');
  expect([checkoutAt(cwd, world).read('tax.txt'), tree.read('tax.txt')]).toEqual(['cents\n', 'ten']);
  expect(JSON.stringify(model.requests.at(-1))).toContain(`Change nothing in ${tree.root}`);
  await copy.say('Told once');
  expect(model.prompts().at(-1)).toBe('Told once');
  expect([(await copy.texts('user'))[0], await tree.texts('user')]).toEqual(['Add tax', ['Add tax']]);
});

test('a failed set-up command is what the Pickle says of itself, and Retry runs it again before the message', async () => {
  const { world, main, model, call, inWorktree } = await setUpRepository();
  await call('saveSetUpCommand', { cwd: main.root, command: 'echo >> ~/runs; test -e ~/fixed' });
  const tree = await inWorktree({ text: 'Begin' });
  const failed = { status: 'failed', queued: 1, preview: 'The set-up command failed with exit code 1.' };
  expect(await tree.wait()).toMatchObject(failed);
  await call('retry', { id: tree.id });
  expect([await tree.wait(), model.requests]).toMatchObject([failed, []]);
  world.write('fixed', '');
  await call('retry', { id: tree.id });
  expect(await tree.wait()).toMatchObject({ status: 'completed', queued: 0, preview: 'Done: Begin' });
  expect(readFileSync(join(world.home, 'runs'), 'utf8')).toBe('\n\n\n');
});

test('taking a failed set-up command away lets the Pickle go on without it', async () => {
  const { main, call, card, inWorktree } = await setUpRepository();
  await call('saveSetUpCommand', { cwd: main.root, command: 'false' });
  const tree = await inWorktree();
  expect(await tree.wait()).toMatchObject({ status: 'failed' });
  await call('saveSetUpCommand', { cwd: main.root, command: '' });
  await call('repeatChore', { id: tree.id });
  expect([(await tree.wait()).status, card(tree.id).problem, (await tree.about()).chore]).toEqual([
    'idle',
    null,
    null,
  ]);
});

test('nothing is copied through a link, or to where a commit would take it', async () => {
  const { world, main, inWorktree } = await setUpRepository();
  mkdirSync(join(world.home, 'outside'));
  const links = { out: 'outside', gone: 'nowhere' };
  for (const [name, to] of Object.entries(links)) symlinkSync(join(world.home, to), join(main.root, name));
  main.git('add', '.');
  main.git('commit', '-m', 'Link');
  main.git('rm', '--quiet', 'out', 'gone');
  main.write({ '.worktreeinclude': '.env\nkey.pem', '.gitignore': '.env\nkey.pem' });
  main.write({ '.env': 'A=1', 'out/.env': 'B=2', 'gone/.env': 'C=3', 'key.pem': 'secret' });
  const tree = await inWorktree();
  expect(['.env', 'out/.env', 'gone/.env', 'key.pem'].filter(tree.has)).toEqual(['.env']);
});

test('no hook runs when a worktree is made or removed', async () => {
  const { world, main, call, inWorktree } = await setUpRepository();
  for (const name of ['reference-transaction', 'post-index-change'])
    chmodSync(world.write(`shop/.git/hooks/${name}`, '#!/bin/sh\ntouch ~/hooked\n'), 0o755);
  await call('removeWorktree', { id: (await inWorktree()).id });
  expect([existsSync(join(world.home, 'hooked')), main.branches()]).toEqual([false, ['main']]);
});
