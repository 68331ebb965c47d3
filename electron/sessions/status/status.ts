// The rule that turns what a file says, and what is known of its process, into a status.
import { type Ending, isOpen, type Status } from '../../api/model/session.ts';

/** How long a write vouches for a session whose process cannot be identified. */
export const RECENT_WRITE_MS = 2 * 60_000;

/** The process behind a session. `gone` was seen and has exited; `unknown` was never identified. */
export type ProcessState = 'working' | 'waiting' | 'gone' | 'unknown';

export interface Evidence {
  ending: Ending;
  processState: ProcessState;
  /** Epoch milliseconds. */
  writtenAt: number;
}

export function isActive(status: Status): boolean {
  return status === 'running' || status === 'waiting';
}

export function statusOf({ ending, processState, writtenAt }: Evidence, now: number): Status {
  if (!isOpen(ending)) return ending === 'empty' ? 'idle' : ending;
  const attended =
    processState === 'unknown' ? Math.abs(now - writtenAt) < RECENT_WRITE_MS : processState !== 'gone';
  if (!attended) return 'interrupted';
  return ending === 'waiting' || processState === 'waiting' ? 'waiting' : 'running';
}
