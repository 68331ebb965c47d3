// What a reader must find in a session whose script is known: a recording, or a sample of our own.
import { join, posix } from 'node:path';
import { expect } from 'vitest';
import type { Agent, Places } from '../../electron/agents/agent.ts';
import type { Transcript } from '../../electron/api/model/session.ts';
import { actionsOf, filesChanged } from '../../electron/agents/kit/describe.ts';
import { textsOf } from '../support/agent-home.ts';

export type Session = Transcript & { file: string };

export interface Facts {
  id: string;
  file: string;
  cwd: string;
  userMessages: string[];
  lastAssistantText: string | null;
  filesChanged: string[];
  failedCommands: string[];
  rateLimited: boolean;
  compacted: boolean;
  interrupted?: boolean;
  parentId?: string;
  childIds?: string[];
  delegatedPrompt?: string;
  result?: string;
  rateLimitVisibleInFile?: boolean;
  notOnDisk?: { userMessages?: string[]; rateLimited?: boolean };
}

/** What the script did, less what the agent never saves. */
function factsOnDisk(entry: Facts) {
  return {
    cwd: entry.cwd,
    parentId: entry.parentId ?? null,
    userMessages: entry.userMessages.filter((text) => !entry.notOnDisk?.userMessages?.includes(text)),
    lastAssistantText: entry.lastAssistantText,
    filesChanged: entry.filesChanged.map((path) => posix.resolve(entry.cwd, path)),
    failedCommands: entry.failedCommands,
    rateLimited: entry.rateLimited && entry.rateLimitVisibleInFile !== false && !entry.notOnDisk?.rateLimited,
    compacted: entry.compacted,
    skippedRecords: 0,
  };
}

function factsRead(transcript: Transcript) {
  return {
    cwd: transcript.cwd,
    parentId: transcript.parentId,
    userMessages: textsOf(transcript, 'user'),
    lastAssistantText: textsOf(transcript, 'assistant').at(-1) ?? null,
    filesChanged: filesChanged(transcript.rows),
    failedCommands: actionsOf(transcript.rows)
      .filter((row) => row.action === 'command' && row.outcome === 'failed')
      .map((row) => row.command),
    rateLimited: transcript.ending === 'limited',
    compacted: transcript.rows.some((row) => row.kind === 'compaction'),
    skippedRecords: transcript.skippedRecords,
  };
}

export async function sessionsIn(agent: Agent, places: Places) {
  const sessions: Session[] = [];
  for (const source of agent.discover(places)) {
    const transcript = await agent.open(source, places).read();
    if (transcript) sessions.push({ ...transcript, file: source.file });
  }
  return sessions;
}

const find = (sessions: Session[], id: string) => sessions.find((session) => session.nativeId === id);

/** Each of these once and no other, with every subagent under a session that exists. */
export function expectOnly(sessions: Session[], entries: Facts[]) {
  const listed = sessions.filter((session) => !session.parentId).map((session) => session.nativeId);
  const scripted = entries.filter((entry) => !entry.parentId).map((entry) => entry.id);
  expect(scripted).not.toEqual([]);
  expect(listed.sort()).toEqual(scripted.sort());
  expect(sessions.filter(({ parentId }) => parentId && !find(sessions, parentId))).toEqual([]);
}

export function expectFacts(sessions: Session[], entry: Facts, home: string) {
  const session = find(sessions, entry.id);
  if (!session) expect.fail(`${entry.id} was not found`);
  expect(session.file).toBe(join(home, entry.file));
  expect(factsRead(session)).toEqual(factsOnDisk(entry));
  expect(new Set(session.rows.map((row) => row.id)).size).toBe(session.rows.length);

  // A file cannot tell a killed turn from a running one.
  if (entry.interrupted) expect(['stopped', 'open']).toContain(session.ending);
  else if (!entry.rateLimited) expect(session.ending).toBe('completed');
  for (const id of entry.childIds ?? []) expect(find(sessions, id)?.parentId).toBe(entry.id);
  for (const text of [entry.delegatedPrompt, entry.result])
    if (text) expect(JSON.stringify(session.rows)).toContain(text);
}
