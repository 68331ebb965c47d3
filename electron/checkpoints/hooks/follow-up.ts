// The part of a hook call that reads transcripts.
import { agentById } from '../../agents/registry.ts';
import type { Status } from '../../api/model/session.ts';
import { sessionId, titleOf } from '../../agents/kit/describe.ts';
import { CurationTable } from '../../store/curation.ts';
import type { LinkContext } from '../install/site.ts';
import { deliverNote } from './recovery-note.ts';
import { settleSession, settleWorkspace, type Settling } from '../commands/settle.ts';
import { findSession } from '../commands/transcripts.ts';
import { workspaceOf } from '../../workspaces/roots.ts';
import type { Firing } from './firing.ts';
import { redactPatternsOf } from './hook-store.ts';
import { logProblem } from './problems.ts';
import { AGENT_HOOKS } from './registry.ts';

async function snapshotSession({ db, places }: Settling, firing: Firing): Promise<void> {
  const agent = agentById(firing.agent);
  if (!agent || firing.nativeId === null) return;
  const found = await findSession(agent, { ...firing, nativeId: firing.nativeId }, places);
  if (!found?.transcript.rows.length) return;

  const [{ captureSession }, { saveSnapshot }] = await Promise.all([
    import('../../handoff/capture.ts'),
    import('../snapshots.ts'),
  ]);
  const { transcript, source } = found;
  const { nativeId, model, ending, limitResetsAt, updatedAt } = transcript;
  // Whoever reads a snapshot of an open turn reads it after that turn's process has gone.
  const status: Status = ending === 'empty' ? 'idle' : ending === 'open' ? 'interrupted' : ending;
  const summary = {
    id: sessionId(agent.id, nativeId),
    agent: agent.id,
    nativeId,
    title: titleOf(transcript),
    cwd: transcript.cwd ?? firing.cwd,
    model,
    status,
    updatedAt: new Date(updatedAt ?? source.modifiedAt).toISOString(),
    limitResetsAt: limitResetsAt === null ? null : new Date(limitResetsAt).toISOString(),
  };
  const material = { summary, transcript, curation: new CurationTable(db).of(summary.id), env: places.env };
  const capture = await captureSession(material, redactPatternsOf(db));
  saveSnapshot(db, capture, workspaceOf(firing.cwd), firing.kind === 'compact' ? 'compaction' : 'stop');
}

/** A failure is left for `pickle doctor`: the hooks still work as they are. */
async function updateHooks(context: LinkContext, { agent }: Firing): Promise<void> {
  if (!AGENT_HOOKS[agent].outdatedHooks) return;
  try {
    (await import('../install/install.ts')).updateOutdatedHooks(context, agent);
  } catch (error) {
    logProblem(context.dataFolder, agent, error);
  }
}

export async function followUp(
  settling: Settling & LinkContext,
  firing: Firing,
  withNote: boolean,
): Promise<string | null> {
  const { agent, nativeId, kind, cwd } = firing;
  if (nativeId !== null)
    await settleSession(settling, agent, nativeId, kind === 'stop' || kind === 'start' ? firing.at : null);
  if (kind === 'stop' || kind === 'compact') await snapshotSession(settling, firing);
  if (kind === 'start') await updateHooks(settling, firing);
  if (!withNote) return null;
  await settleWorkspace(settling, workspaceOf(cwd));
  return deliverNote(settling.db, firing, settling.redact);
}
