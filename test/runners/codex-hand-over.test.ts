// Codex lets one process open a session, and its background commands end with that process.
import { existsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PICKLE_VARIABLE } from '../../electron/agents/runner.ts';
import { findMarked } from '../../native/os/processes.ts';
import { realAgent } from '../support/agents/real-agent.ts';
import { pickleOn, setUp } from '../support/host.ts';
import { tmuxIn } from '../support/tmux.ts';
import type { World } from '../support/world.ts';

test('the resume command opens a session that we drove, even after its card has had the focus again', async () => {
  const { pickle, call, id, world, model, holdTurn } = await setUp({ agent: 'codex' });
  await holdTurn();
  await expect(call('resumeCommand', { id })).rejects.toThrow('Wait for this turn');
  model.release();
  await pickle.wait();

  const line = await call('resumeCommand', { id });
  await call('warm', { id });
  const pane = tmuxIn(world).open('bash', '-c', `${line} --no-daemon -m scripted 'from the terminal'`);
  await pane.shows('Done: from the terminal');
  await expect.poll(() => pickle.texts('assistant')).toContain('Done: from the terminal');
  await expect.poll(() => existsSync(`${world.home}/.codex/session_index.jsonl`)).toBe(true);
  await call('sync', { id });
  expect((await pickle.show()).title).toBe('Long job');
});

test('neither a login to Pi nor the resume command ends a background command', async () => {
  const { pickle, call, id, world } = await setUp({ agent: 'codex' });
  const cmd = 'until [ -e stop ]; do sleep 0.05; done';
  await pickle.say(`Serve\nTOOL exec_command ${JSON.stringify({ cmd, yield_time_ms: 250 })}`);
  const processes = () => findMarked(`${PICKLE_VARIABLE}=${id}`);
  expect(await call('checkLogin', {})).toBe('ready');
  await pickle.show();
  expect(await processes()).not.toEqual([]);
  await expect(call('resumeCommand', { id })).rejects.toThrow('in the background');

  writeFileSync(`${world.project}/stop`, '');
  await expect.poll(() => call('resumeCommand', { id })).toContain('codex resume');
  await expect.poll(processes).toEqual([]);
});

/** Writes a session of one unfinished turn, in the old events. Returns its id. */
function oldSession(world: World, more: object = {}) {
  const [id, timestamp] = ['019d7e3a-8c28-7662-aaba-a2d9ed140081', '2026-04-11T20:27:39.000Z'];
  const meta = { id, timestamp, cwd: world.project, originator: 'codex-tui', cli_version: '0.120.0' };
  const records = [
    ['session_meta', { ...meta, source: 'cli', model_provider: 'scripted', ...more }],
    ['response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'old' }] }],
    ['event_msg', { type: 'user_message', message: 'old' }],
    ['event_msg', { type: 'agent_message', message: 'On it', phase: 'commentary' }],
  ].map(([type, payload]) => `${JSON.stringify({ timestamp, type, payload })}\n`);
  world.write(`.codex/sessions/2026/04/11/rollout-2026-04-11T20-27-39-${id}.jsonl`, records.join(''));
  return id;
}

test('a session that an older Codex left in the middle of a turn goes on in the card, which finds its messages and replies', async () => {
  const { call, world, model } = await setUp({ agent: 'codex' });
  const id = oldSession(world);
  const pickle = pickleOn(call, (await call('send', { id, text: 'new\nTHINK\nRUN true' })).id);
  expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
  expect(await pickle.texts('assistant')).toEqual(['On it', 'Done: new']);
  expect(model.prompts()).toEqual(['old', 'new\nTHINK\nRUN true']);
});

test('a subagent that only its parent can address says so, and goes on in a duplicate', async () => {
  const { call, world, model, card } = await setUp({ agent: 'codex' });
  const thread_spawn = {
    parent_thread_id: '019d7e3a-0000-7662-aaba-a2d9ed140081',
    depth: 1,
    agent_path: '/root/audit',
  };
  const session = oldSession(world, { source: { subagent: { thread_spawn } }, multi_agent_version: 'v2' });
  const { id } = await call('send', { id: session, text: 'new' });
  expect(await call('wait', { id })).toMatchObject({ status: 'failed', queued: 1 });
  expect(card(id).problem?.phrase.text).toContain('Duplicate');
  const copy = pickleOn(call, (await call('duplicate', { id })).id);
  await copy.say('new');
  expect(model.prompts()).toEqual(['old', 'new']);
  expect(await copy.texts('user')).toEqual(['new']);

  // In a copy of the copy too, only the subagent's own task is not the person's.
  await call('resumeCommand', { id: copy.id });
  const { nativeId } = await copy.show();
  await (await realAgent(world, 'codex')).run('exec', '--skip-git-repo-check', 'resume', nativeId, 'typed');
  const second = pickleOn(call, (await call('duplicate', { id: copy.id })).id);
  await expect.poll(() => second.texts('user')).toEqual(['new', 'typed']);
});

test('a session whose provider is gone moves to the default one', async () => {
  const { call, world, model } = await setUp({ agent: 'codex' });
  const id = oldSession(world, { model_provider: 'gone' });
  await pickleOn(call, (await call('relocate', { id, cwd: world.home })).id).say('new');
  expect(model.prompts()[0]).toBe('old');
});
