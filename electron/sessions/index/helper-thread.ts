// Reads sources on another core while a history is indexed. `Helper` starts it.
import { parentPort, workerData } from 'node:worker_threads';
import type { Places } from '../../agents/agent.ts';
import { forIndexOnly } from '../../agents/kit/rows.ts';
import { agentById } from '../../agents/registry.ts';
import { SerialQueue } from '../../base/timing.ts';
import { encoded } from '../blocks/blocks.ts';
import type { HelperAnswer, HelperRequest } from './helper.ts';
import { readingOf } from './reading.ts';

const places = workerData as Places;
const queue = new SerialQueue();

async function read({ source, before }: HelperRequest): Promise<HelperAnswer['reading']> {
  const reader = agentById(source.agent)?.open(source, places);
  if (!reader) return null;
  const { session, blocks } = readingOf(source, await forIndexOnly(() => reader.read()), before);
  return { session, blocks: encoded(blocks) };
}

parentPort?.on('message', (request: HelperRequest | 'exit') => {
  if (request === 'exit') process.exit();
  void queue.run(async () => {
    const reading = await read(request).catch(() => null);
    const bytes = reading?.blocks[0]?.text.buffer as ArrayBuffer | undefined;
    parentPort?.postMessage({ id: request.id, reading } satisfies HelperAnswer, bytes ? [bytes] : []);
  });
});
parentPort?.postMessage('ready');
