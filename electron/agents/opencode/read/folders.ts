// Sessions from before the database: one JSON file for each session, message and part.
import { basename, dirname, join } from 'node:path';
import { setImmediate as pause } from 'node:timers/promises';
import type { AgentId } from '../../../api/model/session.ts';
import { fileSource, filesIn, foldersIn } from '../../kit/files/discovery.ts';
import { asObject, type JsonObject, parseObject } from '../../../base/json.ts';
import { MAX_RECORD_BYTES } from '../../../base/line-splitter.ts';
import type { SessionSource } from '../../agent.ts';
import type { Lost } from '../../kit/files/foreign-database.ts';
import { sideText } from '../../kit/files/side-files.ts';
import { stampOfAll, statOf } from '../../kit/files/stamps.ts';
import { WholeJson } from '../../kit/files/whole-file.ts';
import { splitInlineMessage } from './inline-parts.ts';
import { type Message, readMessage } from './message.ts';
import type { MessageCache, StoredSession } from './session.ts';

const MESSAGES_BETWEEN_PAUSES = 50;

export const idOfFile = (file: string): string => basename(file, '.json');
/** Ids sort by time. */
const recordsIn = (folder: string): string[] => filesIn(folder, '.json').sort();

interface Layout {
  messages: string;
  todos: string;
  partsOf(messageFile: string): string;
}

function layoutOf(infoFile: string): Layout {
  const id = idOfFile(infoFile);
  const sessions = dirname(dirname(infoFile));
  const storage = dirname(sessions);
  const perProject = basename(dirname(infoFile)) === 'info';
  const parts = perProject ? join(sessions, 'part', id) : join(storage, 'part');
  return {
    messages: join(perProject ? sessions : storage, 'message', id),
    todos: join(storage, 'todo', `${id}.json`),
    partsOf: (messageFile) => join(parts, idOfFile(messageFile)),
  };
}

/** The newer layout first: each migration copied the sessions and left the old files. */
export function infoFiles(dataFolder: string): string[] {
  return [
    ...foldersIn(join(dataFolder, 'storage', 'session')),
    ...foldersIn(join(dataFolder, 'project')).map((project) => join(project, 'storage', 'session', 'info')),
  ].flatMap(recordsIn);
}

export function folderSource(agent: AgentId, infoFile: string): SessionSource | null {
  const layout = layoutOf(infoFile);
  const last = recordsIn(layout.messages).at(-1);
  const growing = last ? [last, layout.partsOf(last), ...recordsIn(layout.partsOf(last))] : [];
  const source = fileSource(agent, infoFile, [layout.messages, layout.todos, ...growing]);
  // A copy is never restamped from its own list of files, which each new message changes.
  return source && { ...source };
}

function recordAt(file: string): JsonObject | Lost {
  return (
    parseObject(sideText(file)) ?? ((statOf(file)?.size ?? 0) > MAX_RECORD_BYTES ? 'oversized' : 'damaged')
  );
}

function loadMessage(file: string, partFiles: string[]): Message {
  const [id, record] = [idOfFile(file), recordAt(file)];
  if (typeof record !== 'string' && Array.isArray(record.parts))
    return readMessage(id, ...splitInlineMessage(id, record));
  const parts = partFiles.map((part) => ({ id: idOfFile(part), record: recordAt(part) }));
  return readMessage(id, record, parts);
}

/** Each call loads only the messages that changed. */
export function folderSession(infoFile: string): () => Promise<StoredSession> {
  const layout = layoutOf(infoFile);
  const [info, todos] = [new WholeJson(infoFile), new WholeJson(layout.todos)];
  let cache: MessageCache = new Map();
  return async () => {
    const fresh = new Map<string, { version: string; message: Message }>();
    for (const file of recordsIn(layout.messages)) {
      const partFiles = recordsIn(layout.partsOf(file));
      const [version, known] = [stampOfAll([file, ...partFiles]), cache.get(file)];
      const message = known?.version === version ? known.message : loadMessage(file, partFiles);
      const halfWritten = known && message.lost.length > known.message.lost.length;
      fresh.set(file, halfWritten ? known : { version, message });
      if (fresh.size % MESSAGES_BETWEEN_PAUSES === 0) await pause();
    }
    cache = fresh;
    return {
      id: idOfFile(infoFile),
      info: asObject(await info.read()),
      messages: [...fresh.values()].map(({ message }) => message),
      todos: await todos.readIfAny(),
    };
  };
}
