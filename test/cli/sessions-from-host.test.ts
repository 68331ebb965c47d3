import { expect, test } from 'vitest';
import { writeHistory } from '../explore/fixtures.ts';
import { createWorld } from '../support/world.ts';

const SPY = `process.on('exit', () => Object.keys(require.cache).some((file) => file.endsWith('.node')) && console.error('own index'));`;

test('a running host gives what a command would find itself, unless that looks in other places', async () => {
  const world = await createWorld();
  writeHistory(world);
  const ask = async () => [await world.cli('list', '--json'), await world.cli('search', 'post', '--json')];
  const alone = await ask();
  expect(alone.map(({ stdout }) => JSON.parse(stdout).length)).toEqual([3, 1]);
  await world.serve();
  world.env.NODE_OPTIONS = `--require ${world.write('spy.cjs', SPY)}`;
  await expect.poll(ask).toEqual(alone.map((answer) => ({ ...answer, stderr: '' })));

  world.env.CLAUDE_CONFIG_DIR = world.project;
  const { stdout, stderr } = await world.cli('list', '--source', 'claude-code');
  expect([stdout, stderr]).toEqual(['No sessions.\n', 'own index\n']);
});
