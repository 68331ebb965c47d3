// Our installed hooks, inside the real agents.
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { agentLinks } from '../../electron/checkpoints/install/inspect.ts';
import { listHooks, trustHooks } from '../support/agents/codex-hooks.ts';
import { installedAgent, type RealAgent } from '../support/agents/install.ts';
import { realAgent } from '../support/agents/real-agent.ts';
import { textOf } from '../support/model.ts';
import { fails, hookWorld } from './hook-support.ts';

const INSTALL_MS = 15 * 60_000;

beforeAll(() => Promise.all((['claude-code', 'codex', 'gemini'] as const).map(installedAgent)), INSTALL_MS);

/** Linked, in a workspace where another session left a failure. */
async function linked(name: RealAgent) {
  const world = await hookWorld();
  const agent = await realAgent(world, name);
  if (name === 'claude-code') world.write('.claude/settings.json', '{}');
  world.link(name, { mode: 'all' });
  await world.fire('claude-code', fails('make earlier'));
  const notes = () =>
    world.model.requests.at(-1)!.messages.flatMap((one) => textOf(one).match(/Pickle HUD: work/g) ?? [])
      .length;
  return { ...world, agent, notes };
}

it('Gemini gets the note once, and keeps the prompt that it came with', async () => {
  const { agent, model, notes, open } = await linked('gemini');
  const id = randomUUID();
  const first = 'first\nRUN ls missing';
  await agent.run('--yolo', '--session-id', id, '-p', first);
  await agent.run('--resume', id, '-p', 'second');
  expect([model.prompts(), notes()]).toEqual([[first, 'second'], 1]);
  expect(open()).toEqual(['failed: ls missing', 'failed: make earlier']);
});

it('Claude Code leaves no record of a refused command, and hears only news on a resume', async () => {
  const { agent, notes, open, fire } = await linked('claude-code');
  const id = randomUUID();
  const prompt = 'first\nRUN make denied\nRUN touch unanswered\nRUN sh -c "exit 3"';
  await agent.run(
    '-p',
    prompt,
    '--session-id',
    id,
    '--disallowedTools',
    'Bash(make denied)',
    '--allowedTools',
    'Bash(sh *)',
  );
  expect(open()).toEqual(['failed: sh -c "exit 3"', 'failed: make earlier']);
  await agent.run('-p', 'second', '--resume', id);
  expect(notes()).toBe(1);
  await fire('claude-code', fails('make later'));
  await agent.run('-p', 'third', '--resume', id);
  expect(notes()).toBe(2);
});

it('Codex is linked once it trusts the hooks, which give exit codes and one note, and end its warning', async () => {
  const world = await linked('codex');
  const { agent, notes, all, cli, home } = world;
  const state = () => agentLinks(world).find((link) => link.agent === 'codex')!.state;
  expect((await listHooks(agent)).warnings).toEqual([]);
  expect(await cli('doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Codex, every project: not trusted'),
  });

  // As an earlier release wrote it, with a hook of the person's after ours.
  const file = join(home, '.codex/hooks.json');
  const { hooks } = JSON.parse(readFileSync(file, 'utf8'));
  hooks.Interrupt[0].hooks[0].timeout = 30;
  hooks.Interrupt.push({ hooks: [{ type: 'command', command: 'true', timeout: 1 }] });
  writeFileSync(file, JSON.stringify({ hooks }));
  await trustHooks(agent);
  expect(state()).toBe('linked');

  const exec = ['exec', '--skip-git-repo-check', '--sandbox', 'danger-full-access'];
  await agent.run(...exec, 'first\nRUN sh -c "exit 3"\nRUN echo fine');
  expect(all().slice(1)).toMatchObject([
    { status: 'failed', exitCode: 3 },
    { status: 'succeeded', exitCode: 0 },
  ]);
  await agent.run(...exec, 'resume', '--last', 'second');
  expect([world.model.prompts().length, notes()]).toEqual([2, 1]);

  const after = await listHooks(agent);
  expect([after.warnings, new Set(after.hooks.map(({ trustStatus }) => trustStatus))]).toEqual([
    [],
    new Set(['trusted']),
  ]);
  expect(state()).toBe('linked');
});
