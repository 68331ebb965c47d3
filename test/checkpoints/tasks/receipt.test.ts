import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { receiptOf } from '../../../electron/checkpoints/tasks/receipt.ts';
import { project } from './project.ts';

async function verdicts(
  { db, root, env, use }: ReturnType<typeof project>,
  files: string[],
  work: () => void,
) {
  const { ids } = await use('enqueue_batch', {
    workflow: 'tax',
    tasks: files.map((file) => ({ title: file, files: [file] })),
  });
  work();
  await use('complete_batch', { tasks: ids.map((id) => ({ id, evidence: 'Done' })) });
  const receipt = await receiptOf(db, { workspace: root }, env);
  return {
    receipt,
    byPath: Object.fromEntries(
      receipt.done.flatMap((task) => task.files.map(({ path, verdict }) => [path, verdict])),
    ),
  };
}

test('each claimed file is set against what git sees', async () => {
  const names = ['edited', 'deleted', 'committed', 'untouched', 'src/a', 'other'];
  const shop = project({ ...Object.fromEntries(names.map((name) => [name, name])), '.gitignore': 'dist/' });
  shop.commit();
  symlinkSync(shop.root, join(shop.home, 'link'));
  const claimed = [
    join(shop.home, 'link/edited'),
    './deleted',
    'committed',
    'untouched',
    'src/',
    'new/한 "글"',
    'invented',
    'dist/app.js',
    '../outside',
  ];
  const { receipt, byPath } = await verdicts(shop, claimed, () => {
    shop.write({ committed: 'new' });
    shop.commit();
    shop.write({ edited: 'new', 'src/a': 'new', 'new/한 "글"': 'new', 'dist/app.js': 'new', other: 'new' });
    shop.remove('deleted');
  });
  expect(byPath).toEqual({
    edited: 'changed',
    deleted: 'changed',
    src: 'changed',
    'new/한 "글"': 'changed',
    committed: 'committed',
    untouched: 'unchanged',
    invented: 'missing',
    'dist/app.js': 'unchecked',
    '../outside': 'unchecked',
  });
  expect(receipt.done.slice(0, 2)).toMatchObject(Array(2).fill({ verdict: 'unconfirmed' }));
  expect(receipt.git).toMatchObject({ changedFiles: 5, unclaimedFiles: ['other'] });
});

test('work that became a repository’s first commit is confirmed', async () => {
  const shop = project({ a: 'new' });
  expect((await verdicts(shop, ['a'], shop.commit)).byPath).toEqual({ a: 'committed' });
});

test('outside git nothing is confirmed or doubted', async () => {
  const shop = project({ a: 'new' });
  const { receipt } = await verdicts(shop, ['a'], () => shop.remove('.git'));
  expect(receipt).toMatchObject({ git: null, done: [{ verdict: 'unchecked' }] });
});
