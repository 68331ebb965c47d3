import type { ActiveWorkspace } from '../../api/model/tasks.ts';
import type { Database } from '../../store/database.ts';

/** Every workspace with a checkpoint, the latest first. */
export function activeWorkspaces(db: Database): ActiveWorkspace[] {
  return db
    .prepare<[], ActiveWorkspace>(
      `SELECT workspace, max(at) AS at FROM (
         SELECT workspace, updatedAt AS at FROM tasks
         UNION ALL SELECT workspace, coalesce(endedAt, startedAt) FROM commands
         UNION ALL SELECT workspace, at FROM recoveries)
       GROUP BY workspace ORDER BY at DESC`,
    )
    .all();
}
