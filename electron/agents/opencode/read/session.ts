// Puts an OpenCode session together from its messages, wherever they were stored.
import type { Ending, Transcript } from '../../../api/model/session.ts';
import { asObject, asObjects, asString, asTime, type JsonObject } from '../../../base/json.ts';
import { addPrompt } from '../../acp/messages.ts';
import { userRow } from '../../kit/blocks.ts';
import { Conversation } from '../../kit/conversation.ts';
import { planSteps } from '../../kit/plan-steps.ts';
import type { Message } from './message.ts';

const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-\d\d-\d\dT/;
const ATTACHED = /^\[Attached [\w/.+-]+: .*\]$\n?/gm;

export interface StoredSession {
  id: string;
  /** In the shape of the JSON layout. */
  info: JsonObject;
  messages: Message[];
  todos: unknown;
}

/** Messages by id, each with the version of its records that was read. */
export type MessageCache = ReadonlyMap<string, { version: string; message: Message }>;

/** `run` stores an argument that has spaces in quotes, with a backslash before each quote inside. */
function unquoted(text: string, startedByRun: boolean): string {
  const inner = text.slice(1, -1);
  const wrapped =
    text.startsWith('"') && text.endsWith('"') && inner.includes(' ') && !/(?<!\\)"/.test(inner);
  return wrapped && (startedByRun || inner.includes('\\"')) ? inner.replaceAll('\\"', '"') : text;
}

/** An undo leaves its messages in place until the next prompt. */
function withoutUndone(messages: Message[], revert: JsonObject): Message[] {
  const index = messages.findIndex(({ id }) => id === revert.messageID);
  const [first, partId] = [messages[index], asString(revert.partID)];
  if (!first) return messages;
  const shown = first.shown.filter((item) => partId !== undefined && item.partId < partId);
  const kept = [...messages.slice(0, index), ...(shown.length ? [{ ...first, shown }] : [])];
  return kept.map((message, position) =>
    position === kept.length - 1 && message.ending === 'open' ? { ...message, ending: 'stopped' } : message,
  );
}

/** After an automatic compaction, the agent may store the last prompt again, with a line in place of each image. */
function withoutResent(messages: Message[]): Message[] {
  let last = '';
  return messages.map((message, index) => {
    const [item] = message.shown;
    if (!item || !('typed' in item) || message.compactedBy) return message;
    const typed = item.typed.replace(ATTACHED, '').trim();
    const [request, summary] = [messages[index - 2], messages[index - 1]];
    const goesOn = request?.compactedBy === 'agent' && summary?.summary && summary.ending === 'completed';
    // Kilo marks the text of its copy as its own, but not the images.
    if (goesOn && (typed === last || typed === '')) return { ...message, shown: [] };
    last = typed;
    return message;
  });
}

/** From when a session's usage is its own. The copy that our rewind keeps is marked with an earlier time than its start. */
export function ownSinceOf(id: string, info: JsonObject): number | null {
  const mark = asObject(asObject(info.metadata).pickleHud);
  return asTime(mark.id === id ? mark.since : asObject(info.time).created);
}

export function transcriptOf({ id, info, messages, todos }: StoredSession): Transcript {
  const parentId = asString(info.parentID) || null;
  const timeline = new Conversation(parentId !== null);
  const createdAt = asTime(asObject(info.time).created);
  const ownSince = ownSinceOf(id, info);
  // Nobody is there to answer in a `run`, so it denies questions.
  const startedByRun = asObjects(info.permission).some(
    (rule) => rule.permission === 'question' && rule.action === 'deny',
  );

  for (const { id: messageId, at, endedAt, usage, cost, role, model } of messages) {
    // A fork copies its parent's messages with their times, and they were counted there.
    const replayed = at !== null && ownSince !== null && at < ownSince;
    if (role === 'assistant' && !replayed)
      timeline.count(usage, { at: endedAt ?? at, id: messageId, model, cost });
    timeline.touch(endedAt ?? at);
  }

  let ownShell = false;
  let context: number | null = null;
  let beforeCompaction: Ending | undefined;
  for (const message of withoutResent(withoutUndone(messages, asObject(info.revert)))) {
    for (const reason of message.lost) timeline.skip(reason);
    for (const type of message.unknownParts) timeline.unknown.add('part', type);
    if (message.role === 'assistant') timeline.closeCalls('interrupted');
    else if (message.role !== 'user' && message.role !== undefined)
      timeline.unknown.add('message', message.role);
    for (const item of message.shown) {
      if ('typed' in item) {
        const text = unquoted(item.typed, startedByRun);
        const row = parentId === null && userRow(message, text, item.images);
        if (row) addPrompt(timeline, row);
        else timeline.prompt(message, text, item.images);
      } else
        timeline.add(ownShell && item.row.kind === 'action' ? { ...item.row, byPerson: 'shared' } : item.row);
    }
    if (message.summary && message.ending === 'completed')
      timeline.compacted(message, message.summary, context);
    if (message.error)
      timeline.say('error', { id: `${message.id}.error`, at: message.endedAt }, message.error.text);

    const { input, output, cacheRead, cacheWrite } = message.usage;
    context = input + output + cacheRead + cacheWrite || context;
    ownShell = message.announcesOwnShell;
    // A compaction that the person asked for is no turn, so one that is cut short leaves nothing to carry on.
    const isCutShort = message.ending === 'stopped' || message.ending === 'failed';
    const ending = (isCutShort && beforeCompaction) || message.ending;
    beforeCompaction = message.compactedBy === 'person' ? timeline.ending : undefined;
    timeline.ending = ending;
    timeline.limitResetsAt = message.error?.resetsAt ?? null;
    timeline.model = message.model ?? timeline.model;
  }

  timeline.plan = planSteps(todos, 'content');
  timeline.touch(createdAt);
  const title = asString(info.title)?.trim();
  return timeline.transcript({
    nativeId: id,
    parentId,
    cwd: asString(info.directory) || (messages.find(({ cwd }) => cwd)?.cwd ?? null),
    title: title && !PLACEHOLDER_TITLE.test(title) ? title : null,
  });
}
