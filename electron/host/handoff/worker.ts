// Builds briefs off the host's main thread: reading a large session and loading the tokenizer both take a while.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { connectThread } from '../../../native/workers/calls.ts';
import type { BriefRequest } from '../../api/methods/handoff.ts';
import { briefOf, findState, type Sources, withSources } from './source.ts';

const { dataFolder, places } = workerData as Pick<Sources, 'dataFolder' | 'places'>;

const firstBrief = Promise.withResolvers<undefined>();
/** After the answer has been sent. */
export const warmedUp: Promise<unknown> = firstBrief.promise.then(() => nextTurn());

const methods = {
  build: ({ id, onlyMissed, ...options }: BriefRequest & { onlyMissed?: boolean }) =>
    withSources(dataFolder, places, async (sources) =>
      briefOf(sources, await findState(sources, id, { onlyMissed }), options),
    ).finally(() => firstBrief.resolve(undefined)),
};
export type HandoffMethods = typeof methods;

connectThread(parentPort, methods);
