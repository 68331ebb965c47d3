import type { DrivingFacts, Transcript } from '../../api/model/session.ts';

/** What the rows alone tell. A reader that knows more lays that over it. */
export function drivingFactsIn({ rows, samples, ending, updatedAt }: Transcript): DrivingFacts {
  const last = rows.findLast(({ kind }) => kind !== 'system' && kind !== 'compaction');
  const fromModel = rows.findLast(({ kind }) => kind !== 'system' && kind !== 'user' && kind !== 'error');
  // Until the model is asked again, the last figure is of what the compaction replaced.
  const sample = fromModel?.kind === 'compaction' ? undefined : samples.findLast(({ aside }) => !aside);
  return {
    ...{
      leaf: rows.at(-1)?.id ?? null,
      turnIsOurs: false,
      receipts: {},
      openCalls: {},
      lastReplyAt: 0,
    },
    ...{ branches: [], rewoundFrom: null, forks: 0, joins: 0, parents: {}, model: null, thinkingLevel: null },
    turnEntry: last ? `${last.id} ${ending}` : null,
    turnEntryAt: updatedAt,
    contextTokens: sample ? sample.input + sample.output + sample.cacheRead + sample.cacheWrite : null,
  };
}
