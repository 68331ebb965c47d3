// The catalog for the host: the same answers from a worker thread, and events as sessions change.
import { EventEmitter } from 'node:events';
import { Worker } from 'node:worker_threads';
import { appFile } from '../../../native/app-files.ts';
import { type Calls, connectThread } from '../../../native/workers/calls.ts';
import '../../base/sqlite-uris.ts';
import type { Places } from '../../agents/agent.ts';
import { causeOf, Refusal } from '../../api/language.ts';
import type { IndexProgress, SessionEvent } from '../../api/model/catalog.ts';
import type { WorkerEvents, WorkerMethods, WorkerStart } from './index-worker.ts';

/** Left alone, the space for new objects grows to tens of megabytes and stays so while the app is idle. */
const HEAP = { maxYoungGenerationSizeMb: 12 };
/** A call that outlives this many workers may be what kills them. */
const MAX_ATTEMPTS = 3;
const EXIT_DEADLINE_MS = 15_000;
const FIRST_RESTART_MS = 50;
const MAX_RESTART_MS = 30_000;
/** A worker that lasted this long was sound, so its successor starts without delay. */
const SOUND_LIFE_MS = 10_000;

export interface LiveCatalogOptions {
  dataFolder: string;
  places: Places;
  workerFile?: string;
  /** Calls made before this settles wait for the worker. */
  startAfter?: Promise<unknown>;
}

export interface LiveCatalogEvents {
  session: [SessionEvent];
  progress: [IndexProgress];
  /** Every session that was already there has been announced. Comes again after a restart. */
  ready: [];
  /** The worker died and will be started again. Changes made meanwhile are announced then. */
  restart: [cause: string];
}

export class LiveCatalog extends EventEmitter<LiveCatalogEvents> {
  // Any method of `Catalog` or `Followers` can be listed here, provided that asking twice is harmless.
  readonly list = this.inWorker('list');
  readonly listIndexed = this.inWorker('listIndexed');
  readonly search = this.inWorker('search');
  readonly searchIndexed = this.inWorker('searchIndexed');
  readonly answer = this.inWorker('answer');
  readonly find = this.inWorker('find');
  readonly read = this.inWorker('read');
  readonly view = this.inWorker('view');
  readonly subagentsOf = this.inWorker('subagentsOf');
  readonly marks = this.inWorker('marks');
  readonly usage = this.inWorker('usage');
  readonly takeQuotaWarnings = this.inWorker('takeQuotaWarnings');
  readonly unreadable = this.inWorker('unreadable');
  readonly follow = this.inWorker('follow');
  readonly unfollow = this.inWorker('unfollow');

  /** Null between a death and the restart, and once closed. */
  worker: Worker | null = null;

  private readonly start: WorkerStart;
  private readonly workerFile: string;
  private calls: Calls<WorkerMethods> | undefined;
  /** Settles when there is a worker to ask, or never will be. */
  private started: PromiseWithResolvers<void> = Promise.withResolvers();
  private restartMs = FIRST_RESTART_MS;
  private restartTimer: NodeJS.Timeout | undefined;
  private closed = false;

  constructor({
    dataFolder,
    places,
    workerFile = appFile('dist', 'thread.cjs'),
    startAfter,
  }: LiveCatalogOptions) {
    super();
    this.start = { dataFolder, places: { ...places, env: { ...places.env } }, known: new Map() };
    this.workerFile = workerFile;
    if (!startAfter) this.spawn();
    void startAfter?.then(() => {
      if (!this.closed) this.spawn();
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.restartTimer);
    this.started.resolve();
    const { worker, calls } = this;
    if (!worker || !calls) return;
    // Terminating a worker while it is inside SQLite aborts the whole process, so it is asked first.
    const deadline = setTimeout(() => void worker.terminate(), EXIT_DEADLINE_MS);
    if (!calls.$closed) void calls.exit.asEvent();
    calls.$close(closedRefusal());
    await new Promise((resolve) => worker.once('exit', resolve));
    clearTimeout(deadline);
  }

  private inWorker<Name extends keyof WorkerMethods>(name: Name): WorkerMethods[Name] {
    const call = async (...args: unknown[]): Promise<unknown> => {
      for (let attempt = 1; ; attempt++) {
        await this.started.promise;
        const { calls } = this;
        if (this.closed || !calls) throw closedRefusal();
        try {
          return await calls.$callRaw({ method: name, args });
        } catch (error) {
          if (!calls.$closed || attempt === MAX_ATTEMPTS) throw error;
        }
      }
    };
    return call as WorkerMethods[Name];
  }

  private spawn(): void {
    const startedAt = Date.now();
    let cause: string | undefined;
    this.worker = new Worker(this.workerFile, {
      argv: ['index-worker'],
      workerData: this.start,
      resourceLimits: HEAP,
    })
      .on('error', (error) => (cause = causeOf(error)))
      .on('exit', (code) => this.exited(cause ?? `exit code ${code}`, Date.now() - startedAt));
    this.calls = connectThread(this.worker, this.workerEvents());
    this.started.resolve();
  }

  private exited(cause: string, lifeMs: number): void {
    this.worker = null;
    if (this.closed) return;
    this.started = Promise.withResolvers();
    this.calls?.$close(new Refusal('The session index keeps stopping: {{cause}}', { cause }));
    this.restartMs = lifeMs > SOUND_LIFE_MS ? FIRST_RESTART_MS : Math.min(this.restartMs * 2, MAX_RESTART_MS);
    this.restartTimer = setTimeout(() => this.spawn(), this.restartMs);
    this.emit('restart', cause);
  }

  private workerEvents(): WorkerEvents {
    // Outside the call, where birpc would swallow what a listener throws.
    const announce = (emit: () => void): void => queueMicrotask(() => this.closed || emit());
    return {
      ready: () => announce(() => this.emit('ready')),
      progress: (progress) => announce(() => this.emit('progress', progress)),
      session: (event, announced) => {
        if (event.kind === 'vanished') this.start.known.delete(event.id);
        else if (announced) this.start.known.set(event.session.id, announced);
        announce(() => this.emit('session', event));
      },
    };
  }
}

function closedRefusal(): Refusal {
  return new Refusal('The session index is closed.');
}
