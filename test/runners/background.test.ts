import { writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { PICKLE_VARIABLE } from '../../electron/agents/runner.ts';
import { findMarked } from '../../native/os/processes.ts';
import { setUp } from '../support/host.ts';

test('an idle run is kept for as long as a command of its goes on in the background', async () => {
  const idleMs = 20;
  const { pickle, world, id } = await setUp({ agent: 'codex', idleMs });
  const cmd = 'until [ -e stop ]; do sleep 0.05; done';
  const processes = () => findMarked(`${PICKLE_VARIABLE}=${id}`);
  await pickle.say(`Serve\nTOOL exec_command ${JSON.stringify({ cmd, yield_time_ms: 250 })}`);
  expect(await pickle.status()).toBe('completed');
  await delay(idleMs * 40);
  expect(await processes()).not.toEqual([]);
  writeFileSync(`${world.project}/stop`, '');
  await expect.poll(processes).toEqual([]);
});
