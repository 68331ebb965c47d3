import { Worker } from 'node:worker_threads';
import type { Places, SessionSource } from '../../agents/agent.ts';
import type { EncodedBlock } from '../blocks/blocks.ts';
import type { SessionFacts } from './entry.ts';
import type { Reading } from './reading.ts';

/** V8 collects sooner in a heap with a limit. A source that needs more is read by the indexer. */
const HEAP = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 256 };

export interface HelperRequest {
  id: number;
  source: SessionSource;
  before: SessionFacts | null | undefined;
}

export interface HelperAnswer {
  id: number;
  reading: Reading<EncodedBlock> | null;
}

/** A thread that reads sources for the indexer. Whatever it fails at, the indexer does itself. */
export class Helper {
  /** False if it could not start. */
  readonly ready: Promise<boolean>;

  private readonly worker: Worker;
  private readonly waiting = new Map<number, (reading: Reading<EncodedBlock> | null) => void>();
  private lastId = 0;
  private ended = false;

  constructor(file: string, places: Places) {
    this.worker = new Worker(file, {
      workerData: { ...places, env: { ...places.env } },
      resourceLimits: HEAP,
    });
    this.ready = new Promise((resolve) => {
      this.worker
        .on('message', (message: HelperAnswer | 'ready') => {
          if (message === 'ready') resolve(true);
          else this.waiting.get(message.id)?.(message.reading);
        })
        .on('error', () => undefined)
        .on('exit', () => {
          this.ended = true;
          resolve(false);
          for (const answer of this.waiting.values()) answer(null);
        });
    });
  }

  /** Null when it could not. */
  async read(source: SessionSource, before: HelperRequest['before']): Promise<Reading<EncodedBlock> | null> {
    if (this.ended) return null;
    const id = ++this.lastId;
    this.worker.postMessage({ id, source, before } satisfies HelperRequest);
    const reading = await new Promise<Reading<EncodedBlock> | null>((resolve) =>
      this.waiting.set(id, resolve),
    );
    this.waiting.delete(id);
    return reading;
  }

  /** It is asked to end, as terminating a thread that is inside SQLite aborts the whole process. */
  close(): void {
    this.worker.postMessage('exit');
  }
}
