import type { Quota, Usage } from '../../../api/model/session.ts';
import { asNumber, asObject, asString, isObject, type JsonObject } from '../../../base/json.ts';
import type { Timeline } from '../../kit/timeline.ts';
import { tokenCount, withoutCached } from '../../kit/usage-ledger.ts';

function usageOf(recorded: unknown): Usage {
  const usage = asObject(recorded);
  return withoutCached({
    input: tokenCount(usage.input_tokens),
    output: tokenCount(usage.output_tokens),
    cacheRead: tokenCount(usage.cached_input_tokens),
    cacheWrite: tokenCount(usage.cache_write_input_tokens),
  });
}

function windowOf(window: JsonObject, at: number | null): Quota['windows'][number] {
  const wait = asNumber(window.resets_in_seconds);
  const resetsAt = wait === undefined || at === null ? tokenCount(window.resets_at) * 1000 : at + wait * 1000;
  return {
    usedPercent: tokenCount(window.used_percent),
    windowMinutes: asNumber(window.window_minutes) ?? null,
    resetsAt: asNumber(resetsAt) || null,
  };
}

/** A rollout's tokens, and the account's limits as last reported. */
export class Meter {
  /** When the last of the used-up windows ends; undefined while none is used up. */
  exhaustedUntil: number | null | undefined;
  quota: Quota | undefined;
  private countsEachResponse = false;
  private lastTotal = 0;

  constructor(private readonly timeline: Timeline) {}

  response(payload: JsonObject, at: number | null, replayed: boolean): void {
    this.countsEachResponse = true;
    const facts = {
      at,
      id: asString(payload.response_id),
      model: asString(payload.model) ?? this.timeline.model,
    };
    if (!replayed) this.timeline.ledger.record(usageOf(payload.usage), facts);
  }

  /** All that older versions record. It repeats unchanged, so it counts only when the total moved. */
  runningCount({ info, rate_limits }: JsonObject, at: number | null, replayed: boolean): void {
    if (isObject(rate_limits)) this.noteLimits(rate_limits, at, replayed);
    if (this.countsEachResponse || !isObject(info)) return;
    const { input_tokens, output_tokens } = asObject(info.total_token_usage);
    const total = tokenCount(input_tokens) + tokenCount(output_tokens);
    if (total !== this.lastTotal && !replayed)
      this.timeline.ledger.record(usageOf(info.last_token_usage), { at, model: this.timeline.model });
    this.lastTotal = total;
  }

  private noteLimits(
    { primary, secondary, limit_id }: JsonObject,
    at: number | null,
    replayed: boolean,
  ): void {
    const windows = [primary, secondary].filter(isObject).map((window) => windowOf(window, at));
    const resets = windows
      .filter(({ usedPercent }) => usedPercent >= 100)
      .map(({ resetsAt }) => resetsAt ?? 0);
    this.exhaustedUntil = resets.length ? Math.max(...resets) || null : undefined;
    // A copied record has the time of copying, and other ids are the limits of single models.
    if (windows.length && at !== null && !replayed && (limit_id ?? 'codex') === 'codex')
      this.quota = { at, windows };
  }
}
