// On a Mac's disk, button.ts is still found after it has become Button.ts.
import { chmodSync, renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { canHaveMacDisk, useMacDisk } from '../support/mac-disk.ts';
import { pictureOf } from '../workspaces/work-tree.ts';
import { setUpRepository } from '../worktrees/support.ts';
import { inRepository, TEN_LINES } from './repository.ts';

/** In two steps, because Linux skips a rename between two names of one file. */
const respell = (move: string, from: string, to: string) => `RUN ${move} ${from} t && ${move} t ${to}`;

async function shop(files: Record<string, string>) {
  const context = await inRepository(files);
  const { world, id, call, git } = context;
  return {
    ...context,
    picture: () => pictureOf(world.project),
    committed: () => git('ls-tree', '-rz', '--name-only', 'HEAD').split('\0').slice(0, -1),
    async rewind() {
      const { points } = await call('history', { id });
      return (await world.json('rewind', id, points[0]!.id, '--files')).files;
    },
  };
}

describe.runIf(canHaveMacDisk)('on a disk that ignores case', () => {
  useMacDisk();

  test('a change of case is a rename, which a rewind and its undo take there and back', async () => {
    const { pickle, id, world, write, listed, picture, rewind, committed, call } = await shop({
      'button.ts': TEN_LINES,
      'old.md': 'old\n',
      'ui/list/row.ts': 'row\n',
    });
    write('notes.md', 'mine\n');
    const past = picture();
    const steps = [
      ...[
        respell('git mv', 'button.ts', 'Button.ts'),
        'EDIT Button.ts ten 10',
        respell('git mv', 'ui', 'UI'),
      ],
      ...['RUN rm old.md', 'WRITE Old.md new', respell('mv', 'notes.md', 'Notes.md')],
    ];
    await pickle.say(['go', ...steps].join('\n'));
    const present = picture();
    expect(await listed()).toEqual([
      'renamed Button.ts -ten +10',
      'renamed Notes.md shared mixed',
      'added Old.md +new',
      'renamed UI/list/row.ts',
      'deleted old.md -old',
    ]);

    await call('revertFile', { id, scope: 'all', path: 'Button.ts' });
    expect(picture()['button.ts']).toBe(past['button.ts']);
    await call('undoRevert', { id });
    expect(picture()).toEqual(present);

    await expect(call('commit', { id, message: 'Half', paths: ['Old.md'] })).rejects.toThrow(
      'both Old.md and old.md',
    );
    await world.json('commit', id, '-m', 'Rename', 'Button.ts', 'Old.md', 'old.md', 'UI');
    expect(committed()).toEqual(['Button.ts', 'Old.md', 'UI/list/row.ts']);

    expect((await rewind()).kept).toEqual([]);
    expect(picture()).toEqual(past);
    await world.json('rewind', id, '--undo-files');
    expect(picture()).toEqual(present);
  });

  test('what the person wrote under the new name is not replaced by the file of the old one', async () => {
    const { pickle, write, picture, rewind } = await shop({ 'button.ts': TEN_LINES });
    await pickle.say(`go\n${respell('git mv', 'button.ts', 'Button.ts')}`);
    write('Button.ts', 'mine\n');
    const present = picture();
    expect(await rewind()).toEqual({
      changes: [],
      kept: [
        { path: 'Button.ts', why: 'shared' },
        { path: 'button.ts', why: 'blocked' },
      ],
    });
    expect(picture()).toEqual(present);
  });

  test('files keep git’s spelling where the disk has another, as Finder gives Korean names', async () => {
    const { pickle, id, world, at, write, listed, committed } = await shop({
      '가격.md': TEN_LINES,
      'ui/row.ts': '',
      '.gitignore': '비밀/\n',
    });
    write('비밀/key', 'old\n');
    const decomposed = '가격.md'.normalize('NFD');
    for (const [from, to] of [
      ['가격.md', decomposed],
      ['ui', 'UI'],
    ] as const) {
      renameSync(at(from), at('t'));
      renameSync(at('t'), at(to));
    }
    await pickle.say(
      `go\nEDIT ${decomposed} ten 10\nWRITE UI/a.ts a\nRUN echo b > UI/b.ts\nEDIT ${'비밀/key'.normalize('NFD')} old new`,
    );
    expect(await listed()).toEqual([
      'added ui/a.ts +a',
      'added ui/b.ts +b',
      'modified 가격.md -ten +10',
      'modified 비밀/key -old +new ignored',
    ]);
    await world.json('commit', id, '-m', 'Prices', decomposed, 'ui');
    expect(committed()).toEqual(['.gitignore', 'ui/a.ts', 'ui/b.ts', 'ui/row.ts', '가격.md']);
  });

  test('a merge brings a change of case, and overwrites no ignored file of another spelling', async () => {
    const { main, call, inWorktree } = await setUpRepository();
    const tree = await inWorktree();
    const moves = [respell('git mv', 'cart.txt', 'Cart.txt'), respell('mv', 'app', 'App')];
    await tree.say(['go', ...moves, 'WRITE App/new.txt new'].join('\n'));
    await call('commit', { id: tree.id, message: 'Rename' });
    tree.commit({ '.env.Local': 'theirs' });
    main.commit({ 'ship.txt': 'free' });
    main.write({ '.env.local': 'mine', '.git/hooks/commit-msg': '#!/bin/sh\n' });
    chmodSync(`${main.root}/.git/hooks/commit-msg`, 0o755);
    await expect(call('mergeWorktree', { id: tree.id })).rejects.toThrow('changes to .env.local.');

    main.git('clean', '-fX');
    await call('mergeWorktree', { id: tree.id });
    expect(main.git('ls-files', '*.txt')).toBe('Cart.txt\napp/new.txt\napp/page.txt\nship.txt');
  });

  test('edits before a change of case, and after its rewind, are listed once under the name of their time', async () => {
    const { pickle, listed, rewind } = await shop({ 'button.ts': TEN_LINES });
    await pickle.say('go\nEDIT button.ts ten 10');
    await pickle.say(`go\n${respell('git mv', 'button.ts', 'Button.ts')}`);
    expect(await listed()).toEqual(['renamed Button.ts -ten +10']);
    await rewind();
    await pickle.say('go\nEDIT button.ts two 2');
    expect(await listed()).toEqual(['modified button.ts -two +2']);
  });

  test('where git tracks both spellings, only the one on the disk has changed', async () => {
    const { pickle, world, git, listed } = await shop({ 'readme.md': 'lower\n' });
    const blob = git('hash-object', '-w', world.write('upper', 'upper\n')).trim();
    git('update-index', '--add', '--cacheinfo', `100644,${blob},README.md`);
    git('commit', '-m', 'From Linux');
    await pickle.say('go\nRUN echo more >> readme.md');
    expect(await listed()).toEqual(['modified readme.md +more']);
  });
});
