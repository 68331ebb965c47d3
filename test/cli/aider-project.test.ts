import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { startCli } from '../explore/fixtures.ts';
import { hostIn } from '../support/host.ts';
import { createWorld } from '../support/world.ts';

const HISTORY = '\n# aider chat started at 2026-03-01 10:00:00\n\n#### Salt the cucumbers  \n\nSalted.\n';

test('a project used only with Aider is found from inside it and from --project', async () => {
  const world = await createWorld();
  world.write('shop/.aider.chat.history.md', HISTORY);
  world.write('shop/src/brine.txt', '');
  execFileSync('git', ['init', '-q'], { cwd: world.project, env: world.env });
  let runs = 0;
  // A new data folder each time, since the index remembers the project.
  const first = (folder: string, ...args: string[]) =>
    JSON.parse(
      execFileSync(process.execPath, [appFile('dist', 'pickle.cjs'), ...args, '--json'], {
        cwd: `${world.home}/${folder}`,
        env: { ...world.env, PICKLE_HOME: `${world.dataFolder}${runs++}` },
        encoding: 'utf8',
      }),
    );
  const listed = first('shop', 'list');
  expect(listed).toMatchObject([{ agent: 'aider', cwd: world.project }]);
  const [{ id }] = listed;
  expect(first('', 'list', '--project', 'shop/src')).toMatchObject([{ id }]);
  expect(first('', 'search', 'cucumbers', '--project', 'shop')).toMatchObject([{ id }]);
  expect(first('shop/src', 'show', id)).toMatchObject({ id });
  expect(first('shop/src', 'status')).toMatchObject({ session: { id } });
  expect(first('shop/src', 'handoff', '--stdout')).toMatchObject({ session: { id } });
  expect(first('shop', 'handoff', id, '--stdout')).toMatchObject({ session: { id } });
});

test('watch follows such a project, and a running host then knows it too', async () => {
  const world = await createWorld();
  const file = world.write('shop/.aider.chat.history.md', HISTORY);
  const { call } = await hostIn(world);
  const { seen } = startCli(world, 'watch', '--project', 'shop', '--json');
  await expect.poll(() => seen.stderr).toContain('Watching');
  appendFileSync(file, '\n#### Seal it  \n\nSealed.\n');
  await expect.poll(() => seen.stdout).toMatch(/"agent":"aider".*\n/);
  const { id } = JSON.parse(seen.stdout.split('\n')[0]!);
  await call('open', { id });
  expect(await call('summary', { id })).toMatchObject({ agent: 'aider', cwd: world.project });

  await call('configure', { id, title: 'Jars' });
  appendFileSync(file, '\n#### Label it  \n\nLabelled.\n');
  await expect.poll(() => seen.stdout).toContain('"title":"Jars"');
});
