import { expect, it } from 'vitest';
import type { Library } from '../../electron/host/library.ts';
import { taskHandlers } from '../../electron/host/handlers/tasks.ts';
import { begins, hookWorld } from './hook-support.ts';
import { storeIn, toolsOf } from './tasks/project.ts';

const interrupted = [{ command: 'npm test', status: 'interrupted' }];

async function afterAKill() {
  const world = await hookWorld();
  await world.fire('claude-code', begins('npm test'));
  expect(world.open()).toEqual(['running: npm test']);
  return world;
}

it("the Hub shows a killed agent's command as interrupted", async () => {
  const { dataFolder, places, project } = await afterAKill();
  const { openWork } = taskHandlers({ store: storeIn(dataFolder), places } as Library);
  expect(await openWork({ workspace: project }, null)).toMatchObject({ openCommands: interrupted });
});

it.each(['resume_delta', 'work_receipt'])(
  "%s reports a killed agent's command as interrupted",
  async (tool) => {
    const { db, env, project } = await afterAKill();
    const use = toolsOf(db, { cwd: project, env, agent: 'pi', nativeId: 'two' });
    expect(await use(tool)).toMatchObject({ commands: interrupted });
  },
);

it.each(['resume_delta', 'work_receipt'])('%s says where and when a command ran', async (tool) => {
  const { db, env, project } = await afterAKill();
  db.prepare('UPDATE commands SET cwd = ?, startedAt = ?').run(`${project}/web`, Date.UTC(2026, 2, 1));
  const use = toolsOf(db, { cwd: project, env, agent: 'pi', nativeId: 'two' });
  expect(await use(tool)).toMatchObject({ commands: [{ folder: 'web', date: '2026-03-01' }] });
});
