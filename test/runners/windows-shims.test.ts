// On Windows npm installs an agent as a batch file, which Node refuses to spawn. Linux cannot run one either.
import { chmodSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { AgentProcess } from '../../electron/agents/kit/run/agent-process.ts';
import { createWorld } from '../support/world.ts';

test.for([
  ['a script', String.raw`endLocal & title %COMSPEC% & "%_prog%"  "%dp0%\node_modules\agent\main" %*`],
  ['a program', String.raw`"%dp0%\node_modules\agent\main"   %*`],
])('an agent behind npm’s batch file for %s gets its arguments as they are', async ([, lastLine]) => {
  const world = await createWorld();
  const code = `#!${process.execPath}\nconsole.log(JSON.stringify({ args: process.argv.slice(2) }))`;
  chmodSync(world.write('npm/node_modules/agent/main', code), 0o755);
  const program = world.write('npm/agent.CMD', `@ECHO off\r\nCALL :find_dp0\r\n${lastLine}\r\n`);
  const args = ['--settings', '{"deny":["a & b %PATH%"]}'];
  const env = { PATH: dirname(process.execPath) };
  const said = new Promise((resolve, reject) => {
    const launch = { name: 'Agent', program, args, cwd: world.home, env, graceMs: 1000 };
    const { exited } = new AgentProcess(launch, resolve);
    void exited.then(({ message }) => message.includes('exit code 0') || reject(new Error(message)));
  });
  expect(await said).toEqual({ args });
});
