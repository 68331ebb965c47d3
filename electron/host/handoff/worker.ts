// Builds briefs off the host's main thread: reading a large session and loading the tokenizer both take a while.
import { parentPort, workerData } from 'node:worker_threads';
import { connectThread } from '../../../native/workers/calls.ts';
import type { BriefRequest } from '../../api/methods/handoff.ts';
import { briefOf, findState, type Sources, withSources } from './source.ts';

const { dataFolder, places } = workerData as Pick<Sources, 'dataFolder' | 'places'>;

const methods = {
  build: ({ id, onlyMissed, ...options }: BriefRequest & { onlyMissed?: boolean }) =>
    withSources(dataFolder, places, async (sources) =>
      briefOf(sources, await findState(sources, id, onlyMissed), options),
    ),
};
export type HandoffMethods = typeof methods;

connectThread(parentPort, methods);
