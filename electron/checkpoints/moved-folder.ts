// Records are kept under their workspace's path, so they have to follow a folder that is moved or renamed.
import { existsSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { isWithin, realFolder } from '../base/paths.ts';
import type { Database } from '../store/database.ts';
import { digest, traitsOf } from './commands/classify.ts';

const BY_WORKSPACE = ['commands', 'tasks', 'task_agents', 'recoveries', 'session_snapshots'];
/** These may name a folder or a file below the workspace. */
const BY_PATH = { agent_links: 'project', link_places: 'project', link_files: 'path' };

interface StoredCommand {
  id: number;
  cwd: string;
  command: string;
  fingerprint: string;
  archived: number;
}

/** A move keeps both and a copy neither. An inode alone is used again, and a device's number can change at a boot. */
function identityOf(folder: string): string | undefined {
  const stats = existsSync(folder) ? statSync(folder, { bigint: true }) : undefined;
  return stats?.birthtimeNs ? `${stats.ino} ${stats.birthtimeNs}` : undefined;
}

/** A step is named by its folder too, and a success in the new one must still clear it. */
function moveCommands(db: Database, from: string, to: string): void {
  const commands = db.prepare<[string], StoredCommand>(
    'SELECT id, cwd, command, fingerprint, archived FROM commands WHERE workspace = ?',
  );
  const setFolder = db.prepare('UPDATE commands SET cwd = ? WHERE id = ?');
  const setSteps = db.prepare('UPDATE commands SET steps = ?, proves = ? WHERE id = ?');
  for (const { id, cwd, command, fingerprint, archived } of commands.all(from)) {
    const folder = isWithin(from, cwd) ? to + cwd.slice(from.length) : cwd;
    setFolder.run(folder, id);
    // One that was cut short or redacted no longer shows all its steps.
    if (archived || digest(command) !== fingerprint) continue;
    const { steps, proves } = traitsOf(command.split(from).join(to), folder);
    setSteps.run(JSON.stringify(steps), JSON.stringify(proves), id);
  }
}

/** Where the new path has the same task or link already, that one counts. */
function moveRecords(db: Database, from: string, to: string): void {
  moveCommands(db, from, to);
  for (const table of BY_WORKSPACE)
    db.prepare(`UPDATE OR IGNORE ${table} SET workspace = ? WHERE workspace = ?`).run(to, from);
  for (const [table, column] of Object.entries(BY_PATH)) {
    const within = `instr(${column} || @sep, @from || @sep) = 1`;
    db.prepare(
      `UPDATE OR IGNORE ${table} SET ${column} = @to || substr(${column}, length(@from) + 1) WHERE ${within}`,
    ).run({ from, to, sep });
    db.prepare(`DELETE FROM ${table} WHERE ${within}`).run({ from, sep });
  }
  db.prepare('DELETE FROM env_files WHERE workspace = ?').run(from);
  db.prepare('DELETE FROM workspaces WHERE path = ?').run(from);
}

/** Call it before using a workspace's records. It writes only when the folder is new at its path. */
export function followMovedFolder(db: Database, workspace: string): void {
  const identity = identityOf(workspace);
  const known = db.prepare('SELECT identity FROM workspaces WHERE path = ?').pluck();
  if (identity === undefined || known.get(workspace) === identity) return;
  const earlier = db.prepare<[string, string], string>(
    'SELECT path FROM workspaces WHERE identity = ? AND path != ?',
  );
  db.transaction(() => {
    // Another folder at the old path, such as a new checkout, keeps what is recorded for that path.
    for (const path of earlier.pluck().all(identity, workspace))
      if (!existsSync(path) || realFolder(path) === workspace) moveRecords(db, path, workspace);
    db.prepare('REPLACE INTO workspaces VALUES (?, ?)').run(workspace, identity);
  }).immediate();
}
