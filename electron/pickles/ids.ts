import { Refusal } from '../api/language.ts';
import { PICKY } from '../api/settings/routing.ts';

/** The one candidate that `wanted` names: by our id, the agent's, a unique prefix of either, or as `picky`. */
export function matchOne<Candidate>(
  wanted: string,
  candidates: readonly Candidate[],
  idsOf: (candidate: Candidate) => { id: string; nativeId: string; role?: string },
): Candidate | undefined {
  if (wanted === PICKY) return candidates.find((candidate) => idsOf(candidate).role === 'main');
  const named = (test: (name: string) => boolean): Candidate[] =>
    candidates.filter((candidate) => test(idsOf(candidate).id) || test(idsOf(candidate).nativeId));
  const exact = named((name) => name === wanted);
  const matches = exact.length || !wanted ? exact : named((name) => name.startsWith(wanted));
  if (matches.length <= 1) return matches[0];
  const ids = matches.map((match) => idsOf(match).id).join(', ');
  throw new Refusal('{{id}} could mean {{total}} sessions: {{ids}}', {
    id: wanted,
    total: matches.length,
    ids,
  });
}
