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

export type Counts = Usage & Pick<UsageSample, 'longCacheWrite'>;

/** What is known of a response besides its counts. */
export interface SampleFacts {
  at: number | null;
  id?: string;
  model?: string | null;
  cost?: unknown;
  aside?: boolean;
}

/** Usage by response. A response that is recorded again replaces its earlier counts. */
export class UsageLedger {
  private readonly responses = new Map<unknown, UsageSample>();

  record(usage: Counts, { at, id, model, cost, aside }: SampleFacts): void {
    const { input, output, cacheRead, cacheWrite, longCacheWrite } = usage;
    if (input + output + cacheRead + cacheWrite + tokenCount(cost) === 0) return;
    const sample: UsageSample = { input, output, cacheRead, cacheWrite, at };
    if (longCacheWrite) sample.longCacheWrite = Math.min(longCacheWrite, cacheWrite);
    if (id) sample.id = id;
    if (model) sample.model = model;
    if (asNumber(cost) !== undefined) sample.cost = tokenCount(cost);
    if (aside) sample.aside = true;
    this.responses.set(id || Symbol(), sample);
  }

  forget(id: string): void {
    this.responses.delete(id);
  }

  clear(): void {
    this.responses.clear();
  }

  totals(): Pick<Transcript, 'usage' | 'samples' | 'cost'> {
    const samples = [...this.responses.values()];
    const cost = samples.reduce<number | null>(
      (sum, sample) => (sample.cost === undefined ? sum : (sum ?? 0) + sample.cost),
      null,
    );
    return { usage: samples.reduce<Usage>(addUsage, NO_USAGE), samples, cost };
  }
}
