// Where a session's file is, and the only ones that we write: copies. Its own fork writes nothing until the next message.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { asString, type JsonObject } from '../../../base/json.ts';
import { realFolder } from '../../../base/paths.ts';
import { fileSource, foldersIn } from '../../kit/files/discovery.ts';
import { recordsIn, writeRecords } from '../../kit/run/record-files.ts';
import type { Places } from '../../places.ts';
import type { SessionAddress, SessionSource } from '../../source.ts';
import { claudeFolders, roots } from '../folders.ts';
import { messageIdOf, recordIdOf } from '../message-ids.ts';

/** Past this it adds a hash of its own to a folder's name. */
const MAX_FOLDER_CHARS = 200;

export interface SessionFile {
  nativeId: string;
  file: string;
}

/** Where it will most likely write that session. */
export function sessionIn(cwd: string, places: Places, nativeId: string = randomUUID()): SessionFile {
  const name = realFolder(cwd)
    .normalize()
    .replace(/[^a-zA-Z0-9]/g, '-')
    .slice(0, MAX_FOLDER_CHARS);
  return { nativeId, file: join(claudeFolders(places)[0], 'projects', name, `${nativeId}.jsonl`) };
}

/** It moves a session's file when it enters a worktree. */
export function sourceOf({ nativeId, file }: SessionFile, places: Places): SessionSource | null {
  const found = existsSync(file)
    ? file
    : roots(places)
        .flatMap(foldersIn)
        .map((folder) => join(folder, `${nativeId}.jsonl`))
        .find((candidate) => existsSync(candidate));
  return found ? fileSource('claude-code', found) : null;
}

/** What waits in the source's queue is not the copy's. The queue's earlier log stays: some prompts are only there. */
async function* withEmptyQueue(
  records: AsyncIterable<JsonObject>,
  sessionId: string,
): AsyncGenerator<JsonObject> {
  const type = 'queue-operation';
  const sinceReply: JsonObject[] = [];
  let hasLog = false;
  for await (const record of records) {
    sinceReply.push(record);
    if (record.type !== 'assistant') continue;
    hasLog ||= sinceReply.some((one) => one.type === type);
    yield* sinceReply.splice(0);
  }
  if (hasLog) yield { type, operation: 'popAll', timestamp: new Date().toISOString(), sessionId };
  yield* sinceReply.filter((one) => one.type !== type);
}

/** With `last`, the copy ends at that record, but keeps a name that was given later. */
export async function copySession(
  source: SessionAddress,
  cwd: string,
  places: Places,
  last?: string,
): Promise<SessionFile> {
  const from = realFolder(source.cwd ?? cwd);
  const to = realFolder(cwd);
  const { nativeId, file: elsewhere } = sessionIn(cwd, places);
  const file = from === to ? join(dirname(source.file), `${nativeId}.jsonl`) : elsewhere;
  const moved = (folder: string): string =>
    `${folder}${sep}`.startsWith(from + sep) ? to + folder.slice(from.length) : folder;
  async function* copies(): AsyncGenerator<JsonObject> {
    let isPast = false;
    for await (const record of recordsIn(source.file)) {
      if (isPast && record.type !== 'custom-title') continue;
      yield {
        ...record,
        ...('sessionId' in record && { sessionId: nativeId }),
        ...(typeof record.cwd === 'string' && { cwd: moved(record.cwd) }),
        // As in its own forks: the source paid for this reply.
        ...(record.type === 'assistant' && { requestSessionId: record.requestSessionId ?? source.nativeId }),
      };
      isPast ||= last !== undefined && record.uuid === last;
    }
  }
  await writeRecords(file, withEmptyQueue(copies(), nativeId));
  return { nativeId, file };
}

/** A new session with all that came before the message. It has no file if nothing did. */
export async function copyBefore(
  messageId: string,
  source: SessionFile,
  cwd: string,
  places: Places,
): Promise<SessionFile | null> {
  for await (const record of recordsIn(source.file)) {
    if (messageIdOf(record) !== recordIdOf(messageId)) continue;
    const parent = asString(record.parentUuid);
    return parent ? copySession({ ...source, cwd }, cwd, places, parent) : sessionIn(cwd, places);
  }
  return null;
}
