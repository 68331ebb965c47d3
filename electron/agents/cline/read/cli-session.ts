// A session of the Cline CLI: its messages, a manifest and perhaps a compaction, each a JSON document.
import { basename, dirname, join } from 'node:path';
import type { Transcript } from '../../../api/model/session.ts';
import { asNumber, asObject, asObjects, asString, asTime, type JsonObject } from '../../../base/json.ts';
import type { SessionReader } from '../../agent.ts';
import { imageOf, type RowPlace } from '../../kit/blocks.ts';
import { contentBlocks, Conversation } from '../../kit/conversation.ts';
import { keepingRows } from '../../kit/same-rows.ts';
import { tokenCount, withoutCached } from '../../kit/usage-ledger.ts';
import { quietStat } from '../../kit/files/trail.ts';
import { WholeJson } from '../../kit/files/whole-file.ts';
import { addCalls, addResults } from './cli-tools.ts';

export const MESSAGES_SUFFIX = '.messages.json';
const TYPED = /^<user_input\b[^>]*>([^]*)<\/user_input>\s*$/;

/** A subagent's messages lie in its parent's folder and share its manifest. */
export function sideFilesOf(messagesFile: string): [manifest: string, compaction: string] {
  const folder = dirname(messagesFile);
  return [
    join(folder, `${basename(folder)}.json`),
    `${messagesFile.slice(0, -MESSAGES_SUFFIX.length)}.compaction.json`,
  ];
}

function textsOf(message: JsonObject): string[] {
  return contentBlocks(message.content).flatMap(
    (block) => (block.type === 'text' && asString(block.text)) || [],
  );
}

function addInput(timeline: Conversation, message: JsonObject, place: RowPlace): void {
  const blocks = contentBlocks(message.content);
  const results = blocks.filter((block) => block.type === 'tool_result');
  for (const result of results) {
    if (addResults(timeline, result, place.at)) timeline.ending = 'stopped';
    else if (timeline.ending === 'waiting') timeline.ending = 'open';
  }
  const { userRunSpan, displayRole } = asObject(message.metadata);
  if (userRunSpan === 0 || displayRole === 'system') return;
  const texts = textsOf(message);
  const typed = texts.flatMap((text) => TYPED.exec(text)?.[1] ?? []);
  if (results.length && !typed.length) return;
  const images = blocks.flatMap(({ mediaType, data }) => imageOf(mediaType, data));
  timeline.closeCalls('interrupted');
  timeline.prompt(place, (typed.length ? typed : texts).join('\n'), images);
}

function addReply(
  timeline: Conversation,
  message: JsonObject,
  { id, at }: RowPlace,
  cwd: string | null,
): void {
  if (asObject(message.metadata).displayRole === 'error') {
    timeline.fail({ id, at }, textsOf(message).join('\n'));
    return;
  }
  timeline.ending = 'completed';
  timeline.model = asString(asObject(message.modelInfo).id) ?? timeline.model;
  contentBlocks(message.content).forEach((block, index) => {
    const place = { id: index ? `${id}.${index}` : id, at };
    if (block.type === 'text') timeline.say('assistant', place, asString(block.text));
    else if (block.type === 'thinking') timeline.say('thinking', place, asString(block.thinking));
    else if (block.name === 'submit_and_exit')
      timeline.addReply(place, asString(asObject(block.input).summary), true);
    else if (block.type === 'tool_use') {
      addCalls(timeline, block, place, cwd);
      timeline.ending = block.name === 'ask_question' ? 'waiting' : 'open';
    } else if (block.type !== 'redacted_thinking') timeline.unknown.add('assistant', block.type);
  });
}

function countReply(timeline: Conversation, message: JsonObject, at: number | null): void {
  const metrics = asObject(message.metrics);
  const usage = withoutCached({
    input: tokenCount(metrics.inputTokens),
    output: tokenCount(metrics.outputTokens),
    cacheRead: tokenCount(metrics.cacheReadTokens),
    cacheWrite: tokenCount(metrics.cacheWriteTokens),
  });
  timeline.count(usage, { at, id: asString(message.id), cost: metrics.cost });
}

function addCompaction(timeline: Conversation, message: JsonObject | undefined): void {
  const { summary, tokensBefore, generatedAt } = asObject(message?.metadata);
  const at = asTime(generatedAt);
  timeline.compacted({ id: `compaction-${at ?? 0}`, at }, asString(summary), asNumber(tokensBefore) ?? null);
}

/** A prompt is saved only with its first reply. Until then the manifest has a session's first one. */
function addUnansweredPrompt(timeline: Conversation, manifest: JsonObject): void {
  if (manifest.status === 'idle') return;
  const prompt = asString(manifest.prompt) ?? '';
  timeline.prompt({ id: 'first-prompt', at: asTime(manifest.started_at) }, TYPED.exec(prompt)?.[1] ?? prompt);
}

/**
 * The manifest learns of a turn's start before the messages do, and of its end after they and our stop hook do.
 * So its word outweighs the last message only if something came after that message.
 */
function applyStatus(timeline: Conversation, status: unknown, isNewer: boolean, wasReminded: boolean): void {
  const wentOn = isNewer || (wasReminded && timeline.ending === 'completed');
  if (status === 'running' && wentOn && !['empty', 'waiting'].includes(timeline.ending))
    timeline.ending = 'open';
  // Escape during a reply leaves no other trace.
  if (status === 'idle' && isNewer && timeline.ending === 'open') timeline.ending = 'stopped';
  if (timeline.ending !== 'open' && timeline.ending !== 'waiting') return;
  if (status === 'cancelled') timeline.ending = 'stopped';
  else if (status === 'failed' || status === 'completed') timeline.ending = status;
}

/** `manifestAt` is null unless the manifest was written after the messages. */
function transcriptOf(
  file: string,
  log: JsonObject,
  manifest: JsonObject,
  side: JsonObject,
  manifestAt: number | null,
): Transcript | null {
  if (!Array.isArray(log.messages)) return null;
  const [folderId, fileId] = [basename(dirname(file)), basename(file, MESSAGES_SUFFIX)];
  const isSubagent = fileId !== folderId && log.agent !== 'lead';
  const timeline = new Conversation(isSubagent);
  const metadata = asObject(manifest.metadata);
  const cwd = asString(manifest.cwd) || null;
  // Undo and fork copy the earlier messages, which were counted in the session that they came from.
  const ownSince = (metadata.restoredFromSessionId ?? metadata.fork) ? asTime(manifest.started_at) : null;
  const isSummary = (message: JsonObject): boolean =>
    asObject(message.metadata).kind === 'compaction_summary';
  const compactedAfter = Math.min(asNumber(side.source_message_count) ?? 0, log.messages.length) - 1;

  timeline.cwd = cwd;
  timeline.model = asString(manifest.model) ?? null;
  timeline.each(log.messages, (message, index) => {
    const at = asTime(message.ts);
    const place = { id: asString(message.id) ?? `message-${index}`, at };
    if (isSummary(message)) addCompaction(timeline, message);
    else if (message.role === 'user') addInput(timeline, message, place);
    else if (message.role === 'assistant') addReply(timeline, message, place, cwd);
    else if (message.role !== 'system') timeline.skip('damaged');
    if (at === null || at >= (ownSince ?? at)) countReply(timeline, message, at);
    if (index === compactedAfter) addCompaction(timeline, asObjects(side.messages).find(isSummary));
    timeline.touch(at);
  });
  if (!log.messages.length && !isSubagent && ownSince === null) addUnansweredPrompt(timeline, manifest);
  const wasReminded = asObject(asObject(log.messages.at(-1)).metadata).userRunSpan === 0;
  if (!isSubagent) applyStatus(timeline, manifest.status, manifestAt !== null, wasReminded);
  // Until its first reply nothing else dates a turn, and a process that resumed the session would seem too young for it.
  if (!isSubagent && manifest.status === 'running') timeline.touch(manifestAt);
  return timeline.transcript({
    nativeId: asString(log.sessionId) || (isSubagent ? `${folderId}__${fileId}` : folderId),
    parentId: isSubagent ? asString(asObject(log.origin).parentThreadId) || folderId : null,
    cwd,
    title: (!isSubagent && asString(metadata.title)?.trim()) || null,
  });
}

export function openCliSession(file: string): SessionReader {
  const [manifestFile, compactionFile] = sideFilesOf(file);
  const [log, manifest, side] = [
    new WholeJson(file),
    new WholeJson(manifestFile),
    new WholeJson(compactionFile),
  ];
  return keepingRows(async () => {
    // Taken first, or the write that ends a turn could date the `running` that was read just before it.
    const manifestAt = quietStat(manifestFile)?.mtimeMs ?? 0;
    return transcriptOf(
      file,
      asObject(await log.read()),
      asObject(await manifest.readIfAny()),
      asObject(await side.readIfAny()),
      manifestAt > (quietStat(file)?.mtimeMs ?? 0) ? Math.floor(manifestAt) : null,
    );
  });
}
