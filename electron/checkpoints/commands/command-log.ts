// Writes command checkpoints. Callers hold the transaction.
import { resolve } from 'node:path';
import type { CommandResult, ShellCall } from '../../agents/kit/hooks/hooks.ts';
import type { CommandStatus, LinkTarget } from '../../api/model/checkpoints.ts';
import { commandOutcome, isSilent } from '../../base/commands/command-outcome.ts';
import { realFolder } from '../../base/paths.ts';
import type { Database } from '../../store/database.ts';
import { type CommandTraits, traitsOf } from './classify.ts';
import { workspaceOf } from '../../workspaces/roots.ts';

const COMMAND_CHARS = 2_000;
const EVIDENCE_CHARS = 1_200;
/** Redaction sees this much more than is kept, so that no secret is cut before it is recognised. */
const MARGIN_CHARS = 8_000;
/** Two installed hooks report the same event within this time. */
const ECHO_MS = 2_000;

export type Redactor = (text: string) => string | Promise<string>;

export interface Origin {
  agent: LinkTarget | null;
  nativeId: string | null;
  cwd: string;
  transcript: string | null;
  /** The process that will report the end, where that is one of ours. */
  pid: number | null;
}

export interface Ending {
  status: CommandResult['status'] | 'unknown' | 'refused';
  exitCode: number | null;
  evidence: string;
  outputChars: number;
}

/** A command's start or end, redacted and ready to store. */
export interface CommandReport extends Origin, CommandTraits {
  workspace: string;
  callId: string | null;
  command: string;
  at: number;
  ending: Ending | null;
}

/** The line's own status, unless something like `| tail` decided it. */
export function statusOf(command: string, { status, output }: CommandResult): Ending['status'] {
  if (status !== 'succeeded' && status !== 'failed') return status;
  const outcome = commandOutcome(command, status === 'succeeded' ? 'ok' : 'failed', output);
  return outcome === 'ok' ? 'succeeded' : outcome;
}

/** Neither cuts through a word: half a private value would not be recognised when the text is redacted again. */
function lastLines(text: string): string {
  return text.length > EVIDENCE_CHARS
    ? text.slice(-EVIDENCE_CHARS - 1).replace(/^(?:[^\n]*\n|\S*\s?)/, '')
    : text;
}

function firstWords(text: string): string {
  return text.length > COMMAND_CHARS ? text.slice(0, COMMAND_CHARS + 1).replace(/\s\S*$|.$/, '') : text;
}

export async function endingOf(command: string, result: CommandResult, redact: Redactor): Promise<Ending> {
  const { output, outputChars = output.length } = result;
  const status = statusOf(command, result);
  const exitCode = status === result.status ? result.exitCode : null;
  const tail = isSilent(output) ? '' : await redact(output.slice(-EVIDENCE_CHARS - MARGIN_CHARS));
  const evidence = lastLines(tail.trimEnd()).toWellFormed();
  return { status, exitCode: exitCode ?? null, evidence, outputChars };
}

export async function reportOf(origin: Origin, call: ShellCall, redact: Redactor): Promise<CommandReport> {
  const command = await redact(call.command.slice(0, COMMAND_CHARS + MARGIN_CHARS));
  const cwd = call.folder ? realFolder(resolve(origin.cwd, call.folder)) : origin.cwd;
  return {
    ...origin,
    ...traitsOf(call.command, cwd),
    cwd,
    workspace: workspaceOf(origin.cwd),
    callId: call.id ?? null,
    command: firstWords(command.trim()).toWellFormed(),
    at: Date.now(),
    ending: call.result ? await endingOf(call.command, call.result, redact) : null,
  };
}

export function startCommand(db: Database, report: CommandReport): number {
  const { lastInsertRowid } = db
    .prepare(
      `INSERT INTO commands (workspace, cwd, agent, nativeId, callId, transcript, command, fingerprint, steps, proves,
                             pid, status, startedAt, fullyRedacted)
       VALUES (@workspace, @cwd, @agent, @nativeId, @callId, @transcript, @command, @fingerprint, @steps, @proves,
               @pid, 'running', @at, 0)`,
    )
    .run({ ...report, steps: JSON.stringify(report.steps), proves: JSON.stringify(report.proves) });
  return Number(lastInsertRowid);
}

/**
 * A later run of the same command replaces an earlier one, and so does a success that covers all its steps.
 * A masked run that says nothing, as `tsc | head` does on a pass, replaces only a run of the very same line.
 */
const REPLACES = `later.workspace = earlier.workspace AND later.id > earlier.id AND (
  later.fingerprint = earlier.fingerprint
    AND (later.cwd = earlier.cwd OR later.steps = earlier.steps AND earlier.steps != '[]')
    AND (later.status = 'succeeded' OR later.status = 'failed' AND earlier.status != 'running'
      OR later.status = 'unknown' AND later.evidence = '' AND earlier.status != 'running'
      OR later.status = 'interrupted' AND earlier.status = 'interrupted')
  OR later.status = 'succeeded' AND earlier.steps != '[]' AND NOT EXISTS (
    SELECT value FROM json_each(earlier.steps) EXCEPT SELECT value FROM json_each(later.proves)))`;

export function endCommand(db: Database, id: number, ending: Ending, at: number): void {
  if (ending.status === 'detached' || ending.status === 'refused') {
    db.prepare('DELETE FROM commands WHERE id = ?').run(id);
    return;
  }
  db.prepare(
    `UPDATE commands SET status = @status, exitCode = @exitCode, evidence = @evidence, outputChars = @outputChars,
                         endedAt = @at, fullyRedacted = 0, archived = @status IN ('succeeded', 'unknown')
     WHERE id = @id`,
  ).run({ ...ending, id, at });
  db.prepare(
    `UPDATE commands SET archived = 1 WHERE id IN (
       SELECT earlier.id FROM commands later, commands earlier
       WHERE later.id = @id AND earlier.archived = 0 AND ${REPLACES}
       UNION SELECT earlier.id FROM commands earlier CROSS JOIN commands later NOT INDEXED
       WHERE earlier.id = @id AND ${REPLACES})`,
  ).run({ id });
}

interface StoredRun {
  id: number;
  status: CommandStatus;
  at: number;
}

/** The checkpoint that a report is about: by the call's id, or else the session's last run of that command. */
function storedRunOf(db: Database, report: CommandReport): StoredRun | undefined {
  return db
    .prepare<CommandReport, StoredRun>(
      `SELECT id, status, coalesce(endedAt, startedAt) AS at FROM commands
       WHERE agent IS @agent AND nativeId IS @nativeId AND callId IS @callId
         AND (fingerprint = @fingerprint OR callId IS NOT NULL AND status = 'running' AND @ended)
       ORDER BY id DESC LIMIT 1`,
    )
    .get({ ...report, ended: Number(report.ending !== null) } as CommandReport);
}

/** Stores what a hook said. `wanted` is whether the mode asks for this command; one already begun is always ended. */
export function recordReport(db: Database, report: CommandReport, wanted: boolean): void {
  const { ending, callId, at } = report;
  const known = storedRunOf(db, report);
  const isRecent = known !== undefined && at - known.at < ECHO_MS;
  if (!ending) {
    const isEcho = known?.status === 'running' && (callId !== null || isRecent);
    if (wanted && !isEcho) startCommand(db, report);
  } else if (known?.status === 'running' || (known && callId !== null)) {
    if (ending.status !== 'ended' || known.status === 'running') endCommand(db, known.id, ending, at);
  } else if (wanted && !(isRecent && known.status === ending.status)) {
    endCommand(db, startCommand(db, report), ending, at);
  }
}
