// Deletes what checkpoints copied of one session.
import type { AgentId } from '../api/model/session.ts';
import { sessionId } from '../agents/kit/describe.ts';
import type { Database } from '../store/database.ts';
import { dropFromBacklog } from './hooks/backlog.ts';

/**
 * Tasks stay, since they are the workspace's, and so do the counts behind `pickle gain`, which name no session.
 * Call it once the session's process has gone, or its last hook would write again.
 */
export function forgetSession(
  db: Database,
  dataFolder: string,
  { agent, nativeId }: { agent: AgentId; nativeId: string },
): void {
  db.transaction(() => {
    // A hook may have read a waiting event already. Marked as stored, it is skipped.
    for (const name of dropFromBacklog(dataFolder, agent, nativeId))
      db.prepare('INSERT OR IGNORE INTO hook_backlog VALUES (?)').run(name);
    db.prepare('DELETE FROM session_snapshots WHERE sessionId = ?').run(sessionId(agent, nativeId));
    for (const table of ['commands', 'hook_sessions', 'permission_prompts'])
      db.prepare(`DELETE FROM ${table} WHERE agent = ? AND nativeId = ?`).run(agent, nativeId);
    db.prepare('UPDATE task_events SET session = NULL WHERE session = ?').run(nativeId);
  }).immediate();
}
