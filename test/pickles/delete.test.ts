import { existsSync, globSync, readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gitIn } from '../workspaces/work-tree.ts';
import { createWorld } from '../support/world.ts';

test('deleting a Pickle removes every copy that we made of it, and no other’s', async () => {
  const world = await createWorld();
  const { json, cli, dataFolder, project } = world;
  gitIn(project, world.home)('init', '-q');
  await world.serve();
  const start = async (text: string) => json('wait', (await json('new', text, '--cwd', project)).id);
  const { id, file } = await start(
    'marmalade\nRUN sh -c "echo marmalade; exit 1" && npm test\nWRITE jar marmalade',
  );
  await json('goal', id, 'Make marmalade');
  await json('handoff', id, '--no-clipboard');
  const other = await start('porridge\nWRITE bowl porridge');
  const holders = (word: string) =>
    globSync(`${dataFolder}/**`).filter(
      (path) => statSync(path).isFile() && readFileSync(path).includes(word),
    );
  expect(holders('marmalade')).toContain(`${dataFolder}/handoffs/${id}/brief.md`);

  expect(await cli('delete', id)).toMatchObject({ code: 1, stderr: expect.stringContaining('not archived') });
  await json('archive', id);
  await json('delete', id);
  expect(existsSync(file)).toBe(false);
  expect(globSync(`${world.home}/{.local/share/Trash/files,.Trash}/*`)).toHaveLength(1);
  expect((await cli('handoff', id, '--stdout')).code).toBe(1);
  await expect.poll(() => holders('marmalade')).toEqual([]);

  const [first] = await json('rewind', other.id);
  expect((await json('rewind', other.id, first.id, '--files')).files.changes).toEqual([
    { path: 'bowl', kind: 'removed' },
  ]);
  await json('archive', other.id);
  await json('delete', other.id);
  expect(globSync(`${dataFolder}/file-snapshots/*`)).toEqual([]);
});
