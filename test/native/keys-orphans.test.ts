import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';

const FIRST_X_PORT = 6000;

test.runIf(process.platform === 'linux')('a trial start that hangs ends when the app is killed', async () => {
  const world = await createWorld();
  // A display that never answers.
  const display = createServer().listen(0, '127.0.0.1');
  await once(display, 'listening');
  world.onCleanup(() => display.close());
  const DISPLAY = `127.0.0.1:${display.address().port - FIRST_X_PORT}`;
  const env = { ...world.env, DISPLAY, NODE_COMPILE_CACHE: join(world.home, 'cold') };
  const app = world.own(spawn(process.execPath, [join(import.meta.dirname, 'keys-host.ts')], { env }));
  const [trial] = await once(display, 'connection');
  world.onCleanup(() => trial.destroy());
  trial.resume();
  app.kill('SIGKILL');
  await expect.poll(() => trial.closed).toBe(true);
});
