// What one hook call leaves in the store.
import { join, relative } from 'node:path';
import type { HookEvent } from '../../agents/kit/hooks/hooks.ts';
import type { CommandMode, LinkTarget } from '../../api/model/checkpoints.ts';
import { mainWorkTreeOf } from '../../base/linked-worktrees.ts';
import { isWithin } from '../../base/paths.ts';
import type { Database } from '../../store/database.ts';
import { workspaceOf } from '../../workspaces/roots.ts';
import { type CommandReport, recordReport } from '../commands/command-log.ts';

export interface HookRecord extends Pick<
  HookEvent,
  'name' | 'kind' | 'callKey' | 'defersNote' | 'recallsNote'
> {
  agent: LinkTarget;
  installedFor: LinkTarget;
  nativeId: string | null;
  /** With links resolved. */
  cwd: string;
  transcript: string | null;
  at: number;
  reports: CommandReport[];
}

/** The start or the end of `pickle run`, which no agent and no mode has a say in. */
export interface RunReport {
  at: number;
  reports: CommandReport[];
}

function inMainWorkTree(cwd: string): string {
  const tree = workspaceOf(cwd);
  return join(mainWorkTreeOf(tree), relative(tree, cwd));
}

/** The nearest link decides, and the caller's own link comes before the one whose hook it borrowed. */
export function modeFor(
  db: Database,
  { agent, installedFor, cwd }: Pick<HookRecord, 'agent' | 'installedFor' | 'cwd'>,
): CommandMode {
  const links = db
    .prepare<string[], { project: string; mode: CommandMode }>(
      'SELECT project, mode FROM agent_links WHERE agent IN (?, ?) ORDER BY agent != ?, length(project) DESC',
    )
    .all(agent, installedFor, agent);
  // A worktree with no link of its own has its project's.
  const projects = links.flatMap(({ project }) => project || []);
  const place =
    projects.length && !projects.some((project) => isWithin(project, cwd)) ? inMainWorkTree(cwd) : cwd;
  return links.find(({ project }) => !project || isWithin(project, place))?.mode ?? 'smart';
}

function updatePrompts(db: Database, { agent, nativeId, kind, callKey, at }: HookRecord): void {
  const run = (sql: string): unknown =>
    db.prepare(sql).run({ agent, nativeId, callKey: callKey ?? null, at });
  const earlier = 'FROM permission_prompts WHERE agent = @agent AND nativeId = @nativeId AND at <= @at';
  if (kind === 'permission') run('INSERT INTO permission_prompts VALUES (@agent, @nativeId, @callKey, @at)');
  else if (kind === 'answered')
    run(`DELETE FROM permission_prompts WHERE rowid = (SELECT min(rowid) ${earlier} AND call = @callKey)`);
  else if (['start', 'message', 'stop'].includes(kind)) run(`DELETE ${earlier}`);
}

/** The caller holds the transaction. */
export function storeRecord(db: Database, record: HookRecord | RunReport): void {
  if (!('agent' in record)) {
    for (const report of record.reports) recordReport(db, report, true);
    return;
  }
  const { agent, name, kind, nativeId, at, reports } = record;
  db.prepare(
    'INSERT INTO hook_firings VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)',
  ).run(agent, name, at);
  if (nativeId !== null) {
    db.prepare('INSERT OR IGNORE INTO hook_sessions (agent, nativeId) VALUES (?, ?)').run(agent, nativeId);
    updatePrompts(db, record);
  }
  const updateSession = (columns: string): unknown =>
    db.prepare(`UPDATE hook_sessions SET ${columns} WHERE agent = ? AND nativeId = ?`).run(agent, nativeId);
  if (kind === 'compact') updateSession('notedAt = NULL, note = NULL, notedBy = NULL');
  if (record.defersNote) updateSession('notedBy = NULL');
  const mode = reports.length ? modeFor(db, record) : 'off';
  for (const report of reports) recordReport(db, report, mode === 'all' || mode === report.mode);
}
