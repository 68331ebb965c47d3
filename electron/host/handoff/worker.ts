// Builds briefs off the host's main thread: reading a large session and loading the tokenizer both take a while.
import { parentPort, workerData } from 'node:worker_threads';
import type { BriefRequest } from '../../api/methods/handoff.ts';
import { phraseOf } from '../../api/language.ts';
import type { Reply } from '../../api/methods/table.ts';
import { briefOf, findState, type Sources, withSources } from './source.ts';

const { dataFolder, places } = workerData as Pick<Sources, 'dataFolder' | 'places'>;

async function answer({ id, ...options }: BriefRequest): Promise<Reply> {
  try {
    return {
      result: await withSources(dataFolder, places, async (sources) =>
        briefOf(sources, await findState(sources, id), options),
      ),
    };
  } catch (error) {
    return { refused: phraseOf(error) };
  }
}

parentPort?.on('message', (request: BriefRequest) => {
  void answer(request).then((reply) => parentPort?.postMessage(reply));
});
