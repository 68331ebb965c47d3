import { once } from 'node:events';
import { test } from 'vitest';
import { connectToHost } from '../../electron/host/transport/socket-client.ts';
import { sequences, survive } from '../support/random-operations.ts';
import { createWorld } from '../support/world.ts';

test.for(await sequences(4))(
  'no message is lost, doubled or reordered (seed $seed, run $run)',
  { timeout: 300_000 },
  async ({ steps }, { annotate }) => {
    const world = await createWorld();
    const serve = async () => {
      const serving = await world.serve();
      const host = (await connectToHost(world.dataFolder))!;
      world.onCleanup(() => host.close());
      return {
        call: host.call,
        pid: serving.pid!,
        kill: () => (serving.kill('SIGKILL'), once(serving, 'exit')),
      };
    };
    await annotate(await survive(world, steps, serve));
  },
);
