import { sessionId } from '../../agents/kit/describe.ts';
import type { SessionSummary } from '../../api/model/catalog.ts';

/** Pickles' names, as a search takes them. */
export function givenTitles(
  pickles: readonly Pick<SessionSummary, 'agent' | 'nativeId' | 'title'>[],
): Record<string, string> {
  return Object.fromEntries(
    pickles.flatMap(({ agent, nativeId, title }) => (title ? [[sessionId(agent, nativeId), title]] : [])),
  );
}
