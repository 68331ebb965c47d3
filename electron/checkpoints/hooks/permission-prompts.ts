import type { LinkTarget } from '../../api/model/checkpoints.ts';
import type { Database } from '../../store/database.ts';
import { isPaused } from '../pause.ts';

export interface WaitingSession {
  agent: LinkTarget;
  nativeId: string;
  /** Epoch milliseconds. */
  at: number;
}

/**
 * The sessions with a prompt that no hook has ended, each with the time of its latest. Most agents fire none for a
 * refusal, and some never say which call they ask about, so the session's file has the last word.
 */
export function waitingForPermission(db: Database): WaitingSession[] {
  if (isPaused(db)) return [];
  return db
    .prepare<[], WaitingSession>(
      'SELECT agent, nativeId, max(at) AS at FROM permission_prompts GROUP BY 1, 2',
    )
    .all();
}
