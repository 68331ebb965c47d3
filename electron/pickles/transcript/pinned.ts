import type { Pinned } from '../../api/model/pickle.ts';
import { CurationTable } from '../../store/curation.ts';
import { type Segment, sessionIdOf } from '../../store/pickles.ts';
import type { Store } from '../../store/store.ts';

export function pinnedTo(store: Store, segment: Segment): Pinned {
  const { facts, goal, decisions } = new CurationTable(store.db).of(sessionIdOf(segment));
  return { facts, goal, decisions };
}

/** They are stored by session, so they have to follow a Pickle into each new one. */
export function pinTo(store: Store, segment: Segment, { facts, goal, decisions }: Pinned): void {
  const table = new CurationTable(store.db);
  const session = sessionIdOf(segment);
  for (const fact of table.facts(session)) table.unremember(session, fact);
  for (const fact of facts) table.remember(session, fact);
  for (const decision of decisions) table.decide(session, decision);
  table.setGoal(session, goal);
}

/** For the model. Empty when nothing is pinned. */
export function standingNoteOf({ facts, goal, decisions }: Pinned): string {
  const lines = [
    ...(goal ? [`Goal: ${goal}`] : []),
    ...facts,
    ...decisions.map(({ what, why }) => `Decided: ${what} (${why})`),
  ];
  const list = lines.map((line) => `- ${line.replaceAll('\n', '\n  ')}`).join('\n');
  return (
    list &&
    `The person has pinned the following. It holds whatever a summary of the conversation says.\n${list}`
  );
}
