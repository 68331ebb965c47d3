import type { Usage } from '../../../api/model/session.ts';
import { asObject, asObjects, asString, isObject, type JsonObject } from '../../../base/json.ts';
import { NO_USAGE } from '../../kit/rows.ts';
import type { Conversation } from '../../kit/conversation.ts';
import { tokenCount, withoutCached } from '../../kit/usage-ledger.ts';

/** In the provider's spelling or in Continue's own. `input` still includes the cached tokens. */
function recordedUsage(usage: JsonObject): Usage {
  const details = asObject(usage.prompt_tokens_details ?? usage.promptTokensDetails);
  return {
    input: tokenCount(usage.prompt_tokens ?? usage.promptTokens),
    output: tokenCount(usage.completion_tokens ?? usage.completionTokens),
    cacheRead: tokenCount(details.cache_read_tokens ?? details.cached_tokens ?? details.cachedTokens),
    cacheWrite: tokenCount(details.cache_write_tokens ?? details.cacheWriteTokens),
  };
}

/**
 * Nothing marks a fork, but its own total starts from zero: replies beyond that total were replayed.
 * Costs are left out, because Continue makes them up for models that it does not know.
 */
export function countUsage(timeline: Conversation, session: JsonObject, turnsWereDeleted: boolean): void {
  const recorded = asObjects(session.history).map((item) => asObject(asObject(item.message).usage));
  const replies = recorded.map(recordedUsage);
  const hasTotal = isObject(session.usage);
  let { input, output } = recordedUsage(asObject(session.usage));
  const lastReplayed = replies.findLastIndex((reply) => {
    if (hasTotal && (reply.input > input || reply.output > output)) return true;
    input -= reply.input;
    output -= reply.output;
    return false;
  });
  for (const usage of recorded.slice(lastReplayed + 1))
    timeline.count(withoutCached(recordedUsage(usage)), { at: null, model: asString(usage.model) });
  if (hasTotal && turnsWereDeleted) timeline.count({ ...NO_USAGE, input, output }, { at: null, aside: true });
}
