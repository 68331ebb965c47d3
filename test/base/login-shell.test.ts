import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { agentHome } from '../support/agent-home.ts';

const SCRIPT = `await (await import(process.argv[1])).adoptLoginEnvironment();
console.log(process.env.MODEL_KEY);`;

test('a profile that asks a question and leaves a job running still gives its environment', () => {
  const profile = 'export MODEL_KEY=key; echo Update?; read answer; (while echo; do sleep 1; done &)';
  const { home } = agentHome({ '.bash_profile': profile, '.zprofile': profile, '.profile': profile });
  const args = ['--input-type=module', '-e', SCRIPT, appFile('native', 'os', 'login-environment.ts')];
  const env = { HOME: home, PATH: '/usr/bin:/bin' };
  expect(execFileSync(process.execPath, args, { env, encoding: 'utf8', timeout: 8000 })).toBe('key\n');
});
