// One hook call. Recording is the common case and loads little; transcripts are loaded only when they are needed.
import type { Places } from '../../agents/agent.ts';
import type { HookEvent, ShellCall } from '../../agents/kit/hooks/hooks.ts';
import type { LinkTarget } from '../../api/model/checkpoints.ts';
import { createRedactor } from '../../handoff/redaction/redact.ts';
import { realFolder } from '../../base/paths.ts';
import type { Database } from '../../store/database.ts';
import { digest, isRecordable, traitsOf } from '../commands/classify.ts';
import { type Redactor, reportOf } from '../commands/command-log.ts';
import { followMovedFolder } from '../moved-folder.ts';
import { isPaused } from '../pause.ts';
import { workspaceOf } from '../../workspaces/roots.ts';
import { quickRedactor } from './deferred-redaction.ts';
import { postpone, storeWithBacklog } from './backlog.ts';
import { type HookRecord, modeFor, type RunReport } from './hook-record.ts';
import { isLocked, openHookStore, openIfEarlier } from './hook-store.ts';
import { redactPatternsOf } from '../workspace-redactor.ts';

export interface HookCall {
  dataFolder: string;
  places: Places;
  agent: LinkTarget;
  installedFor: LinkTarget;
  event: HookEvent;
  /** The agent's process, where the hook runs inside it. */
  pid?: number;
}

/** Redaction can be slow, so a command that would not be stored is spared it. */
function mayBeStored(
  db: Database,
  { agent, installedFor, event }: HookCall,
  cwd: string,
  call: ShellCall,
): boolean {
  const mode = modeFor(db, { agent, installedFor, cwd });
  if (mode === 'all' || mode === traitsOf(call.command, cwd).mode) return true;
  const running = db.prepare(
    `SELECT 1 FROM commands WHERE agent = ? AND nativeId IS ? AND status = 'running'`,
  );
  return call.result !== undefined && running.get(agent, event.nativeId ?? null) !== undefined;
}

async function recordOf(hook: HookCall, cwd: string, redact: Redactor, db?: Database): Promise<HookRecord> {
  const { agent, installedFor, event, places, pid } = hook;
  const { name, kind, defersNote, recallsNote, nativeId = null, calls } = event;
  const transcript = event.transcript?.replace(/^~(?=\/)/, () => places.home) ?? null;
  const origin = { agent, nativeId, cwd, transcript };
  const recordable = calls.filter(
    (call) => isRecordable(call.command) && (!db || mayBeStored(db, hook, cwd, call)),
  );
  const reports = await Promise.all(
    recordable.map((call) => reportOf({ ...origin, pid: pid ?? null }, call, redact)),
  );
  // Hashed, since it may be a command with a secret in it.
  const callKey = event.callKey ? digest(event.callKey) : undefined;
  return { ...origin, installedFor, name, kind, callKey, defersNote, recallsNote, at: Date.now(), reports };
}

function wantsNote(db: Database, { agent, event }: HookCall): boolean {
  if (!event.carriesFirstNote) return event.kind === 'start' && !event.defersNote;
  const unnoted = db.prepare(
    'SELECT 1 FROM hook_sessions WHERE agent = ? AND nativeId = ? AND (notedAt IS NULL OR notedBy IS NULL)',
  );
  return unnoted.get(agent, event.nativeId ?? null) !== undefined;
}

function awaitsOutcome(db: Database, { agent, nativeId, reports }: HookRecord): boolean {
  const ended = db.prepare(
    `SELECT 1 FROM commands WHERE agent = ? AND nativeId = ? AND fingerprint = ? AND status = 'ended'`,
  );
  return reports.some(({ ending, fingerprint }) => ending && ended.get(agent, nativeId, fingerprint));
}

/** Stores an event unless hooks are paused, and goes on with the store still open. */
async function storeEvent<Event extends HookRecord | RunReport>(
  dataFolder: string,
  cwd: string,
  redactorOf: typeof quickRedactor,
  describe: (redact: Redactor, db?: Database) => Promise<Event>,
  proceed?: (db: Database, event: Event) => Promise<string | null>,
): Promise<string | null> {
  let db: Database | undefined;
  const workspace = workspaceOf(cwd);
  let redact = redactorOf([], workspace);
  let event: Event | undefined;
  try {
    try {
      db = await openHookStore(dataFolder);
      if (isPaused(db)) return null;
      redact = redactorOf(redactPatternsOf(db), workspace, db);
      followMovedFolder(db, workspace);
      event = await describe(redact, db);
      await storeWithBacklog(db, dataFolder, redact, event);
    } catch (error) {
      const earlier = openIfEarlier(dataFolder, error);
      if (earlier) {
        db = earlier;
        if (isPaused(db)) return null;
        redact = redactorOf(redactPatternsOf(db), workspace);
      } else if (!isLocked(error)) throw error;
      postpone(dataFolder, event ?? (await describe(redact)));
      const why = earlier ? 'An earlier version was running' : 'The store was locked';
      throw new Error(`${why}, so the event was kept for later.`, { cause: error });
    }
    return (await proceed?.(db, event)) ?? null;
  } finally {
    db?.close();
  }
}

/** Returns the note to put before the model, if there is one. */
export function handleHook(call: HookCall): Promise<string | null> {
  const cwd = realFolder(call.event.cwd ?? '.');
  return storeEvent(
    call.dataFolder,
    cwd,
    quickRedactor,
    (redact, db) => recordOf(call, cwd, redact, db),
    async (db, record) => {
      const withNote = wantsNote(db, call);
      if (!withNote && !['start', 'stop', 'compact'].includes(record.kind) && !awaitsOutcome(db, record))
        return null;
      const { followUp } = await import('./follow-up.ts');
      const redact = createRedactor(redactPatternsOf(db), workspaceOf(cwd));
      const { dataFolder, places, event } = call;
      return followUp({ db, dataFolder, places, redact }, record, { ...event, withNote });
    },
  );
}

/** Records the start or the end of a command that this process runs. */
export async function recordRun(dataFolder: string, call: ShellCall): Promise<void> {
  const origin = { agent: null, nativeId: null, cwd: process.cwd(), transcript: null, pid: process.pid };
  await storeEvent(dataFolder, origin.cwd, createRedactor, async (redact) => ({
    at: Date.now(),
    reports: [await reportOf(origin, call, redact)],
  }));
}
