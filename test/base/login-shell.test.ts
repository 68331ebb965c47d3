import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { agentHome } from '../support/agent-home.ts';

/** The account's shell is the second argument. Without one, the system has no entry for the account. */
const SCRIPT = `const shell = process.argv[2];
(await import('node:os')).default.userInfo = () => (shell ? { shell } : assert.fail());
(await import('node:module')).syncBuiltinESMExports();
await (await import(process.argv[1])).adoptLoginEnvironment();
console.log(process.env.MODEL_KEY);`;

function keyWith(profile: string, shell: string, more: NodeJS.ProcessEnv = {}) {
  const { home } = agentHome({ '.bash_profile': profile, '.profile': profile, '.login': profile });
  const args = ['--input-type=module', '-e', SCRIPT, appFile('native', 'os', 'login-environment.ts'), shell];
  const env = { HOME: home, PATH: '/usr/bin:/bin', ...more };
  return execFileSync(process.execPath, args, { env, encoding: 'utf8', timeout: 8000 }).trim();
}

test.for([
  ['asks a question and leaves a job running', 'echo Update?; read answer; (while echo; do sleep 1; done &)'],
  ['puts each command in the title', `trap 'printf "\\033]0;%s\\007" "$BASH_COMMAND"' DEBUG`],
])('a profile that %s still gives its environment', ([, lines]) => {
  expect(keyWith(`export MODEL_KEY=key; ${lines}`, '/bin/bash')).toBe('key');
});

test('a value of several lines arrives whole, and none of its lines becomes a variable', () => {
  const key = 'BEGIN\nMODEL_KEY=\n\nEND';
  expect(keyWith(`export MODEL_KEY='${key}'`, '/bin/bash')).toBe(key);
});

test('a C shell, which refuses the usual flags, reads its own profile', () => {
  expect(keyWith('setenv MODEL_KEY key', '/bin/tcsh')).toBe('key');
});

test('an account that the system does not list has the shell in SHELL', () => {
  expect(keyWith('export MODEL_KEY=$0', '', { SHELL: '/bin/sh' })).toBe('/bin/sh');
});
