import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { appFile } from '../../../native/app-files.ts';
import type { BriefRequest } from '../../api/methods/handoff.ts';
import type { SessionBrief } from '../../api/model/handoff.ts';
import { type Reply, unwrap } from '../../api/methods/table.ts';
import type { Library } from '../library.ts';

const IDLE_MS = 60_000;

/** One brief at a time, from a worker that stays while a preview is being adjusted. */
export class BriefBuilder {
  private worker: Worker | undefined;
  private idle: NodeJS.Timeout | undefined;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly library: Pick<Library, 'dataFolder' | 'places'>) {}

  build(request: BriefRequest): Promise<SessionBrief> {
    const brief = this.last.then(() => this.ask(request));
    this.last = brief.catch(() => undefined);
    return brief;
  }

  private async ask(request: BriefRequest): Promise<SessionBrief> {
    clearTimeout(this.idle);
    const worker = (this.worker ??= this.start());
    worker.postMessage(request);
    const [reply] = (await once(worker, 'message')) as [Reply];
    worker.unref();
    this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
    return unwrap(reply) as SessionBrief;
  }

  private start(): Worker {
    const { dataFolder, places } = this.library;
    const workerData = { dataFolder, places: { ...places, env: { ...places.env } } };
    return new Worker(appFile('dist', 'handoff-worker.js'), { workerData }).on('error', () => this.stop());
  }

  private stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
