import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { requireElectron } from '../../native/electron-runtime.ts';
import { createWorld } from '../support/world.ts';

test('on Electron, an extension that starts process.execPath gets Node, as Pi’s subagents need', async () => {
  const world = await createWorld();
  const answer = `${world.home}/answer`;
  world.write(
    '.pi/agent/extensions/starter.js',
    `import { spawnSync } from 'node:child_process';
    import { writeFileSync } from 'node:fs';
    export default () => {
      const { stdout } = spawnSync(process.execPath, ['-p', '6 * 7'], { env: { HOME: process.env.HOME }, timeout: 20_000 });
      writeFileSync(${JSON.stringify(answer)}, stdout + process.env.ELECTRON_RUN_AS_NODE);
    };`,
  );
  const pi = spawn(requireElectron(), [appFile('dist', 'pi-entry.js'), '-p', 'hello'], {
    env: { ...world.env, ELECTRON_RUN_AS_NODE: '1' },
    cwd: world.project,
    stdio: 'ignore',
  });
  expect(await once(world.own(pi), 'exit')).toEqual([0, null]);
  expect(readFileSync(answer, 'utf8')).toBe('42\nundefined');
});
