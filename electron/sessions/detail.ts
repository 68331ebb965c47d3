// A session in full: its transcript, with what only the index knows of it.
import type { SessionSource } from '../agents/agent.ts';
import { filesChanged, settleActions } from '../agents/kit/describe.ts';
import { causeOf, Refusal } from '../api/language.ts';
import type { SessionSummary } from '../api/model/catalog.ts';
import type { Transcript } from '../api/model/session.ts';
import { familyOf, newestFirst, type SessionNode } from './index/session-tree.ts';
import { isActive } from './status/status.ts';

export interface SessionDetail {
  summary: SessionSummary;
  source: SessionSource;
  /** Unless the session is active, its actions without a result are `interrupted`. */
  transcript: Transcript;
  /** Oldest first. Each can be read by its id. */
  subagents: SessionSummary[];
  /** By the session and by its subagents. */
  filesChanged: string[];
}

export async function readOrRefuse(
  { file }: SessionSource,
  reading: Promise<Transcript | null>,
): Promise<Transcript> {
  const transcript = await reading.catch((error: unknown) => {
    throw new Refusal('{{file}} cannot be read: {{cause}}', { file, cause: causeOf(error) });
  });
  if (!transcript) throw new Refusal('{{file}} no longer holds a session.', { file });
  return transcript;
}

export async function detailOf(
  node: SessionNode,
  transcript: Transcript,
  summarize: (node: SessionNode) => Promise<SessionSummary>,
): Promise<SessionDetail> {
  const summary = await summarize(node);
  const delegated = familyOf(node).flatMap((member) => member.facts.subagent?.filesChanged ?? []);
  return {
    summary,
    source: node.source,
    transcript: isActive(summary.status)
      ? transcript
      : { ...transcript, rows: settleActions(transcript.rows) },
    subagents: await Promise.all(node.subagents.toSorted(newestFirst).reverse().map(summarize)),
    filesChanged: [...new Set([...filesChanged(transcript.rows), ...delegated])],
  };
}
