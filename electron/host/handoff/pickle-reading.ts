// A Pickle's conversation for a brief, across its sessions.
import type { Places } from '../../agents/agent.ts';
import { filesChanged, titleOf } from '../../agents/kit/describe.ts';
import { agentById } from '../../agents/registry.ts';
import { Refusal } from '../../api/language.ts';
import type { Row, Transcript } from '../../api/model/session.ts';
import type { SessionFacts } from '../../handoff/state/working-state.ts';
import type { Catalog } from '../../sessions/catalog.ts';
import { currentSegment, type PickleRecord, type Segment, sessionIdOf } from '../../store/pickles.ts';
import { addressOf, isSameSession, rowsOfSegment } from '../../store/segments.ts';

export interface Reading {
  summary: SessionFacts;
  transcript: Transcript;
  filesChanged?: string[];
  /** Where a Pickle's sessions ran, which it may have left since. */
  folders?: (string | null)[];
}

/** Subagents in files of their own are found only by indexing every later session, so that waits for a sign of one. */
export async function readWithSubagents(catalog: Catalog, id: string): Promise<Reading> {
  const reading = await catalog.read(id, { subagents: false });
  const hasSpawned = reading.transcript.rows.some((row) => row.kind === 'action' && /spawn/i.test(row.tool));
  return hasSpawned ? catalog.read(id) : reading;
}

/** For a session outside the folders that the catalog knows. */
async function readOwnFile(pickle: PickleRecord, segment: Segment, places: Places): Promise<Reading | null> {
  const agent = agentById(segment.agent);
  const source = agent?.runner?.sourceOf(addressOf(segment, pickle.cwd), places);
  const transcript = source && (await agent?.open(source, places).read());
  if (!source || transcript?.nativeId !== segment.nativeId) return null;
  const summary: SessionFacts = {
    ...pickle,
    ...segment,
    id: sessionIdOf(segment),
    title: titleOf(transcript),
    model: transcript.model,
    status: pickle.lastSeen?.status ?? 'idle',
    updatedAt: new Date(transcript.updatedAt ?? source.modifiedAt).toISOString(),
    limitResetsAt: null,
  };
  return { summary, transcript };
}

export async function readPickle(
  pickle: PickleRecord,
  catalog: Catalog,
  places: Places,
  onlyMissed: boolean,
): Promise<Reading> {
  const { segments, cwd } = pickle;
  const current = currentSegment(pickle);
  const first = onlyMissed
    ? segments.slice(0, -1).findLastIndex((one) => isSameSession(one, current)) + 1
    : 0;
  const parts: (Reading & { rows: readonly Row[] })[] = [];
  let failure: unknown;
  for (const [index, segment] of segments.entries()) {
    if (index < first || (onlyMissed && segment === current)) continue;
    const reading = await readWithSubagents(catalog, sessionIdOf(segment)).catch((error: unknown) => {
      if (segment.written) failure = error;
      return readOwnFile(pickle, segment, places);
    });
    if (reading) parts.push({ ...reading, rows: rowsOfSegment(segments, index, reading.transcript.rows) });
  }
  const last = parts.findLast(({ rows }) => rows.length > 0) ?? parts.at(-1);
  if (!last)
    throw failure instanceof Error
      ? failure
      : new Refusal('This Pickle has no conversation to hand off yet.');
  return {
    summary: { ...last.summary, cwd, title: pickle.title ?? parts[0]?.summary.title ?? null },
    transcript: { ...last.transcript, rows: parts.flatMap(({ rows }) => rows) },
    filesChanged: [...new Set(parts.flatMap((part) => part.filesChanged ?? filesChanged(part.rows)))],
    folders: parts.map(({ transcript }) => transcript.cwd),
  };
}
