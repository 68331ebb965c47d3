/** However costly the work, its results are never older than this. */
const MAX_REST_MS = 60_000;

export interface Pace {
  /** The rest after a run, as a multiple of the processor time that the run took before its first wait. */
  restFactor: number;
  minRestMs: number;
}

function threadMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/** Runs `work` on request, never twice at once, and within a fixed share of one core. No request is dropped. */
export class Paced {
  private state: 'free' | 'busy' | 'stopped' = 'free';
  private wanted = false;
  private rest: NodeJS.Timeout | undefined;

  constructor(
    private readonly work: () => Promise<void>,
    private readonly pace: Pace,
    private readonly onError: (error: unknown) => void,
  ) {}

  request(): void {
    this.wanted = this.state === 'busy';
    if (this.state !== 'free') return;
    this.state = 'busy';
    const startedAt = threadMs();
    const running = this.work();
    const restMs = Math.max(this.pace.minRestMs, (threadMs() - startedAt) * this.pace.restFactor);
    void running.catch(this.onError).then(() => {
      if (this.state === 'busy') this.rest = setTimeout(() => this.wake(), Math.min(restMs, MAX_REST_MS));
    });
  }

  stop(): void {
    this.state = 'stopped';
    clearTimeout(this.rest);
  }

  private wake(): void {
    this.state = 'free';
    if (this.wanted) this.request();
  }
}
