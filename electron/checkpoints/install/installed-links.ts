// What `pickle init` has installed and made.
import type { InstalledLink } from '../../api/model/checkpoints.ts';
import type { Database } from '../../store/database.ts';

export interface SavedLink extends InstalledLink {
  /** False where the agent gets our server another way, as VS Code does from the extension. */
  mcp: boolean;
}

export function installedLinks(db: Database): SavedLink[] {
  return db
    .prepare<[], InstalledLink & { mcp: number }>(
      `SELECT agent, nullif(project, '') AS project, mode, mcp FROM agent_links ORDER BY 1, 2`,
    )
    .all()
    .map((link) => ({ ...link, mcp: link.mcp === 1 }));
}

export function saveLink(db: Database, { agent, project, mode, mcp }: SavedLink): void {
  db.prepare('REPLACE INTO agent_links (agent, project, mode, mcp) VALUES (?, ?, ?, ?)').run(
    agent,
    project ?? '',
    mode,
    Number(mcp),
  );
}

export function forgetLink(db: Database, { agent, project }: InstalledLink): void {
  db.prepare('DELETE FROM agent_links WHERE agent = ? AND project = ?').run(agent, project ?? '');
}

/** Paths of files and folders, and `FILE#KEY` for a key in a JSON file. */
export function createdPaths(db: Database): Set<string> {
  return new Set(db.prepare<[], string>('SELECT path FROM link_files').pluck().all());
}

export function saveCreatedPaths(db: Database, created: Set<string>): void {
  db.exec('DELETE FROM link_files');
  db.prepare('INSERT INTO link_files SELECT value FROM json_each(?)').run(JSON.stringify([...created]));
}
