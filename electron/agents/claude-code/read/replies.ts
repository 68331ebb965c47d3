// What an `assistant` row says besides its blocks.
import type { Ending } from '../../../api/model/session.ts';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { isLimitMessage } from '../../kit/rows.ts';
import { resetTimeIn } from '../../kit/reset-time.ts';
import { type Counts, tokenCount, type UsageLedger } from '../../kit/usage-ledger.ts';
import { QUESTION_TOOLS } from './tools.ts';

function usageOf(usage: JsonObject): Counts {
  return {
    input: tokenCount(usage.input_tokens),
    output: tokenCount(usage.output_tokens),
    cacheRead: tokenCount(usage.cache_read_input_tokens),
    cacheWrite: tokenCount(usage.cache_creation_input_tokens),
    longCacheWrite: tokenCount(asObject(usage.cache_creation).ephemeral_1h_input_tokens),
  };
}

/** An advisor's call and a compaction on the server are billed, but are not in the response's own counts. */
export function countReply(ledger: UsageLedger, record: JsonObject, at: number | null, aside: boolean): void {
  const message = asObject(record.message);
  const usage = asObject(message.usage);
  const [id, model] = [asString(message.id), asString(message.model)];
  asObjects(usage.iterations).forEach((step, index) => {
    if (step.type !== 'advisor_message' && step.type !== 'compaction') return;
    const facts = { at, id: id && `${id}.${index}`, model: asString(step.model) ?? model, aside: true };
    ledger.record(usageOf(step), facts);
  });
  ledger.record(usageOf(usage), { at, id, model, cost: record.costUSD, aside });
}

/** Older versions leave `stop_reason` null, so a reply that ends in text counts as finished. */
export function endingOf(message: JsonObject): Ending {
  const last = asObjects(message.content).at(-1);
  if (last?.type === 'tool_use') return QUESTION_TOOLS.includes(last.name) ? 'waiting' : 'open';
  if (last?.type === 'thinking' || last?.type === 'redacted_thinking') return 'open';
  return message.stop_reason === 'tool_use' || message.stop_reason === 'pause_turn' ? 'open' : 'completed';
}

export function isLimit(record: JsonObject, text: string): boolean {
  const marked = record.error === 'rate_limit' || record.apiErrorStatus === 429;
  return (marked || typeof record.apiErrorStatus !== 'number') && isLimitMessage(text, marked);
}

export function resetTimeOf(record: JsonObject, text: string, at: number | null): number | null {
  const seconds = asNumber(asObject(record.quotaLimits).resetsAt) ?? Number(/\|(\d{10})$/.exec(text)?.[1]);
  return seconds > 0 && seconds < 1e11 ? seconds * 1000 : resetTimeIn(text, at);
}
