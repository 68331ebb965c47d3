import { findMarked } from '../../../native/os/processes.ts';
import { PICKLE_VARIABLE } from '../../agents/runner.ts';

/** A process's start time is coarse, and an agent may announce a command just after starting it. */
const START_SLACK_MS = 1500;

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
    const since = Math.min(...this.begunAt.values()) - START_SLACK_MS;
    this.forgetAll();
    for (const { pid, startedAt } of await findMarked(`${PICKLE_VARIABLE}=${this.pickleId}`)) {
      try {
        if (startedAt >= since) process.kill(pid, 'SIGKILL');
      } catch {
        // It has just ended.
      }
    }
  }
}
