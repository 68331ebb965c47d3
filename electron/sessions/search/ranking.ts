// BM25 over whole sessions, where a term's frequency is the weight of the passages that hold it.
import type { TextKind } from '../blocks/blocks.ts';

const WEIGHTS: Record<TextKind, number> = { title: 3, typed: 2, said: 1, done: 0.4 };
/** A title that matches is in the list already, and a prompt or a reply reads better than a command. */
const SHOWN_FIRST: Record<TextKind, number> = { title: 0.3, typed: 1.1, said: 1, done: 0.8 };
const SUBAGENT_WEIGHT = 0.5;
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.6;
/** What it adds that terms are in one passage. */
const TOGETHER = 0.5;

export interface MatchedPassage {
  kind: TextKind;
  inSubagent: boolean;
  /** For each term: 1 where the passage has it, less for a loose match, 0 where it is absent. */
  strengths: number[];
}

export interface Candidate<Passage extends MatchedPassage> {
  /** In passages. */
  length: number;
  passages: Passage[];
}

function sum<Item>(items: readonly Item[], valueOf: (item: Item, at: number) => number): number {
  return items.reduce((total, item, at) => total + valueOf(item, at), 0);
}

function weightOf({ kind, inSubagent }: MatchedPassage): number {
  return WEIGHTS[kind] * (inSubagent ? SUBAGENT_WEIGHT : 1);
}

/** Those with every term, or else those with any, each with the passage to show. Ties keep their order. */
export function rank<Session extends Candidate<MatchedPassage>>(
  sessions: readonly Session[],
  required: readonly boolean[],
  /** What was searched, matching or not. */
  all: { sessions: number; passages: number },
): [Session, Session['passages'][number]][] {
  const meanLength = all.passages / all.sessions || 1;
  const matched = sessions.map((session) => ({
    session,
    counts: required.map((_, term) =>
      sum(session.passages, (one) => weightOf(one) * (one.strengths[term] ?? 0)),
    ),
  }));
  const rarities = required.map((_, term) => {
    const holders = matched.filter(({ counts }) => counts[term]).length;
    // `all` leaves out a subagent whose parent is gone.
    return Math.log(1 + (Math.max(0, all.sessions - holders) + 0.5) / (holders + 0.5));
  });
  const weighed = (values: readonly number[]): number =>
    sum(values, (value, term) => value * (rarities[term] ?? 0));

  const complete = matched.filter(({ counts }) => counts.every(Boolean));
  return (complete.length > 0 ? complete : matched)
    .filter(({ counts }) => required.every((needed, term) => !needed || counts[term]))
    .map(({ session, counts }) => {
      const half = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * session.length) / meanLength);
      let [together, appeal, shown] = [0, 0, session.passages[0] as Session['passages'][number]];
      for (const passage of session.passages) {
        const [held, weight] = [weighed(passage.strengths), weightOf(passage)];
        together = Math.max(together, (held * weight) / (weight + 1));
        const own = held * SHOWN_FIRST[passage.kind] * (passage.inSubagent ? 0.9 : 1);
        if (own > appeal) [appeal, shown] = [own, passage];
      }
      const score = weighed(counts.map((count) => count / (count + half))) + TOGETHER * together;
      return { session, shown, score };
    })
    .sort((a, b) => b.score - a.score)
    .map(({ session, shown }) => [session, shown]);
}
