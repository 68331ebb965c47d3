import { killCommandsSince } from '../../agents/kit/run/left-commands.ts';

/** An agent that is killed leaves its commands running, with nobody to read their output. */
export class OpenCommands {
  private readonly begunAt = new Map<string, number>();

  constructor(private readonly pickleId: string) {}

  begin(callId: string): void {
    if (!this.begunAt.has(callId)) this.begunAt.set(callId, Date.now());
  }

  end(callId: string): void {
    this.begunAt.delete(callId);
  }

  forgetAll(): void {
    this.begunAt.clear();
  }

  /** Only once the agent has gone. What an earlier, finished command left in the background stays. */
  async killAll(): Promise<void> {
    if (this.begunAt.size === 0) return;
    const since = Math.min(...this.begunAt.values());
    this.forgetAll();
    await killCommandsSince(since, this.pickleId);
  }
}
