import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { createWorld } from '../support/world.ts';

const SCRIPT = `await (await import(process.argv[1])).adoptLoginEnvironment();
console.log(JSON.stringify(process.env));`;

test("a launch from the desktop takes the profile's SSH agent, and nothing of the probe's", async () => {
  const { home, dataFolder, write } = await createWorld();
  const profile = 'export SSH_AUTH_SOCK="$HOME/chosen.sock" MODEL_KEY=key PICKLE_HOME="$HOME/other"; cd /';
  for (const file of ['.bash_profile', '.zprofile', '.profile']) write(file, profile);
  const launcher = {
    HOME: home,
    TMPDIR: home,
    PWD: home,
    PATH: '/usr/bin:/bin',
    PICKLE_HOME: dataFolder,
    SSH_AUTH_SOCK: `${home}/system.sock`,
    TWO_LINES: 'one\ntwo',
  };
  const adopted = (env: Record<string, string>) =>
    JSON.parse(
      execFileSync(
        process.execPath,
        ['--input-type=module', '-e', SCRIPT, appFile('native', 'os', 'login-environment.ts')],
        { env, cwd: home, encoding: 'utf8' },
      ),
    );

  const env = adopted(launcher);
  expect(env).toMatchObject({
    SSH_AUTH_SOCK: `${home}/chosen.sock`,
    MODEL_KEY: 'key',
    PICKLE_HOME: dataFolder,
    PWD: home,
    TWO_LINES: 'one\ntwo',
  });
  expect(Object.keys(env).filter((name) => /^(ZSH_TMUX|DISABLE_AUTO|SHLVL|OLDPWD|_$)/.test(name))).toEqual(
    [],
  );
  expect(adopted({ ...launcher, TERM: 'xterm' })).toMatchObject(launcher);
});
