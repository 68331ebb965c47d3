// Reads command checkpoints. A null workspace means all of them.
import { isAlive } from '../../../native/os/processes.ts';
import type { CommandCheckpoint } from '../../api/model/checkpoints.ts';
import type { Database } from '../../store/database.ts';

/** A command that nothing has been heard of for this long is no longer taken to be running. */
const LONGEST_SILENCE_MS = 6 * 3_600_000;

type StoredCommand = CommandCheckpoint & { pid: number | null };

function select(db: Database, workspace: string | null, where: string, limit: number): CommandCheckpoint[] {
  return db
    .prepare<{ workspace: string | null; limit: number }, StoredCommand>(
      `SELECT id, workspace, cwd, agent, nativeId, command, status, exitCode, evidence, outputChars,
              startedAt, endedAt, pid
       FROM commands WHERE ${workspace === null ? '' : 'workspace = @workspace AND'} ${where}
       ORDER BY startedAt DESC, id DESC LIMIT @limit`,
    )
    .all({ workspace, limit })
    .map(({ pid, ...command }) => {
      if (command.status !== 'running') return command;
      const gone = pid === null ? Date.now() - command.startedAt > LONGEST_SILENCE_MS : !isAlive(pid);
      return gone ? { ...command, status: 'interrupted' } : command;
    });
}

/** What is running, and what failed or was interrupted with no later success. Newest first. */
export function openCommands(db: Database, workspace: string | null, limit = 100): CommandCheckpoint[] {
  return select(db, workspace, `archived = 0 AND status != 'ended'`, limit);
}

/** Successes, unknown outcomes, and the failures that a later run replaced. Newest first. */
export function finishedCommands(db: Database, workspace: string | null, limit = 100): CommandCheckpoint[] {
  return select(db, workspace, `(archived = 1 OR status = 'ended')`, limit);
}
