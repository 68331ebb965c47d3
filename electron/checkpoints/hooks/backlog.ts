// A hook must not wait for a locked store, nor lose what it was told. So it leaves a file for the next writer.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { filesIn } from '../../agents/kit/files/discovery.ts';
import type { Database } from '../../store/database.ts';
import type { Redactor } from '../commands/command-log.ts';
import { type HookRecord, type RunReport, storeRecord } from './hook-record.ts';

const MAX_WAITING = 5_000;

function folderOf(dataFolder: string): string {
  return join(dataFolder, 'hook-backlog');
}

/** Oldest first. */
export function backlogFiles(dataFolder: string): string[] {
  // Nearly always there is none, and a process's first error is dear.
  return existsSync(folderOf(dataFolder)) ? filesIn(folderOf(dataFolder), '.json').sort() : [];
}

export function postpone(dataFolder: string, record: HookRecord | RunReport): void {
  if (backlogFiles(dataFolder).length >= MAX_WAITING)
    throw new Error('Too many events are waiting for the store.');
  mkdirSync(folderOf(dataFolder), { recursive: true, mode: 0o700 });
  const file = join(folderOf(dataFolder), `${record.at}-${crypto.randomUUID()}`);
  writeFileSync(file, JSON.stringify(record), { mode: 0o600 });
  renameSync(file, `${file}.json`);
}

/** Null if it is gone or damaged. */
function read(file: string): HookRecord | RunReport | null {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as HookRecord | RunReport;
  } catch {
    return null;
  }
}

/** Deletes a session's waiting events, and returns their names. */
export function dropFromBacklog(dataFolder: string, agent: string, nativeId: string): string[] {
  const own = backlogFiles(dataFolder).filter((file) => {
    const record = read(file);
    return record && 'agent' in record && record.agent === agent && record.nativeId === nativeId;
  });
  for (const file of own) rmSync(file, { force: true });
  return own.map((file) => basename(file));
}

/** Redacts again, since the person's own patterns are in the store that was locked. */
async function load(file: string, redact: Redactor): Promise<HookRecord | RunReport | null> {
  const record = read(file);
  for (const report of record?.reports ?? []) {
    report.command = await redact(report.command);
    if (report.ending) report.ending.evidence = await redact(report.ending.evidence);
  }
  return record;
}

/** Stores whatever is waiting, and then `latest`, in one transaction. */
export async function storeWithBacklog(
  db: Database,
  dataFolder: string,
  redact: Redactor,
  latest?: HookRecord | RunReport,
): Promise<void> {
  const files = backlogFiles(dataFolder);
  const waiting = await Promise.all(files.map((file) => load(file, redact)));
  if (!latest && files.length === 0) return;
  db.transaction(() => {
    files.forEach((file, index) => {
      const isNew =
        db.prepare('INSERT OR IGNORE INTO hook_backlog VALUES (?)').run(basename(file)).changes > 0;
      if (isNew && waiting[index]) storeRecord(db, waiting[index]);
    });
    if (latest) storeRecord(db, latest);
  }).immediate();
  for (const file of files) rmSync(file, { force: true });
}
