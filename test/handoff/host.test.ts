import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { jsonl } from '../support/agent-home.ts';
import { hostIn, setUp } from '../support/host.ts';
import { createWorld } from '../support/world.ts';
import { GOAL, worldWithSession } from './project.ts';

it.runIf(process.platform === 'linux')(
  'says which targets are installed, and starts one in a new terminal',
  async () => {
    const world = await worldWithSession();
    world.standIn('codex');
    world.install('xdg-terminal-exec', 'SHELL=true exec "$@"');
    const { call } = await hostIn(world);
    const installed = (await call('handoffTargets', {})).filter((target) => target.installed);
    expect(installed.map(({ id }) => id)).toEqual(['pi', 'codex']);

    const { file } = await call('launchHandoff', { id: world.id, target: 'codex', mode: 'wait' });
    const text = readFileSync(file, 'utf8');
    expect(text).toContain(GOAL);
    await expect.poll(world.started).toEqual({ program: 'codex', cwd: world.project, args: [text] });
    expect(world.gitStatus()).toBe('');
  },
);

it('answers requests that overlap each with its own brief, after a refusal too', async () => {
  const world = await worldWithSession();
  const { call } = await hostIn(world);
  const answers = await Promise.allSettled([
    call('handoffBrief', { id: world.id, tokens: 600 }),
    call('handoffBrief', { id: 'nothing' }),
    call('handoffBrief', { id: world.id, target: 'gemini' }),
  ]);
  expect(answers).toMatchObject([
    { value: { budget: 600 } },
    { reason: { message: 'No session has the id nothing.' } },
    { value: { budget: 40_000 } },
  ]);
});

it('hands off a driven Pickle, with patterns that the CLI gave the running host', async () => {
  const { call, pickle, id, world, core } = await setUp();
  await expect(call('handoffBrief', { id })).rejects.toThrow('no conversation to hand off yet');
  await pickle.say('Bill the customer acme-77');
  await world.json('redact', '--add', 'acme-\\d+');
  expect(core().settings.redactPatterns).toEqual(['acme-\\d+']);
  const { text, session } = await call('handoffBrief', { id, target: 'pi' });
  expect(text).toContain('> Bill the customer [redacted]');
  expect(session).toMatchObject({ agent: 'pi', cwd: world.project });
});

it('lists the messages that wait in a Pickle’s queue, but no private command', async () => {
  const { call, pickle, id, world, holdTurn } = await setUp();
  await holdTurn();
  for (const text of ['Then add a coupon field', '!!echo ultramarine', 'Use DB_PASSWORD=swordfish'])
    await pickle.send(text, 'followUp');
  await call('archive', { id });
  const { text } = await call('handoffBrief', { id });
  expect(text).toMatch(
    /Waiting message 1 of 2.*\n> Then add a coupon field[^]*2 of 2.*\n> Use DB_PASSWORD=\[redacted\]/,
  );
  expect(text).not.toContain('ultramarine');
  expect((await world.cli('handoff', id, '--stdout')).stdout).toBe(text);
});

it('lists what a spawned subagent changed, before anything is indexed', async () => {
  const world = await createWorld();
  const rollout = (id: string, source: unknown, payloads: object[]) =>
    world.write(
      `.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${id}.jsonl`,
      jsonl(
        [
          { type: 'session_meta', payload: { id, cwd: world.project, source } },
          { type: 'event_msg', payload: { type: 'user_message', message: 'Rename the buyer' } },
          ...payloads.map((payload) => ({ type: 'response_item', payload: { call_id: 'a', ...payload } })),
        ].map((record) => ({ timestamp: '2026-01-01T00:00:00Z', ...record })),
      ),
    );
  const parent = randomUUID();
  rollout(parent, 'cli', [{ type: 'function_call', name: 'spawn_agent', arguments: '{}' }]);
  rollout(randomUUID(), { subagent: { thread_spawn: { parent_thread_id: parent } } }, [
    {
      type: 'custom_tool_call',
      name: 'apply_patch',
      input: '*** Begin Patch\n*** Add File: buyer.ts\n+a\n*** End Patch',
    },
    { type: 'custom_tool_call_output', output: 'Success. Updated the following files:\nA buyer.ts' },
  ]);
  expect((await world.json('handoff', parent, '--stdout')).text).toContain('`buyer.ts` (by a subagent)');
});
