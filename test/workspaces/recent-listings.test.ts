import * as fs from 'node:fs';
import { expect, it } from 'vitest';
import { listWorkTree } from '../../electron/workspaces/snapshots/scan/listing.ts';
import { currentListing } from '../../electron/workspaces/snapshots/scan/recent-listings.ts';
import { workTree } from './work-tree.ts';

type Tree = ReturnType<typeof workTree>;

const CHANGES: Record<string, (tree: Tree) => unknown> = {
  'a file at the top': ({ write }) => write({ new: '' }),
  'a file beside others': ({ write }) => write({ 'src/deep/new': '' }),
  'a file in an empty folder': ({ write }) => write({ 'empty/inner/new': '' }),
  'a file among ignored ones': ({ write }) => write({ 'logs/old/new': '' }),
  'a file in a folder whose name is not UTF-8': ({ root }) =>
    fs.writeFileSync(Buffer.from(`${root}/\xff/new`, 'latin1'), ''),
  'a removed file': ({ remove }) => remove('src/untracked'),
  'an ignore rule edited in place': ({ at }) => fs.appendFileSync(at('.gitignore'), 'untracked\n'),
  'a private ignore rule': ({ at }) => fs.appendFileSync(at('.git/info/exclude'), 'untracked\n'),
  'an ignored file that is added': ({ git }) => git('add', '-f', 'logs/old/a.log'),
};

it.for(Object.keys(CHANGES))('asks git again only after a change: %s', async (name) => {
  const tree = workTree({ '.gitignore': '*.log\n', 'src/deep/a': '', 'logs/old/a.log': '' });
  const { root, env } = tree;
  tree.commit();
  tree.write({ 'src/untracked': '', '.git/info/exclude': '' });
  fs.mkdirSync(tree.at('empty/inner'), { recursive: true });
  fs.mkdirSync(Buffer.from(`${root}/\xff`, 'latin1'));
  const isReused = async () => (await currentListing(root, env)) === (await currentListing(root, env));
  await expect.poll(isReused).toBe(true);
  const before = await currentListing(root, env);

  CHANGES[name](tree);
  const after = await currentListing(root, env);
  expect(after).not.toEqual(before);
  expect(after).toEqual(await listWorkTree(root, env));
});
