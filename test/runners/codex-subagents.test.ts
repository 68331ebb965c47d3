// A subagent is a thread of its own, and can outlast the turn that spawned it.
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { PICKLE_VARIABLE } from '../../electron/agents/runner.ts';
import { findMarked, findProcesses } from '../../native/os/processes.ts';
import { setUp } from '../support/host.ts';

const WAITS = 'TOOL exec_command {"cmd":"tail -f /dev/null","yield_time_ms":30000}';
const spawn = (message: string) => `TOOL multi_agent_v1.spawn_agent ${JSON.stringify({ message })}`;

test('Stop ends the subagents and their commands, and the next turn can spawn more', async () => {
  const { pickle, model, call, id } = await setUp({ agent: 'codex' });
  async function commands() {
    const ours = await findMarked(`${PICKLE_VARIABLE}=${id}`);
    return (await findProcesses(['tail'])).filter(({ pid }) => ours.some((one) => one.pid === pid)).length;
  }
  await pickle.send(`one\n${spawn('Audit\nHOLD')}\n${spawn(`Watch\n${WAITS}`)}\nHOLD`);
  await expect.poll(async () => [model.held(), await commands()]).toEqual([2, 1]);
  expect(await call('stop', { id })).toMatchObject({ status: 'stopped' });
  await expect.poll(async () => [model.held(), await commands()]).toEqual([0, 0]);

  await pickle.say(`two\n${spawn('Again\nHOLD')}`);
  await expect.poll(model.held).toBe(1);
});

test('a run is not let go for being idle while a subagent works', async () => {
  const idleMs = 20;
  const { pickle, model, id } = await setUp({ agent: 'codex', idleMs });
  await pickle.say(`one\n${spawn('Audit\nHOLD')}`);
  await expect.poll(model.held).toBe(1);
  await delay(idleMs * 25);
  expect(model.held()).toBe(1);
  model.release();
  await expect.poll(() => findMarked(`${PICKLE_VARIABLE}=${id}`)).toEqual([]);
});
