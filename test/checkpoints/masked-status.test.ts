import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { claude, fails, hookWorld, passes, PICKLE } from './hook-support.ts';

const prints = (command: string, stdout: string) => ({
  ...passes(command, command + stdout),
  tool_response: { stdout },
});

it('tells the next session of a failure that a pipe hid, until a run passes', async () => {
  const { fire, open } = await hookWorld();
  await fire('claude-code', prints('npm test 2>&1 | tail -20', '1 failed'));
  expect(await fire('codex', claude('SessionStart'))).toContain('- failed: "npm test 2>&1 | tail -20"');
  await fire('claude-code', prints('npm test 2>&1 | tail -20', 'at cart.js:3'));
  expect(open()).toHaveLength(1);
  await fire('claude-code', prints('npm test | tail -3', '2 passed'));
  expect(open()).toEqual([]);
});

it('lists a run with no verdict as unknown, and lets its silence replace only the same line', async () => {
  const { fire, open, json, project } = await hookWorld();
  await fire('claude-code', fails('npm test'));
  await fire('claude-code', prints('npm test | grep FAIL', 'FAIL cart.test.js'));
  await fire('claude-code', fails('npm test | grep FAIL', 'again', ''));
  expect(open()).toEqual(['failed: npm test']);
  expect((await json('receipt', '--project', project)).commands).toMatchObject([
    { command: 'npm test | grep FAIL', status: 'unknown', exitCode: null },
  ]);
});

it('pickle run records what the output says, and exits as the line did', async () => {
  const { start, open, write } = await hookWorld();
  write('shop/test.sh', 'echo 1 failed; exit 1');
  const { code, stdout } = await start(
    [...PICKLE, 'run', '--json', '--', 'sh', '-c', 'sh test.sh | tail'],
    '',
  ).done;
  expect([code, JSON.parse(stdout).status]).toEqual([0, 'failed']);
  expect(open()).toEqual(["failed: sh -c 'sh test.sh | tail'"]);
});

it.each([
  ['npm test', 'cd web && npm test'],
  ['npm test', 'pushd web && npm test'],
  ['cd web && npm test', '(cd web && make) && npm test'],
])('a failure of %j outlasts a pass of %j', async (failing, passing) => {
  const { fire, open, project } = await hookWorld();
  mkdirSync(join(project, 'web'));
  await fire('claude-code', fails(failing));
  await fire('claude-code', passes(passing));
  expect(open()).toEqual([`failed: ${failing}`]);
});
