import { Worker } from 'node:worker_threads';
import { appFile } from '../../../native/app-files.ts';
import { OnDemandWorker } from '../../../native/workers/on-demand.ts';
import type { SessionBrief } from '../../api/model/handoff.ts';
import { SerialQueue } from '../../base/timing.ts';
import type { Library } from '../library.ts';
import type { HandoffMethods } from './worker.ts';

const IDLE_MS = 60_000;

/** One brief at a time, from a worker that stays while a preview is being adjusted. */
export class BriefBuilder {
  private readonly requests = new SerialQueue();
  private readonly thread = new OnDemandWorker<HandoffMethods>(() => {
    const { dataFolder, places } = this.library;
    const workerData = { dataFolder, places: { ...places, env: { ...places.env } } };
    return new Worker(appFile('dist', 'thread.cjs'), { argv: ['handoff-worker'], workerData });
  }, IDLE_MS);

  constructor(private readonly library: Pick<Library, 'dataFolder' | 'places'>) {}

  build(request: Parameters<HandoffMethods['build']>[0]): Promise<SessionBrief> {
    return this.requests.run(() => this.thread.use((calls) => calls.build(request)));
  }
}
