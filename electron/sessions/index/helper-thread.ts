// Reads sources on another core while a history is indexed. `Helper` starts it.
import { parentPort, workerData } from 'node:worker_threads';
import type { Places } from '../../agents/agent.ts';
import { agentById } from '../../agents/registry.ts';
import { SerialQueue } from '../../base/timing.ts';
import type { HelperAnswer, HelperRequest } from './helper.ts';
import { type Reading, readingOf } from './reading.ts';

const places = workerData as Places;
/** One source is parsed while the other's bytes arrive. */
const queues = [new SerialQueue(), new SerialQueue()];

async function read({ source, before }: HelperRequest): Promise<Reading | null> {
  const reader = agentById(source.agent)?.open(source, places);
  return reader ? readingOf(source, await reader.read(), before) : null;
}

parentPort?.on('message', (request: HelperRequest | 'exit') => {
  if (request === 'exit') process.exit();
  void queues.reverse()[0]?.run(async () => {
    const reading = await read(request).catch(() => null);
    parentPort?.postMessage({ id: request.id, reading } satisfies HelperAnswer);
  });
});
parentPort?.postMessage('ready');
