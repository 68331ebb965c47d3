import type { Usage } from '../../../api/model/session.ts';
import { asObject, asString, type JsonObject } from '../../../base/json.ts';
import type { RowPlace } from '../../kit/blocks.ts';
import { addUsage, NO_USAGE, subtractUsage } from '../../kit/rows.ts';
import type { Timeline } from '../../kit/timeline.ts';
import { tokenCount, withoutCached } from '../../kit/usage-ledger.ts';

function usageOf(recorded: unknown): Usage {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = asObject(recorded);
  return withoutCached({
    input: tokenCount(inputTokens),
    output: tokenCount(outputTokens),
    cacheRead: tokenCount(cacheReadTokens),
    cacheWrite: tokenCount(cacheWriteTokens),
  });
}

const sumOf = (totals: Map<string, Usage>): Usage => [...totals.values()].reduce(addUsage, NO_USAGE);

/** Current versions record each call. Older ones record a reply's output, and all else only at shutdown. */
export class Meter {
  private countsEachCall = false;
  /** This run's replies, which stand in until its totals are known. */
  private replies = new Map<string, number>();
  private lastTotals = new Map<string, Usage>();

  constructor(private readonly timeline: Timeline) {}

  call(usage: JsonObject, place: RowPlace, aside: boolean, replayed: boolean): void {
    this.countsEachCall = true;
    const model = asString(usage.model) ?? this.timeline.model;
    if (!replayed) this.timeline.ledger.record(usageOf(usage), { ...place, model, aside });
  }

  reply({ outputTokens, model }: JsonObject, place: RowPlace): void {
    if (this.countsEachCall) return;
    const facts = { ...place, model: asString(model) ?? this.timeline.model, aside: true };
    this.replies.set(place.id, tokenCount(outputTokens));
    this.timeline.ledger.record({ ...NO_USAGE, output: tokenCount(outputTokens) }, facts);
  }

  resumed(): void {
    this.replies.clear();
  }

  shutdown({ modelMetrics }: JsonObject, { id, at }: RowPlace): void {
    const { ledger } = this.timeline;
    const totals = new Map(
      Object.entries(asObject(modelMetrics)).map(([model, metrics]) => [
        model,
        usageOf(asObject(metrics).usage),
      ]),
    );
    if (this.countsEachCall || !totals.size) return;
    const counted = this.continuesLastTotals(totals) ? this.lastTotals : undefined;
    for (const reply of this.replies.keys()) ledger.forget(reply);
    for (const [model, usage] of totals) {
      const spent = subtractUsage(usage, counted?.get(model) ?? NO_USAGE);
      ledger.record(spent, { at, id: `${id}.${model}`, model, aside: true });
    }
    this.lastTotals = totals;
    this.replies.clear();
  }

  /** Some versions start again from zero on a resume. Their totals cannot hold both the last run and this one. */
  private continuesLastTotals(totals: Map<string, Usage>): boolean {
    const [before, now] = [sumOf(this.lastTotals), sumOf(totals)];
    const replied = [...this.replies.values()].reduce((sum, output) => sum + output, 0);
    return (
      now.output >= before.output + replied && now.input >= before.input && now.cacheRead >= before.cacheRead
    );
  }
}
