import type { Database } from '../store/database.ts';

/** Agents cut a command's output short, so running it again would not have cost more than about this. */
export const MAX_OUTPUT_CHARS = 30_000;
export const MAX_REREAD_CHARS = 8000;

/** Saved work that was really handed to an agent. */
export interface Recovery {
  /** Epoch milliseconds. */
  at: number;
  workspace: string;
  /** `hook`: a session-start note. `workflow`: an MCP tool's reply. */
  source: 'hook' | 'workflow';
  agent: string | null;
  /** How many commands and tasks it covered. */
  items: number;
  /** The size of what they stand for: each command with its output, each task's record. */
  replayChars: number;
  /** The size of what the agent was given instead. */
  deliveredChars: number;
}

export function recordRecovery(db: Database, recovery: Omit<Recovery, 'at'> & { at?: number }): void {
  db.prepare(
    `INSERT INTO recoveries (at, workspace, source, agent, items, replayChars, deliveredChars)
     VALUES (@at, @workspace, @source, @agent, @items, @replayChars, @deliveredChars)`,
  ).run({ ...recovery, at: recovery.at ?? Date.now() });
}

/** Newest first. A null workspace means all of them. */
export function recoveriesOf(db: Database, workspace: string | null): Recovery[] {
  return db
    .prepare<{ workspace: string | null }, Recovery>(
      `SELECT at, workspace, source, agent, items, replayChars, deliveredChars FROM recoveries
       WHERE @workspace IS NULL OR workspace = @workspace ORDER BY at DESC, id DESC`,
    )
    .all({ workspace });
}
