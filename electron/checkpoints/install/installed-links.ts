// What `pickle init` has installed and made.
import type { Places } from '../../agents/places.ts';
import type { InstalledLink } from '../../api/model/checkpoints.ts';
import { isWithin } from '../../base/paths.ts';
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

/** Whether any agent is linked for this workspace, or for a part of it. */
export function hasLinkFor(db: Database, workspace: string): boolean {
  return installedLinks(db).some(
    ({ project }) => project === null || isWithin(project, workspace) || isWithin(workspace, project),
  );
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
  for (const table of ['agent_links', 'link_places'])
    db.prepare(`DELETE FROM ${table} WHERE agent = ? AND project = ?`).run(agent, project ?? '');
}

/** For each place where a link was made, the variables that led there. */
export function linkPlaces(db: Database, { agent, project }: InstalledLink): Places['env'][] {
  return db
    .prepare<[string, string], string>('SELECT variables FROM link_places WHERE agent = ? AND project = ?')
    .pluck()
    .all(agent, project ?? '')
    .map((json) => JSON.parse(json) as Places['env']);
}

export function saveLinkPlace(
  db: Database,
  { agent, project }: InstalledLink,
  variables: Places['env'],
): void {
  db.prepare('INSERT OR IGNORE INTO link_places VALUES (?, ?, ?)').run(
    agent,
    project ?? '',
    JSON.stringify(variables),
  );
}

/** Paths of files and folders, and `FILE#KEY` for a value in a JSON file. */
export function createdPaths(db: Database): Set<string> {
  return new Set(db.prepare<[], string>('SELECT path FROM link_files').pluck().all());
}

export function saveCreatedPaths(db: Database, created: Set<string>): void {
  db.exec('DELETE FROM link_files');
  db.prepare('INSERT INTO link_files SELECT value FROM json_each(?)').run(JSON.stringify([...created]));
}
