import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { agentHome } from '../support/agent-home.ts';

function setUp() {
  const { home } = agentHome();
  const data = join(home, 'data');
  const env = { HOME: home, PICKLE_HOME: data };
  const help = () => execFileSync(process.execPath, [appFile('dist', 'pickle.cjs'), 'list', '-h'], { env });
  return { home, data, env, help: () => help().toString() };
}

test('keeping compiled code does not create the data folder', () => {
  const { data, help } = setUp();
  expect(help()).toContain('--archived');
  expect(existsSync(data)).toBe(false);
});

test('compiled code is kept where NODE_COMPILE_CACHE says', () => {
  const { home, data, env, help } = setUp();
  mkdirSync(data);
  Object.assign(env, { NODE_COMPILE_CACHE: join(home, 'compiled') });
  help();
  expect(readdirSync(join(home, 'compiled'))).toContainEqual(expect.stringMatching(/^list-/));
  expect(readdirSync(data)).toEqual([]);
});

test('compiled code is kept, and replaced when it is cut short or of another build', () => {
  const { data, help } = setUp();
  mkdirSync(data);
  const expected = help();
  help();
  const folder = join(data, 'compile-cache');
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('list-'))!,
  );
  const sound = readFileSync(file);
  expect(sound.length).toBeGreaterThan(10_000);
  for (const spoiled of [sound.subarray(0, 5_000), Buffer.from(sound).fill('x', 0, 5)]) {
    writeFileSync(file, spoiled);
    expect(help()).toBe(expected);
    expect(readFileSync(file).length).toBeLessThan(1_000);
  }
});
