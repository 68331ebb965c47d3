import { expect, test } from 'vitest';
import { AgentProcess } from '../../electron/agents/kit/run/agent-process.ts';

test.each([
  ['exit 3', 'Pi stopped unexpectedly (exit code 3: Error: no such method).'],
  ['kill -9 $$', 'Pi stopped unexpectedly (SIGKILL).'],
])('what an agent printed is a cause only if it could choose its end: %s', async (end, message) => {
  const args = ['-c', `echo 'Error: no such method' >&2; echo {}; read _; ${end}`];
  const launch = { name: 'Pi', program: '/bin/sh', args, cwd: '/', env: {}, graceMs: 1000 };
  const agent: AgentProcess = new AgentProcess(launch, () => agent.write({}));
  expect((await agent.exited).message).toBe(message);
});
