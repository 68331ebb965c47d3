import type { LinkTarget } from '../../api/model/checkpoints.ts';
import type { Database } from '../../store/database.ts';
import { isPaused } from '../pause.ts';

export interface WaitingSession {
  agent: LinkTarget;
  nativeId: string;
  /** Epoch milliseconds. */
  at: number;
}

/** The sessions whose last hook event was a permission prompt. No hook fires when the person answers it. */
export function waitingForPermission(db: Database): WaitingSession[] {
  if (isPaused(db)) return [];
  return db.prepare<[], WaitingSession>('SELECT agent, nativeId, at FROM hook_sessions WHERE waiting').all();
}
