import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { permissionQuestion } from '../../electron/agents/acp/permission.ts';
import { inquiryOf } from '../../electron/agents/claude-code/questions.ts';
import { killCommandsSince } from '../../electron/agents/kit/run/left-commands.ts';
import { secretVariables } from '../../electron/agents/opencode/run/secret-variables.ts';
import { PICKLE_VARIABLE } from '../../electron/agents/runner.ts';
import { findMarked, isAlive } from '../../native/os/processes.ts';
import { createWorld } from '../support/world.ts';

test('a request shows every argument, also of a tool that has one called command', () => {
  const rawInput = { host: 'prod', command: 'rm -rf cache' };
  const remote = permissionQuestion({ toolCallId: '1', kind: 'other', title: 'remote_run', rawInput }, []);
  expect([remote.title, JSON.parse(remote.message!)]).toEqual(['Allow “remote_run”?', rawInput]);
  const elsewhere = { command: 'ls', workdir: '/etc' };
  expect(permissionQuestion({ toolCallId: '2', kind: 'execute', rawInput: elsewhere }, [])).toMatchObject({
    command: 'ls',
    message: expect.stringContaining('/etc'),
  });
});

test('a request leaves nothing out of a long change, or of a notebook’s', () => {
  const text = ['a'.repeat(50_000), 'the middle', 'b'.repeat(50_000)].join('\n');
  const content = [{ type: 'diff', path: '/nowhere/a', newText: text }] as const;
  expect(permissionQuestion({ toolCallId: '1', content: [...content] }, []).diff).toContain('the middle');
  const asked = (tool_name: string, input: object) =>
    inquiryOf({ tool_name, input }, '/nowhere').questions[0];
  expect(asked('Write', { file_path: '/nowhere/a', content: text }).diff).toContain('the middle');
  const cell = { notebook_path: '/nowhere/a.ipynb', cell_id: 'c7', new_source: 'x', edit_mode: 'replace' };
  expect(asked('NotebookEdit', cell).command).toContain('c7');
});

test('what the person runs in a server that an earlier turn started is not killed with the agent', async () => {
  const id = randomUUID();
  const env = { PATH: '/usr/bin:/bin', [PICKLE_VARIABLE]: id };
  const ours = () => findMarked(`${PICKLE_VARIABLE}=${id}`);
  // It must be older than the slack of a start time.
  const server = spawn('sh', ['-c', 'sleep 2; sleep 600 & echo $!; wait'], { env, detached: true });
  onTestFinished(() => void process.kill(-server.pid!, 'SIGKILL'));
  const pane = Number(await once(server.stdout, 'data'));
  const command = spawn('sleep', ['600'], { env });
  await expect.poll(ours).toHaveLength(3);
  await Promise.all([killCommandsSince(Date.now(), id), once(command, 'exit')]);
  expect(isAlive(pane)).toBe(true);
});

test('an agent that hangs does not outlive its host', async () => {
  const world = await createWorld({ agent: 'copilot' });
  const host = await world.serve();
  const { id } = await world.json('new', 'go\nHOLD', '--agent', 'copilot', '--cwd', world.project);
  await expect.poll(world.model.held, { timeout: 90_000 }).toBe(1);
  const ours = () => findMarked(`${PICKLE_VARIABLE}=${id}`);
  const hung = await ours();
  function signalAll(signal: NodeJS.Signals) {
    for (const { pid } of hung) {
      try {
        process.kill(pid, signal);
      } catch (error) {
        // The agent's short-lived helpers carry the mark too.
        if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
      }
    }
  }
  world.onCleanup(() => signalAll('SIGKILL'));
  signalAll('SIGSTOP');
  host.kill('SIGKILL');
  await expect.poll(ours, { timeout: 15_000 }).toEqual([]);
});

test.each(['{"plugin": "mine"}', '{"plugin": null}', '[]'])(
  'settings of %s are refused by name',
  async (own) => {
    const { env, project } = await createWorld();
    expect(() => secretVariables('KILO', {}, project, { env: { ...env, KILO_CONFIG_CONTENT: own } })).toThrow(
      'KILO_CONFIG_CONTENT must be a JSON object in which “plugin” is a list.',
    );
  },
);
