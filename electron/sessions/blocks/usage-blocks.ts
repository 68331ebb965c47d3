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

/** By position, since taking an array apart goes through its iterator, and there may be millions. */
function sampleOf(sample: Stored): UsageSample {
  return {
    id: sample[0] ?? undefined,
    at: sample[1],
    model: sample[2] ?? undefined,
    cost: sample[3] ?? undefined,
    input: sample[4],
    output: sample[5],
    cacheRead: sample[6],
    cacheWrite: sample[7],
    aside: sample[8] === 1,
    longCacheWrite: sample[9],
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
  const samples: UsageSample[] = [];
  for (const text of blocks.slice(0, -1))
    for (const sample of JSON.parse(text) as Stored[]) samples.push(sampleOf(sample));
  return { ...(JSON.parse(totals) as Omit<Spending, 'samples'>), samples };
}
