import type { Usage } from '../../../api/model/session.ts';
import { asNumber, asObject, asString, isObject, type JsonObject } from '../../../base/json.ts';
import { tokenCount, type UsageLedger, withoutCached } from '../../kit/usage-ledger.ts';

function usageOf(recorded: unknown): Usage {
  const usage = asObject(recorded);
  return withoutCached({
    input: tokenCount(usage.input_tokens),
    output: tokenCount(usage.output_tokens),
    cacheRead: tokenCount(usage.cached_input_tokens),
    cacheWrite: tokenCount(usage.cache_write_input_tokens),
  });
}

/** A rollout's tokens, and the account's limits as last reported. */
export class Meter {
  /** When the last of the used-up windows ends; undefined while none is used up. */
  exhaustedUntil: number | null | undefined;
  private countsEachResponse = false;
  private lastTotal = 0;

  constructor(private readonly ledger: UsageLedger) {}

  response(payload: JsonObject, at: number | null, replayed: boolean): void {
    this.countsEachResponse = true;
    if (!replayed) this.ledger.record(asString(payload.response_id), usageOf(payload.usage), at);
  }

  /** All that older versions record. It repeats unchanged, so it counts only when the total moved. */
  runningCount({ info, rate_limits }: JsonObject, at: number | null, replayed: boolean): void {
    if (isObject(rate_limits)) this.noteLimits(rate_limits, at);
    if (this.countsEachResponse || !isObject(info)) return;
    const { input_tokens, output_tokens } = asObject(info.total_token_usage);
    const total = tokenCount(input_tokens) + tokenCount(output_tokens);
    if (total !== this.lastTotal && !replayed)
      this.ledger.record(undefined, usageOf(info.last_token_usage), at);
    this.lastTotal = total;
  }

  private noteLimits({ primary, secondary }: JsonObject, at: number | null): void {
    const resets = [asObject(primary), asObject(secondary)]
      .filter((window) => tokenCount(window.used_percent) >= 100)
      .map((window) => {
        const wait = asNumber(window.resets_in_seconds);
        return wait === undefined || at === null ? tokenCount(window.resets_at) * 1000 : at + wait * 1000;
      });
    this.exhaustedUntil = resets.length ? asNumber(Math.max(...resets)) || null : undefined;
  }
}
