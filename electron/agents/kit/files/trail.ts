// What a discovery looked at besides the sessions' own files. While none of that changes, it would find the same ones.
import { type Stats, statSync } from 'node:fs';

/** A path this fresh may change again within the same tick of its clock. */
const SETTLING_MS = 2_000;

let recording: Trail | undefined;

/** Discovery calls this before it looks at a path. */
export function noteLook(path: string): void {
  recording?.note(path, quietStat(path));
}

/** Or this afterwards, where the look was for its stats. */
export function noteStats(path: string, stats: Stats | undefined): void {
  recording?.note(path, stats);
}

/** Undefined for whatever cannot be looked at. */
export function quietStat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export class Trail {
  /** Unlike a file's own time, that of its last change cannot be set back. */
  private readonly changedAt = new Map<string, number | undefined>();
  private isSettled = true;

  record<Result>(discover: () => Result): Result {
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- discovery is synchronous, and deep in each agent's code
    recording = this;
    try {
      return discover();
    } finally {
      recording = undefined;
    }
  }

  note(path: string, stats: Stats | undefined): void {
    if (this.changedAt.has(path)) return;
    const time = stats?.ctimeMs;
    this.changedAt.set(path, time);
    if (time !== undefined && Math.abs(Date.now() - time) < SETTLING_MS) this.isSettled = false;
  }

  holds(): boolean {
    if (!this.isSettled) return false;
    for (const [path, time] of this.changedAt) if (quietStat(path)?.ctimeMs !== time) return false;
    return true;
  }
}
