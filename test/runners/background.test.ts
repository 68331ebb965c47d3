import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { commandGroupsSince } from '../../electron/agents/kit/run/left-commands.ts';
import { PICKLE_VARIABLE } from '../../electron/agents/runner.ts';
import { findMarked, isAlive } from '../../native/os/processes.ts';
import { setUp } from '../support/host.ts';
import { setUpAsking } from './acp-shared.ts';

// It ends with its folder too, should a test fail first.
const command = 'until [ -e stop ] || [ ! -d "$PWD" ]; do sleep 0.05; done; touch done';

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

test('a turn of Copilot’s ends though its command goes on, and the command’s end begins another', async () => {
  const { pickle, world, model, id, answer, banners } = await setUpAsking('copilot', { idleMs: 20 });
  await pickle.send(`Serve\nTOOL bash ${JSON.stringify({ command, mode: 'async' })}`);
  await pickle.send('Next', 'followUp');
  await answer({ value: true });
  await expect.poll(() => pickle.texts('assistant')).toEqual(['Done: Serve', 'Done: Next']);
  await expect.poll(pickle.status).toBe('completed');

  await pickle.send('Tidy\nRUN rm -r src');
  await answer({ value: false, reason: 'Keep that' });
  await expect.poll(() => pickle.texts('user')).toContain('Keep that');
  await expect.poll(pickle.status).toBe('completed');

  const alerts = banners.length;
  const woken = Promise.withResolvers<void>();
  model.beforeAnswer = () => woken.promise;
  writeFileSync(`${world.project}/stop`, '');
  await expect.poll(pickle.status).toBe('running');
  woken.resolve();
  await expect.poll(() => findMarked(`${PICKLE_VARIABLE}=${id}`)).toEqual([]);
  expect([await pickle.status(), banners.length]).toEqual(['completed', alerts + 1]);
  expect(existsSync(`${world.project}/done`)).toBe(true);
});

test('Copilot’s command is not forgotten over a slash command or a subagent, and ends with the agent', async () => {
  const { pickle, world, id, call, banners } = await setUp({ agent: 'copilot', idleMs: 20 });
  const background = (line: string) => `TOOL bash ${JSON.stringify({ command: line, mode: 'async' })}`;
  const task = {
    agent_type: 'explore',
    name: 'look',
    description: 'Look',
    prompt: 'Look',
    mode: 'background',
  };
  await pickle.send(['Serve', background(command), `TOOL task ${JSON.stringify(task)}`].join('\n'));
  await expect.poll(() => banners).not.toEqual([]);
  await pickle.say('/usage');
  const alerts = banners.length;
  writeFileSync(`${world.project}/stop`, '');
  await expect.poll(() => banners.length).toBeGreaterThan(alerts);
  await expect.poll(pickle.status).toBe('completed');
  await expect.poll(() => findMarked(`${PICKLE_VARIABLE}=${id}`)).toEqual([]);

  // The second has no variable to be known by, like a server that sets its title.
  const pidFile = `${world.project}/pid`;
  const unmarked = 'echo $$ > new; mv new pid; exec env -i sleep 60';
  await pickle.say(['Watch', background('sleep 60'), background(unmarked)].join('\n'));
  await expect.poll(() => existsSync(pidFile)).toBe(true);
  await call('archive', { id });
  await expect.poll(() => findMarked(`${PICKLE_VARIABLE}=${id}`)).toEqual([]);
  await expect.poll(() => isAlive(Number(readFileSync(pidFile, 'utf8')))).toBe(false);
});

test('a command counts as running though it has dropped its environment, as a server that sets its title does', async () => {
  const start = `require('child_process').spawn('/bin/cat', { env: {}, detached: true, stdio: 'inherit' });
    setInterval(() => {}, 1000);`;
  const begunAt = Date.now();
  const agent = spawn(process.execPath, ['-e', start], { detached: true, env: {} });
  onTestFinished(() => void agent.kill());
  agent.stdin.write('ready\n');
  await once(agent.stdout, 'data');
  expect(await commandGroupsSince(begunAt, agent.pid!)).toHaveLength(1);
  agent.stdin.end();
  await expect.poll(() => commandGroupsSince(begunAt, agent.pid!)).toEqual([]);
});
