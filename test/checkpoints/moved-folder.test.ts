import { cpSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { say } from '../../electron/api/language.ts';
import { agentLinks } from '../../electron/checkpoints/install/inspect.ts';
import { claim } from '../../electron/checkpoints/tasks/changes.ts';
import { receiptOf } from '../../electron/checkpoints/tasks/receipt.ts';
import { claude, fails, hookWorld, passes } from './hook-support.ts';
import { toolsOf } from './tasks/project.ts';

/** With a task that no hook has seen. */
async function withTask() {
  const world = await hookWorld();
  const { db, env, project, home, fire } = world;
  const toolsIn = (cwd: string) => toolsOf(db, { cwd, env, agent: 'pi', nativeId: 'one' });
  await toolsIn(project)('enqueue_batch', { workflow: 'tax', tasks: [{ title: 'Round the totals' }] });
  const noteIn = (cwd: string) => fire('codex', claude('SessionStart', { cwd }));
  return { ...world, toolsIn, noteIn, moved: join(home, 'store') };
}

it('a moved folder keeps its failures, which a success there clears', async () => {
  const { fire, open, project, home } = await hookWorld();
  const moved = join(home, 'store');
  mkdirSync(join(project, 'web'));
  await fire('claude-code', { ...fails('npm test'), cwd: join(project, 'web') });
  await fire('claude-code', fails(`cd ${project} && make`));
  renameSync(project, moved);
  expect(await fire('codex', claude('SessionStart', { cwd: moved }))).toContain('"npm test" in "web"');
  await fire('claude-code', { ...passes('make && cd web && npm test'), cwd: moved });
  expect(open()).toEqual([]);
});

it('its tasks follow it for a note, a tool, a receipt and a worker, also past a link that was left', async () => {
  const { db, env, project, home, toolsIn, noteIn } = await withTask();
  let at = project;
  for (const [name, read] of Object.entries({
    note: noteIn,
    tool: (cwd: string) => toolsIn(cwd)('resume_delta'),
    receipt: (workspace: string) => receiptOf(db, { workspace }, env),
    worker: (workspace: string) => claim(db, { workspace, agent: null, session: null }, {}, 1000),
  })) {
    const moved = join(home, name);
    renameSync(at, moved);
    if (name === 'tool') symlinkSync(moved, at);
    at = moved;
    expect(JSON.stringify(await read(at)), name).toContain('Round the totals');
  }
});

it('a copy is another project, even once its source is gone', async () => {
  const { project, moved, noteIn } = await withTask();
  cpSync(project, moved, { recursive: true });
  rmSync(project, { recursive: true });
  expect(await noteIn(moved)).toBeNull();
});

it('a new checkout in the place of one that was set aside keeps its tasks', async () => {
  const { project, moved, noteIn } = await withTask();
  renameSync(project, moved);
  cpSync(moved, project, { recursive: true });
  expect([await noteIn(moved), await noteIn(project)]).toEqual([null, expect.stringContaining('Round')]);
});

it('its links keep their mode, and can be taken out without a trace', async () => {
  const world = await hookWorld();
  const { link, fire, open, project, home } = world;
  const moved = join(home, 'store');
  link('claude-code', { project, mode: 'off' });
  link('aider', { project });
  renameSync(project, moved);
  expect(agentLinks(world).flatMap(({ problems }) => problems.map((one) => say(one)))).toEqual(
    Array(2).fill(expect.stringContaining(`${project} does not exist`)),
  );
  await fire('claude-code', { ...fails('npm test'), cwd: moved });
  expect(open()).toEqual([]);
  link('aider', { project: moved });
  expect(agentLinks(world).filter(({ state }) => state !== 'absent')).toMatchObject([
    { project: moved, state: 'linked' },
    { project: moved, state: 'linked' },
  ]);
  for (const agent of ['claude-code', 'aider'] as const) link(agent, { project: moved, remove: true });
  expect(readdirSync(moved)).toEqual(['.git']);
});
