import type { Worker } from 'node:worker_threads';
import { type Calls, connectThread } from './calls.ts';

/** A thread that starts when it is called and ends once it has been idle. Idle, it keeps no process alive. */
export class OnDemandWorker<Methods extends object> {
  private running: { worker: Worker; calls: Calls<Methods> } | undefined;
  private openCalls = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly spawn: () => Worker,
    private readonly idleMs: number,
    /** What the open calls reject with if the thread dies. */
    private readonly failure: (cause: Error) => Error = (cause) => cause,
  ) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  get isBusy(): boolean {
    return this.openCalls > 0;
  }

  async use<Result>(work: (calls: Calls<Methods>) => Promise<Result>): Promise<Result> {
    const { worker, calls } = (this.running ??= this.start());
    clearTimeout(this.idleTimer);
    worker.ref();
    this.openCalls++;
    try {
      return await work(calls);
    } finally {
      if (--this.openCalls === 0) {
        worker.unref();
        this.idleTimer = setTimeout(() => void this.stop(), this.idleMs).unref();
      }
    }
  }

  /** Rejects the open calls with `reason`. A later call starts a new thread. */
  async stop(reason?: Error): Promise<void> {
    const { running } = this;
    this.running = undefined;
    running?.calls.$close(reason);
    await running?.worker.terminate();
  }

  private start(): { worker: Worker; calls: Calls<Methods> } {
    const worker = this.spawn();
    const died = (cause: Error): void => {
      if (this.running?.worker === worker) void this.stop(this.failure(cause));
    };
    worker.on('error', died).on('exit', (code) => died(new Error(`exit code ${code}`)));
    return { worker, calls: connectThread<Methods>(worker) };
  }
}
