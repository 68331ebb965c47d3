import type { Transcript, Usage, UsageSample } from '../../api/model/session.ts';
import { asNumber } from '../../base/json.ts';
import { addUsage, NO_USAGE } from './rows.ts';

export function tokenCount(value: unknown): number {
  return Math.max(0, asNumber(value) ?? 0);
}

/** For providers whose input count includes the cached tokens. */
export function withoutCached(usage: Usage): Usage {
  return { ...usage, input: Math.max(0, usage.input - usage.cacheRead - usage.cacheWrite) };
}

/** Usage by response. A response that is recorded again replaces its earlier counts. */
export class UsageLedger {
  private readonly responses = new Map<unknown, { sample: UsageSample; aside: boolean }>();

  /** `aside` is a response outside the main context, such as a subagent's: it adds to the total alone. */
  record(responseId: string | undefined, usage: Usage, at: number | null, aside: boolean = false): void {
    if (usage.input + usage.output + usage.cacheRead + usage.cacheWrite === 0) return;
    this.responses.set(responseId ?? this.responses.size, { sample: { ...usage, at }, aside });
  }

  clear(): void {
    this.responses.clear();
  }

  totals(): Pick<Transcript, 'usage' | 'samples'> {
    let usage = NO_USAGE;
    const samples: UsageSample[] = [];
    for (const { sample, aside } of this.responses.values()) {
      usage = addUsage(usage, sample);
      if (!aside) samples.push(sample);
    }
    return { usage, samples };
  }
}
