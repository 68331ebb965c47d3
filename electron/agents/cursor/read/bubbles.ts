// The editor keeps a chat as bubbles: one for each prompt, reply, thought or tool call.
import type { ActionRow, Outcome } from '../../../api/model/session.ts';
import {
  asNumber,
  asObject,
  asObjects,
  asString,
  asTime,
  type JsonObject,
  parseObject,
} from '../../../base/json.ts';
import { clip, NO_USAGE } from '../../kit/rows.ts';
import type { RowPlace } from '../../kit/blocks.ts';
import { Conversation } from '../../kit/conversation.ts';
import { planSteps } from '../../kit/plan-steps.ts';
import { hunksOf } from '../../kit/tool-calls.ts';
import { toolRow } from '../../kit/tool-row.ts';
import { tokenCount } from '../../kit/usage-ledger.ts';
import type { EditorChat } from './editor-database.ts';
import { questionAnswers } from './questions.ts';
import { TOOLS } from './tools.ts';

const PROMPT_BUBBLE = 1;

/** A call's fields are JSON inside JSON. */
const nested = (value: unknown): JsonObject => parseObject(asString(value) ?? '') ?? asObject(value);

function outcomeOf(call: JsonObject, result: JsonObject): Outcome {
  if (call.status === 'cancelled' || call.userDecision === 'rejected' || result.rejected)
    return 'interrupted';
  if (call.status === 'error' || asNumber(result.exitCodeV2 ?? result.exitCode)) return 'failed';
  return call.status === 'completed' ? 'ok' : 'running';
}

const argumentsOf = (call: JsonObject): JsonObject => ({ ...nested(call.params), ...nested(call.rawArgs) });

function actionOf(call: JsonObject, tool: string, place: RowPlace, cwd: string | null): ActionRow {
  const row = toolRow(TOOLS, tool, argumentsOf(call), { ...place, cwd });
  const result = nested(call.result);
  const error = asString(nested(call.error).clientVisibleErrorMessage) ?? asString(call.error);
  const output = error ?? asString(result.output) ?? asString(result.contents);
  const chunks = asObjects(asObject(result.diff).chunks);
  const diff = hunksOf(chunks.map((chunk) => `@@\n${asString(chunk.diffString) ?? ''}`).join('\n'));
  return {
    ...row,
    outcome: outcomeOf(call, result),
    ...(output && { output: clip(output) }),
    ...(diff && { diff }),
  };
}

function addReply(
  timeline: Conversation,
  bubble: JsonObject,
  { id, at }: RowPlace,
  cwd: string | null,
): void {
  const call = asObject(bubble.toolFormerData);
  const error = asObject(bubble.errorDetails);
  timeline.say('thinking', { id: `${id}.thinking`, at }, asString(asObject(bubble.thinking).text));
  timeline.say('assistant', { id, at }, asString(bubble.text));
  if (call.name === 'create_plan') timeline.addPlan({ id, at }, asString(argumentsOf(call).plan));
  if (typeof call.name === 'string') timeline.add(actionOf(call, call.name, { id: `${id}.call`, at }, cwd));
  if (call.name === 'ask_question')
    timeline.addAnswers(
      { id, at },
      questionAnswers(argumentsOf(call).questions, asObjects(nested(call.result).answers)),
    );
  if (typeof error.message === 'string') timeline.fail({ id: `${id}.error`, at }, error.message);
  else if (timeline.lastRow?.kind !== 'error') timeline.ending = 'open';
}

export function timelineOf(
  { chat, bubbles }: EditorChat,
  cwd: string | null,
  isSubagent: boolean,
): Conversation {
  const timeline = new Conversation(isSubagent);
  const createdAt = asTime(chat.createdAt);
  timeline.model = asString(asObject(chat.modelConfig).modelName) ?? null;
  bubbles.forEach((bubble, index) => {
    if (typeof bubble === 'string') {
      timeline.skip(bubble);
      return;
    }
    const at = asTime(bubble.createdAt ?? bubble.timestamp);
    const place = { id: asString(bubble.bubbleId) ?? `bubble-${index}`, at };
    if (bubble.type === PROMPT_BUBBLE) {
      timeline.closeCalls('interrupted');
      if (bubble.isSimulatedMsg) timeline.say('system', place, asString(bubble.text));
      else timeline.prompt(place, asString(bubble.text) || (asString(bubble.rawText) ?? ''));
    } else addReply(timeline, bubble, place, cwd);
    timeline.model = asString(asObject(bubble.modelInfo).modelName) ?? timeline.model;
    // A duplicated chat copies its bubbles with their times, and they were counted in the original.
    if (at !== null && createdAt !== null && at < createdAt) return;
    const { inputTokens, outputTokens } = asObject(bubble.tokenCount);
    const usage = { ...NO_USAGE, input: tokenCount(inputTokens), output: tokenCount(outputTokens) };
    timeline.count(usage, { at: at ?? createdAt, id: asString(bubble.bubbleId) });
  });

  const generating =
    chat.status === 'generating' ||
    (Array.isArray(chat.generatingBubbleIds) && chat.generatingBubbleIds.length > 0);
  if (timeline.ending === 'open' && !generating) {
    if (chat.status === 'aborted') timeline.ending = 'stopped';
    else if (
      timeline.lastRow?.kind === 'assistant' ||
      (chat.status === 'completed' && timeline.lastRow?.kind !== 'user')
    )
      timeline.ending = 'completed';
  }
  timeline.plan = planSteps(chat.todos, 'content');
  timeline.touch(asTime(chat.lastUpdatedAt) ?? createdAt);
  return timeline;
}
