// What the index takes from a transcript. Plain data, since a helper thread may be the one that read it.
import type { SessionSource } from '../../agents/agent.ts';
import { titleOf } from '../../agents/kit/describe.ts';
import type { Transcript, UsageSample } from '../../api/model/session.ts';
import { passagesOf } from '../blocks/passages.ts';
import { usageBlocksOf } from '../blocks/usage-blocks.ts';
import type { Block } from '../blocks/blocks.ts';
import { factsOf, type SessionFacts } from './entry.ts';

export interface Reading<Form = Block> {
  session: SessionFacts | null;
  blocks: readonly Form[];
}

/** A reading without the text. */
export interface Summary {
  session: SessionFacts | null;
  blocks?: undefined;
}

/** The last read of a session that is being followed, and how many of its rows still stand. */
export interface Earlier {
  blocks: readonly Block[];
  samples: readonly UsageSample[];
  sharedRows: number;
}

/** `before` is as for `factsOf`. */
export function readingOf(
  source: SessionSource,
  transcript: Transcript | null,
  before: SessionFacts | null | undefined,
  earlier?: Earlier,
): Reading {
  if (!transcript) return { session: null, blocks: [] };
  const passages = passagesOf(titleOf(transcript), transcript.rows, earlier?.blocks, earlier?.sharedRows);
  return {
    session: factsOf(source, transcript, before, passages.length),
    blocks: [...passages, ...usageBlocksOf(transcript, earlier?.blocks, earlier?.samples)],
  };
}

export function summaryOf(
  source: SessionSource,
  transcript: Transcript | null,
  before: SessionFacts | null | undefined,
): Summary {
  return { session: transcript && factsOf(source, transcript, before, before?.passageCount ?? 0) };
}
