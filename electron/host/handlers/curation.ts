import type { CurationMethods } from '../../api/methods/handoff.ts';
import type { Handlers } from '../../api/methods/table.ts';
import { CurationTable } from '../../store/curation.ts';
import { type SessionNames, sessionIdNamed } from '../handoff/source.ts';
import type { Library } from '../library.ts';

/** The command runs these itself when there is no host. */
export function curationHandlers(
  library: SessionNames & Pick<Library, 'curationChanged'>,
): Handlers<CurationMethods, unknown> {
  const table = new CurationTable(library.store.db);
  const change = async (id: string, write: (session: string) => void): Promise<string> => {
    const session = await sessionIdNamed(library, id);
    library.store.writeDurably(() => write(session));
    library.curationChanged?.(session);
    return session;
  };

  return {
    markAction: ({ id, rowId, mark }) =>
      change(id, (session) => table.mark(session, rowId, mark)).then(() => null),
    setGoal: ({ id, text }) => change(id, (session) => table.setGoal(session, text)).then(() => null),
    decide: ({ id, ...decision }) =>
      change(id, (session) => table.decide(session, decision)).then(() => null),
    remember: async ({ id, text }) =>
      table.facts(await change(id, (session) => table.remember(session, text))),
    unremember: async ({ id, text }) =>
      table.facts(await change(id, (session) => table.unremember(session, text))),
  };
}
