import { once } from 'node:events';
import { test } from 'vitest';
import type { AgentId } from '../../electron/api/model/agents.ts';
import { connectToHost } from '../../electron/host/transport/socket-client.ts';
import { IS_SOAK, sequences, survive } from './random-operations.ts';
import { createWorld } from './world.ts';

/** Random sequences against `pickle serve`: that many in `npm test`, and in the soak. */
export async function playSequences(agent: AgentId, runs: { usual: number; soak: number }) {
  const count = IS_SOAK ? runs.soak : runs.usual;
  if (count === 0) return;
  test.for(await sequences(count))(
    `${agent} loses, doubles and reorders no message (seed $seed, run $run)`,
    { timeout: 400_000 },
    async ({ steps }, { annotate }) => {
      const world = await createWorld({ agent });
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
}
