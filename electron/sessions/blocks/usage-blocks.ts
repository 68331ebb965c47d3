// A session's model responses as the index stores them, so that usage is summed without reading a file.
import type { Transcript, UsageSample } from '../../api/model/session.ts';
import { type Block, blockOf, keptBlocks } from './blocks.ts';

const SAMPLES_PER_BLOCK = 100;

type Stored = [
  id: string | null,
  at: number | null,
  model: string | null,
  cost: number | null,
  input: number,
  output: number,
  cacheRead: number,
  cacheWrite: number,
  aside: number,
  longCacheWrite: number,
];

export type Spending = Pick<Transcript, 'samples' | 'usage' | 'cost'>;

function stored(sample: UsageSample): Stored {
  const { id = null, at, model = null, cost = null, input, output, cacheRead, cacheWrite } = sample;
  return [
    id,
    at,
    model,
    cost,
    input,
    output,
    cacheRead,
    cacheWrite,
    sample.aside ? 1 : 0,
    sample.longCacheWrite ?? 0,
  ];
}

function sampleOf([
  id,
  at,
  model,
  cost,
  input,
  output,
  cacheRead,
  cacheWrite,
  aside,
  long,
]: Stored): UsageSample {
  return {
    id: id ?? undefined,
    at,
    model: model ?? undefined,
    cost: cost ?? undefined,
    input,
    output,
    cacheRead,
    cacheWrite,
    longCacheWrite: long,
    aside: aside === 1,
  };
}

/** With the blocks and samples of an earlier read, the samples that are still the same are not stored again. */
export function usageBlocksOf(
  { samples, usage, cost }: Spending,
  earlier: readonly Block[] = [],
  earlierSamples: readonly UsageSample[] = [],
): Block[] {
  const changed = samples.findIndex((sample, at) => sample !== earlierSamples[at]);
  const blocks = keptBlocks(earlier, 'usage', changed === -1 ? samples.length : changed);
  for (let start = blocks.length * SAMPLES_PER_BLOCK; start < samples.length; start += SAMPLES_PER_BLOCK) {
    const end = start + SAMPLES_PER_BLOCK;
    const text = JSON.stringify(samples.slice(start, end).map(stored));
    blocks.push(blockOf('usage', blocks.length, text, [], end <= samples.length ? end : Infinity));
  }
  return [...blocks, blockOf('totals', 0, JSON.stringify({ usage, cost }))];
}

/** Null while the source is still being written. */
export function spendingOf(blocks: readonly string[]): Spending | null {
  const totals = blocks.at(-1);
  if (!totals?.startsWith('{')) return null;
  const samples = blocks.slice(0, -1).flatMap((text) => (JSON.parse(text) as Stored[]).map(sampleOf));
  return { ...(JSON.parse(totals) as Omit<Spending, 'samples'>), samples };
}
