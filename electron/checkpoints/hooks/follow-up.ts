// The part of a hook call that reads transcripts.
import { setTimeout as delay } from 'node:timers/promises';
import { agentById, DESCRIPTORS } from '../../agents/registry.ts';
import type { HookEvent } from '../../agents/kit/hooks/hooks.ts';
import type { Status } from '../../api/model/session.ts';
import { sessionId, titleOf } from '../../agents/kit/describe.ts';
import { CurationTable } from '../../store/curation.ts';
import type { Database } from '../../store/database.ts';
import type { LinkContext } from '../install/scope.ts';
import { finishRedaction, noteEnvFiles } from './deferred-redaction.ts';
import { deliverNote } from './recovery-note.ts';
import { updateSessionOutcomes, updateWorkspaceOutcomes, type OutcomeContext } from '../commands/outcomes.ts';
import { findSession } from '../commands/transcripts.ts';
import { workspaceOf } from '../../workspaces/roots.ts';
import type { HookRecord } from './hook-record.ts';
import { redactPatternsOf } from '../workspace-redactor.ts';
import { logProblem } from './problems.ts';

const WRITE_CHECK_MS = 50;
const WRITE_DEADLINE_MS = 3000;

/** Gives up in the end, as the agent waits for its hook, and the person may have begun the next turn. */
async function untilWritten(
  { places }: OutcomeContext,
  record: HookRecord,
  isWritten: NonNullable<HookEvent['isWritten']>,
): Promise<void> {
  const [agent, deadline] = [agentById(record.agent), Date.now() + WRITE_DEADLINE_MS];
  if (!agent || record.nativeId === null) return;
  const session = { ...record, nativeId: record.nativeId };
  while (Date.now() < deadline) {
    const isDone = await findSession(agent, session, places).then(
      (found) =>
        isWritten(
          found && { modifiedAt: found.source.modifiedAt, isTurnOpen: found.transcript.ending === 'open' },
        ),
      // A document that is caught half-written cannot be read.
      () => false,
    );
    if (isDone) return;
    await delay(WRITE_CHECK_MS);
  }
}

async function snapshotSession({ db, places }: OutcomeContext, record: HookRecord): Promise<void> {
  const agent = agentById(record.agent);
  if (!agent || record.nativeId === null) return;
  const found = await findSession(agent, { ...record, nativeId: record.nativeId }, places);
  if (!found?.transcript.rows.length) return;

  const [{ captureSession }, { saveSnapshot }] = await Promise.all([
    import('../../handoff/capture.ts'),
    import('../snapshots.ts'),
  ]);
  const { transcript, source } = found;
  const { nativeId, model, ending, limitResetsAt, updatedAt } = transcript;
  // Whoever reads a snapshot of an open turn reads it after that turn's process has gone.
  // Codex writes the end of a turn only after its Stop hook has returned.
  const ifOpen = record.name === 'Stop' ? 'completed' : 'interrupted';
  const status: Status = ending === 'empty' ? 'idle' : ending === 'open' ? ifOpen : ending;
  const summary = {
    id: sessionId(agent.id, nativeId),
    agent: agent.id,
    nativeId,
    title: titleOf(transcript),
    cwd: transcript.cwd ?? record.cwd,
    model,
    status,
    updatedAt: new Date(updatedAt ?? source.modifiedAt).toISOString(),
    limitResetsAt: limitResetsAt === null ? null : new Date(limitResetsAt).toISOString(),
  };
  const material = { summary, transcript, curation: new CurationTable(db).of(summary.id), env: places.env };
  const capture = await captureSession(material, redactPatternsOf(db));
  saveSnapshot(db, capture, workspaceOf(record.cwd), record.kind === 'compact' ? 'compaction' : 'stop');
}

/** A failure is left for `pickle doctor`: the hooks still work as they are. */
async function updateHooks(context: LinkContext, { agent }: HookRecord): Promise<void> {
  if (!DESCRIPTORS[agent].hooks.outdatedHooks) return;
  try {
    (await import('../install/install.ts')).updateOutdatedHooks(context, agent);
  } catch (error) {
    logProblem(context.dataFolder, agent, error);
  }
}

/** Pi asks for the note at every prompt. */
function wasNoted(db: Database, { agent, nativeId }: HookRecord): boolean {
  const noted = db.prepare('SELECT notedAt FROM hook_sessions WHERE agent = ? AND nativeId = ?').pluck();
  return Boolean(noted.get(agent, nativeId));
}

export async function followUp(
  context: OutcomeContext & LinkContext,
  record: HookRecord,
  { withNote, isWritten }: { withNote: boolean } & Pick<HookEvent, 'isWritten'>,
): Promise<string | null> {
  const { agent, nativeId, kind, cwd } = record;
  const savesSession = kind === 'stop' || kind === 'compact';
  if (savesSession && isWritten) await untilWritten(context, record, isWritten);
  if (nativeId !== null)
    await updateSessionOutcomes(
      context,
      agent,
      nativeId,
      kind === 'stop' || kind === 'start' ? record.at : null,
    );
  if (kind === 'stop' || kind === 'start')
    await finishRedaction(context.db, workspaceOf(cwd), context.redact);
  if (savesSession) await snapshotSession(context, record);
  if (kind === 'start') await updateHooks(context, record);
  if (!withNote) return null;
  if (!wasNoted(context.db, record)) noteEnvFiles(context.db, workspaceOf(cwd));
  await updateWorkspaceOutcomes(context, workspaceOf(cwd));
  return deliverNote(context.db, record, context.redact);
}
