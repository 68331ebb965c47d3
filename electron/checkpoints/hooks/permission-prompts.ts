import type { LinkTarget } from '../../api/model/checkpoints.ts';
import type { Database } from '../../store/database.ts';
import { digest } from '../commands/classify.ts';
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

const ONE_CALL = 'FROM permission_prompts WHERE agent = @agent AND nativeId = @nativeId AND call IS @call';

/** The record of one prompt, which the hook after its call deletes. A locked store may have kept it from being made. */
export class PermissionPrompt {
  private readonly key: { agent: LinkTarget; nativeId: string; call: string | null; at: number | null };

  constructor(
    private readonly db: Database,
    { agent, nativeId, callKey, since }: Omit<WaitingSession, 'at'> & { callKey?: string; since: number },
  ) {
    const key = { agent, nativeId, call: callKey ? digest(callKey) : null };
    const first = db.prepare<object, number | null>(`SELECT min(at) ${ONE_CALL} AND at >= @since`).pluck();
    this.key = { ...key, at: first.get({ ...key, since }) ?? null };
  }

  hasEnded(): boolean {
    return this.key.at !== null && !this.db.prepare(`SELECT 1 ${ONE_CALL} AND at = @at`).get(this.key);
  }

  end(): void {
    this.db.prepare(`DELETE ${ONE_CALL} AND at = @at`).run(this.key);
  }
}
