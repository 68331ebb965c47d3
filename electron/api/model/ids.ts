import { Refusal } from '../language.ts';

const MAX_NAMED = 5;

export class AmbiguousId extends Refusal {}

/**
 * The one candidate that `wanted` names, whole or by a unique prefix. `namesOf` gives all that a candidate goes by,
 * our id first. `narrow` may drop matches that only stand for another one.
 */
export function resolveId<Candidate>(
  wanted: string,
  candidates: readonly Candidate[],
  namesOf: (candidate: Candidate) => readonly string[],
  narrow: (matches: Candidate[]) => Candidate[] = (matches) => matches,
): Candidate | undefined {
  const exact = candidates.filter((candidate) => namesOf(candidate).includes(wanted));
  const begins = (candidate: Candidate): boolean =>
    namesOf(candidate).some((name) => name.startsWith(wanted));
  const matches = narrow(exact.length > 0 || !wanted ? exact : candidates.filter(begins));
  if (matches.length <= 1) return matches[0];
  const ids = matches.slice(0, MAX_NAMED).map((match) => namesOf(match)[0]);
  throw new AmbiguousId('{{id}} could mean {{total}} sessions: {{ids}}', {
    id: wanted,
    total: matches.length,
    ids: [...ids, ...(matches.length > MAX_NAMED ? ['…'] : [])].join(', '),
  });
}
