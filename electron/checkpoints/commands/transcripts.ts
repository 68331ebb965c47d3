// Finds and reads the transcript of the session that a hook names, with no index and no host.
import { readFile } from 'node:fs/promises';
import type { Agent, Places, SessionSource } from '../../agents/agent.ts';
import type { CallDetails } from '../../agents/kit/hooks/hooks.ts';
import type { Transcript } from '../../api/model/session.ts';
import { fileSource } from '../../agents/kit/files/discovery.ts';
import { parseObject } from '../../base/json.ts';
import { DESCRIPTORS } from '../../agents/registry.ts';

const MAX_CANDIDATES = 4;

export interface FoundSession {
  source: SessionSource;
  transcript: Transcript;
}

function* candidates(
  agent: Agent,
  nativeId: string,
  file: string | null,
  places: Places,
): Iterable<SessionSource> {
  // Cursor's transcript is the poorest of its three copies, which its own discovery merges.
  const named = file !== null && agent.id !== 'cursor' && fileSource(agent.id, file);
  if (named) yield named;
  // Gemini's file names hold only the start of the id.
  const mark = agent.id === 'gemini' ? nativeId.slice(0, 8) : nativeId;
  yield* agent
    .discover(places)
    .filter(({ key }) => key.includes(mark))
    .sort((a, b) => a.key.length - b.key.length)
    .slice(0, MAX_CANDIDATES);
}

/** A subagent's hooks carry its parent's id and may name its own file. Null while nothing is written. */
export async function findSession(
  agent: Agent,
  { nativeId, transcript: file }: { nativeId: string; transcript: string | null },
  places: Places,
): Promise<FoundSession | null> {
  for (const source of candidates(agent, nativeId, file, places)) {
    const transcript = await agent.open(source, places).read();
    if (transcript && (source.file === file || transcript.nativeId === nativeId))
      return { source, transcript };
  }
  return null;
}

/** Only the lines that name the call are parsed, the last first. */
export async function callDetails({ agent, file }: SessionSource, callId: string): Promise<CallDetails> {
  const { detailsIn } = DESCRIPTORS[agent].hooks;
  if (!detailsIn) return {};
  const bytes = await readFile(file).catch(() => Buffer.alloc(0));
  for (let start = bytes.length; start > 0;) {
    const at = bytes.lastIndexOf(JSON.stringify(callId), start - 1);
    if (at < 0) break;
    start = bytes.lastIndexOf('\n', at) + 1;
    const end = bytes.indexOf('\n', at);
    const details = detailsIn(
      parseObject(bytes.toString('utf8', start, end < 0 ? undefined : end)) ?? {},
      callId,
    );
    if (details) return details;
  }
  return {};
}
