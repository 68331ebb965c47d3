// Finishes the checkpoints that no hook finished: from the transcript, or because nobody runs them any more.
import { findProcesses, isAlive } from '../../../native/os/processes.ts';
import type { Agent, Places } from '../../agents/agent.ts';
import { agentById, DESCRIPTORS } from '../../agents/registry.ts';
import type { CommandCheckpoint, LinkTarget } from '../../api/model/checkpoints.ts';
import type { ActionRow } from '../../api/model/session.ts';
import { actionsOf } from '../../agents/kit/describe.ts';
import { isWithin } from '../../base/paths.ts';
import type { Database } from '../../store/database.ts';
import { digest } from './classify.ts';
import { type CommandReport, endCommand, type Ending, endingOf, type Redactor } from './command-log.ts';
import { callDetails, findSession, type FoundSession } from './transcripts.ts';

/** An outcome that has not reached the transcript by then never will. */
const PATIENCE_MS = 24 * 3_600_000;
const START_SLACK_MS = 5_000;
/** Their commands may run in an editor or a shared hub, which the process table does not tie to a folder. */
const RUN_IN_EDITORS: readonly string[] = ['cursor', 'cline'];
const STATUS_OF = { ok: 'succeeded', failed: 'failed', interrupted: 'interrupted' } as const;

type PendingCommand = CommandCheckpoint &
  Pick<CommandReport, 'callId' | 'transcript' | 'fingerprint' | 'pid'>;

export interface OutcomeContext {
  db: Database;
  places: Places;
  redact: Redactor;
}

/** Runs of one command are paired with the transcript's from the last backwards: hooks may have joined late. */
function actionFor(
  db: Database,
  command: PendingCommand,
  { transcript }: FoundSession,
): ActionRow | undefined {
  const actions = actionsOf(transcript.rows).filter(
    (row) => digest(row.command ?? '') === command.fingerprint,
  );
  const runs = db
    .prepare<PendingCommand, { id: number; startedAt: number }>(
      `SELECT id, startedAt FROM commands
       WHERE agent = @agent AND nativeId = @nativeId AND fingerprint = @fingerprint AND transcript IS @transcript
       ORDER BY id`,
    )
    .all(command);
  const place = runs.findIndex(({ id }) => id === command.id);
  const action = actions.at(place - runs.length);
  // With fewer actions than runs, either a rewind took early ones or the last is not written yet.
  const isOwn = actions.length >= runs.length || (action?.at ?? 0) > (runs[place - 1]?.startedAt ?? Infinity);
  return isOwn ? action : undefined;
}

function wasRefused({ outcome, output = '' }: ActionRow, { id }: Agent): boolean {
  return outcome !== 'ok' && DESCRIPTORS[id].hooks.refusal?.test(output) === true;
}

async function isAbandoned(
  command: PendingCommand,
  agent: Agent | undefined,
  found: FoundSession | null,
  places: Places,
): Promise<boolean> {
  if (command.pid !== null) return !isAlive(command.pid);
  if (!agent || RUN_IN_EDITORS.includes(agent.id)) return false;
  const presence = found && agent.presence?.({ ...found.transcript, file: found.source.file }, places);
  if (presence) return !isAlive(presence.pid);
  return !(await findProcesses(agent.programs)).some(
    ({ cwd, startedAt }) =>
      startedAt < command.startedAt + START_SLACK_MS &&
      (cwd === null || isWithin(cwd, command.workspace) || isWithin(command.workspace, cwd)),
  );
}

async function updateOutcomes(
  { db, places, redact }: OutcomeContext,
  commands: PendingCommand[],
  isOver: boolean,
): Promise<void> {
  const sessions = new Map<string, FoundSession | null>();
  for (const command of commands) {
    const { id, nativeId, transcript, status, endedAt } = command;
    const agent = agentById(command.agent ?? '');
    const key = JSON.stringify([command.agent, nativeId, transcript]);
    if (agent && nativeId && !sessions.has(key)) {
      // A transcript that cannot be read says nothing, and must not keep the others from being updated.
      sessions.set(key, await findSession(agent, { nativeId, transcript }, places).catch(() => null));
    }
    const found = sessions.get(key) ?? null;
    const action = found && actionFor(db, command, found);

    const { exitCode, refused } =
      found && command.callId ? await callDetails(found.source, command.callId) : {};

    let ending: Ending | undefined;
    if (refused || (action && agent && wasRefused(action, agent))) {
      ending = { ...command, status: 'refused' };
    } else if (action && action.outcome !== 'running') {
      const told = await endingOf(
        action.command ?? '',
        { status: STATUS_OF[action.outcome], exitCode, output: action.output ?? '' },
        redact,
      );
      ending =
        status === 'ended' && command.evidence
          ? { ...command, status: told.status, exitCode: told.exitCode }
          : told;
    } else if (status === 'running' && (isOver || (await isAbandoned(command, agent, found, places)))) {
      ending = { ...command, status: 'interrupted' };
    }
    if (!ending) continue;
    db.transaction(() => {
      const now = db.prepare('SELECT status FROM commands WHERE id = ?').pluck().get(id);
      if (now === status) endCommand(db, id, ending, endedAt ?? Date.now());
    }).immediate();
  }
}

function pendingCommands(db: Database, where: string, ...values: string[]): PendingCommand[] {
  return db
    .prepare<unknown[], PendingCommand>(
      `SELECT * FROM commands WHERE ${where} AND (status = 'running' OR status = 'ended' AND endedAt > ?) ORDER BY id`,
    )
    .all(...values, Date.now() - PATIENCE_MS);
}

/** `overAt`: when the session's turn ended, if it has. Whatever it still seemed to run then was interrupted. */
export function updateSessionOutcomes(
  context: OutcomeContext,
  agent: LinkTarget,
  nativeId: string,
  overAt: number | null,
): Promise<void> {
  const commands = pendingCommands(context.db, 'agent = ? AND nativeId = ?', agent, nativeId);
  const due = commands.filter(({ status, startedAt }) => status === 'ended' || startedAt <= (overAt ?? 0));
  return updateOutcomes(context, due, true);
}

export function updateWorkspaceOutcomes(context: OutcomeContext, workspace: string): Promise<void> {
  return updateOutcomes(context, pendingCommands(context.db, 'workspace = ?', workspace), false);
}
