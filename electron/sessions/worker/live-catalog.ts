// The catalog for the host: the same answers from a worker thread, and events as sessions change.
import { EventEmitter } from 'node:events';
import { Worker } from 'node:worker_threads';
import { appFile } from '../../../native/app-files.ts';
import '../../base/sqlite-uris.ts';
import type { Places } from '../../agents/agent.ts';
import type {
  IndexProgress,
  SearchHit,
  SessionEvent,
  SessionFilter,
  SessionSummary,
  UnreadableSource,
} from '../../api/model/catalog.ts';
import { causeOf, Refusal } from '../../api/language.ts';
import type { ReadOptions, SessionDetail } from '../catalog.ts';
import type { TranscriptUpdate } from './followers.ts';
import type { WorkerCall, WorkerMessage, WorkerMethods, WorkerStart } from './worker-protocol.ts';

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

interface PendingCall extends WorkerCall {
  attempts: number;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

export class LiveCatalog extends EventEmitter<LiveCatalogEvents> implements WorkerMethods {
  /** Null between a death and the restart, and once closed. */
  worker: Worker | null = null;

  private readonly start: WorkerStart;
  private readonly workerFile: string;
  private readonly pending = new Map<number, PendingCall>();
  private lastCallId = 0;
  private restartMs = FIRST_RESTART_MS;
  private restartTimer: NodeJS.Timeout | undefined;
  private closed = false;

  constructor({
    dataFolder,
    places,
    workerFile = appFile('dist', 'index-worker.js'),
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

  list(filter?: SessionFilter): Promise<SessionSummary[]> {
    return this.call('list', filter);
  }

  listIndexed(filter?: SessionFilter): Promise<SessionSummary[]> {
    return this.call('listIndexed', filter);
  }

  search(query: string, filter?: SessionFilter): Promise<SearchHit[]> {
    return this.call('search', query, filter);
  }

  searchIndexed(query: string, filter?: SessionFilter): Promise<SearchHit[]> {
    return this.call('searchIndexed', query, filter);
  }

  find(idOrPrefix: string): Promise<SessionSummary> {
    return this.call('find', idOrPrefix);
  }

  read(idOrPrefix: string, options?: ReadOptions): Promise<SessionDetail> {
    return this.call('read', idOrPrefix, options);
  }

  follow(id: string): Promise<TranscriptUpdate | null> {
    return this.call('follow', id);
  }

  unfollow(id: string): Promise<void> {
    return this.call('unfollow', id);
  }

  unreadable(): Promise<UnreadableSource[]> {
    return this.call('unreadable');
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.restartTimer);
    for (const { id } of this.pending.values()) this.take(id)?.reject(closedRefusal());
    const { worker } = this;
    if (!worker) return;
    // Terminating a worker while it is inside SQLite aborts the whole process, so it is asked first.
    const deadline = setTimeout(() => void worker.terminate(), EXIT_DEADLINE_MS);
    worker.postMessage('exit');
    await new Promise((resolve) => worker.once('exit', resolve));
    clearTimeout(deadline);
  }

  private call<Method extends keyof WorkerMethods>(
    method: Method,
    ...args: Parameters<WorkerMethods[Method]>
  ): Promise<Awaited<ReturnType<WorkerMethods[Method]>>> {
    if (this.closed) return Promise.reject(closedRefusal());
    return new Promise((resolve, reject) => {
      const call: PendingCall = { id: ++this.lastCallId, method, args, attempts: 0, resolve, reject };
      this.pending.set(call.id, call);
      this.send(call);
    });
  }

  private send({ id, method, args }: WorkerCall): void {
    this.worker?.postMessage({ id, method, args } satisfies WorkerCall);
  }

  private take(id: number): PendingCall | undefined {
    const call = this.pending.get(id);
    this.pending.delete(id);
    return call;
  }

  private spawn(): void {
    const startedAt = Date.now();
    let cause: string | undefined;
    this.worker = new Worker(this.workerFile, { workerData: this.start })
      .on('message', (message: WorkerMessage) => this.receive(message))
      .on('error', (error) => (cause = causeOf(error)))
      .on('exit', (code) => this.exited(cause ?? `exit code ${code}`, Date.now() - startedAt));
    // Every method only reads, so asking again is harmless.
    for (const call of this.pending.values()) this.send(call);
  }

  private exited(cause: string, lifeMs: number): void {
    this.worker = null;
    if (this.closed) return;
    for (const call of this.pending.values()) {
      if (++call.attempts >= MAX_ATTEMPTS)
        this.take(call.id)?.reject(new Refusal('The session index keeps stopping: {{cause}}', { cause }));
    }
    this.restartMs = lifeMs > SOUND_LIFE_MS ? FIRST_RESTART_MS : Math.min(this.restartMs * 2, MAX_RESTART_MS);
    this.restartTimer = setTimeout(() => this.spawn(), this.restartMs);
    this.emit('restart', cause);
  }

  private receive(message: WorkerMessage): void {
    if (this.closed) return;
    if (message.type === 'result') this.take(message.id)?.resolve(message.value);
    else if (message.type === 'failure') this.take(message.id)?.reject(new Error(message.cause));
    else if (message.type === 'refusal')
      this.take(message.id)?.reject(new Refusal(message.phrase.text, message.phrase.values));
    else if (message.type === 'progress') this.emit('progress', message.progress);
    else if (message.type === 'ready') this.emit('ready');
    else {
      const { event, announced } = message;
      if (event.kind === 'vanished') this.start.known.delete(event.id);
      else if (announced) this.start.known.set(event.session.id, announced);
      this.emit('session', event);
    }
  }
}

function closedRefusal(): Refusal {
  return new Refusal('The session index is closed.');
}
