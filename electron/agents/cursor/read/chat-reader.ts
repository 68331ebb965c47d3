// One chat can be in the editor's database, a CLI store and a transcript. The fullest gives the rows.
import { dirname, join } from 'node:path';
import { Refusal } from '../../../api/language.ts';
import type { Row, Transcript } from '../../../api/model/session.ts';
import { asObject, asString, type JsonObject } from '../../../base/json.ts';
import { JsonlTail } from '../../kit/files/jsonl-tail.ts';
import { absolutePath } from '../../kit/rows.ts';
import type { Places, SessionSource } from '../../agent.ts';
import { isBusy } from '../../kit/files/foreign-database.ts';
import { sideObject } from '../../kit/files/side-files.ts';
import { statOf } from '../../kit/files/stamps.ts';
import { readWhole } from '../../kit/files/whole-file.ts';
import { timelineOf } from './bubbles.ts';
import { editorChat } from './editor-database.ts';
import {
  editorDatabase,
  isStore,
  isTranscript,
  jsonLinesFirst,
  parentOf,
  projectOf,
  stores,
  transcripts,
} from './locations.ts';
import { MessageLog } from './messages.ts';
import { storedChat } from './store.ts';
import { recordsInText } from './text-transcript.ts';
import { editorChatFolder, transcriptFolder } from './working-folder.ts';
import { commandFacts } from '../../kit/command-facts.ts';

const PLACEHOLDER_TITLE = /^New (Agent|Chat)$/;
/** Outside the editor only prompts carry a time, so the file's own is the better one. */
const UNTIMED = { updatedAt: null };

interface Copy extends Transcript {
  /** Cursor itself has said how the last turn ended. */
  turnEnded?: boolean;
}
type ReadCopy = () => Promise<Copy | null>;

function titleIn(...names: unknown[]): string | null {
  return (
    names.map((name) => asString(name)?.trim()).find((name) => name && !PLACEHOLDER_TITLE.test(name)) ?? null
  );
}

function parentIn({ subagentInfo }: JsonObject): string | null {
  const { parentComposerId, parentAgentId } = asObject(subagentInfo);
  return asString(parentComposerId ?? parentAgentId) || null;
}

function editorCopy(file: string, nativeId: string, knownParent: string | null): ReadCopy {
  const load = editorChat(file, nativeId);
  return async () => {
    const loaded = await load();
    if (typeof loaded === 'string')
      throw new Refusal('The record of this chat in {{file}} is damaged or too large.', { file });
    if (!loaded) return null;
    const { chat, header } = loaded;
    const parentId = parentIn(chat) ?? parentIn(header) ?? knownParent;
    const cwd = loaded.bubbles.length ? editorChatFolder(file, nativeId, loaded) : null;
    const title = titleIn(chat.name, header.name);
    return timelineOf(loaded, cwd, parentId !== null).transcript({ nativeId, parentId, cwd, title });
  };
}

function storeCopy(file: string, nativeId: string, knownParent: string | null): ReadCopy {
  const parent = (meta: JsonObject): string | null => parentIn(meta) ?? knownParent;
  const load = storedChat(file, (meta) => parent(meta) !== null);
  return async () => {
    const { meta, log } = await load();
    const cwd = asString(sideObject(join(dirname(file), 'meta.json')).cwd) || log.statedFolder;
    log.timeline.model = asString(meta.lastUsedModel) ?? null;
    const header = { nativeId, parentId: parent(meta), cwd, title: titleIn(meta.name) };
    return { ...log.timeline.transcript(header), ...UNTIMED };
  };
}

function transcriptCopy(file: string, nativeId: string, places: Places): ReadCopy {
  const parentId = parentOf(file);
  const newLog = (): MessageLog => new MessageLog(parentId !== null, false);
  const tail = new JsonlTail(file, newLog);
  const readText = async (): Promise<MessageLog> => {
    const log = newLog();
    for (const record of recordsInText(await readWhole(file))) log.add(record);
    return log;
  };
  return async () => {
    const { timeline, namedPaths, turnEnded } = await (file.endsWith('.txt') ? readText() : tail.read());
    const cwd = transcriptFolder(projectOf(file), namedPaths, places.projects);
    return { ...timeline.transcript({ nativeId, parentId, cwd, title: null }), ...UNTIMED, turnEnded };
  };
}

function resolved(row: Row, cwd: string | null): Row {
  if (row.kind === 'action' && row.command) {
    const { cwd: folder, ...rest } = row;
    return { ...rest, ...commandFacts(row.command, cwd, folder) };
  }
  if (row.kind !== 'action' || !row.path) return row;
  const paths = row.paths?.map((path) => absolutePath(cwd, path));
  return { ...row, path: absolutePath(cwd, row.path), ...(paths && { paths }) };
}

function merge(copies: Copy[]): Transcript | null {
  const fullest = copies.find(({ rows }) => rows.length);
  if (!fullest) return null;
  const { turnEnded: _, ...transcript } = fullest;
  const stated = (field: 'cwd' | 'title' | 'model' | 'parentId'): string | null =>
    copies.map((copy) => copy[field]).find(Boolean) ?? null;
  const prompts = ({ rows }: Transcript): number =>
    rows.filter((row) => row.kind === 'user' && !row.answers).length;
  const ended = copies.find((copy) => copy.turnEnded && prompts(copy) === prompts(fullest));
  const error = ended !== fullest && fullest.rows.at(-1)?.kind !== 'error' ? ended?.rows.at(-1) : undefined;
  const cwd = stated('cwd');
  return {
    ...transcript,
    cwd,
    title: stated('title'),
    model: stated('model'),
    parentId: stated('parentId'),
    rows: [...fullest.rows.map((row) => resolved(row, cwd)), ...(error?.kind === 'error' ? [error] : [])],
    ending: (ended ?? fullest).ending,
  };
}

/** The source's key is the chat's id, and it watches every copy, fullest first. */
export function chatReader(
  { key: id, watch }: SessionSource,
  places: Places,
): () => Promise<Transcript | null> {
  const database = editorDatabase(places);
  const copies = new Map<string, ReadCopy>();
  const files = new Set(watch);
  const parent = watch.filter(isTranscript).map(parentOf).find(Boolean) ?? null;
  const openCopy = (file: string): ReadCopy => {
    if (isTranscript(file)) return transcriptCopy(file, id, places);
    return isStore(file) ? storeCopy(file, id, parent) : editorCopy(file, id, parent);
  };

  return async () => {
    // Cursor writes the copies at different times, so one may have appeared since the last read.
    if (copies.size)
      for (const file of [database, ...stores(places, id), ...transcripts(places, id)]) files.add(file);
    const present = [...files].filter((file) => statOf(file));
    const logs = present.filter(isTranscript).sort(jsonLinesFirst);
    const found: Copy[] = [];
    const failures: unknown[] = [];
    for (const file of [...present.filter((one) => one === database), ...present.filter(isStore), ...logs]) {
      const read = copies.get(file) ?? openCopy(file);
      copies.set(file, read);
      const copy = await read().catch((error: unknown) => {
        // A busy database will be readable again, and a thinner copy must not be taken for the whole.
        if (isBusy(error)) throw error;
        failures.push(error);
      });
      if (copy) found.push(copy);
    }
    const transcript = merge(found);
    if (!transcript && failures.length) throw failures[0];
    return transcript && { ...transcript, skippedRecords: transcript.skippedRecords + failures.length };
  };
}
