// Codex lets one process open a session, and its background commands end with that process.
import { existsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PICKLE_VARIABLE } from '../../electron/agents/runner.ts';
import { findMarked } from '../../native/os/processes.ts';
import { setUp } from '../support/host.ts';
import { tmuxIn } from '../support/tmux.ts';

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
