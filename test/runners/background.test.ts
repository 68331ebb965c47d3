import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { PICKLE_VARIABLE } from '../../electron/agents/runner.ts';
import { findMarked } from '../../native/os/processes.ts';
import { setUp } from '../support/host.ts';

const command = 'until [ -e stop ]; do sleep 0.05; done; touch done';

test.for([
  ['codex', 'exec_command', { cmd: command, yield_time_ms: 250 }],
  ['gemini', 'run_shell_command', { command, is_background: true }],
] as const)(
  'an idle run of %s is kept while a command goes on in the background',
  async ([agent, tool, input]) => {
    const idleMs = 20;
    const { pickle, world, id } = await setUp({ agent, idleMs });
    const processes = () => findMarked(`${PICKLE_VARIABLE}=${id}`);
    await pickle.say(`Serve\nTOOL ${tool} ${JSON.stringify(input)}`);
    expect(await pickle.status()).toBe('completed');
    await delay(idleMs * 40);
    expect(await processes()).not.toEqual([]);
    writeFileSync(`${world.project}/stop`, '');
    await expect.poll(processes).toEqual([]);
    expect(existsSync(`${world.project}/done`)).toBe(true);
  },
);
