import type { OverviewMethods, Particulars } from '../../api/methods/overview.ts';
import type { Handlers } from '../../api/methods/table.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { answerOf } from '../../pickles/state/state.ts';
import { sessionIdOf, sourcesOfCopies } from '../../store/pickles.ts';
import { gitBranchOf } from '../../workspaces/folder-facts.ts';
import type { Core } from '../core.ts';

export function overviewHandlers({ fleet, catalog, places }: Core): Handlers<OverviewMethods, unknown> {
  async function particularsIn(cwd: string, pickles: Pickle[]): Promise<[string, Particulars][]> {
    const branch = cwd ? await gitBranchOf(cwd, places.env) : null;
    return Promise.all(
      pickles.map(async ({ id, record }): Promise<[string, Particulars]> => {
        const { total } = await catalog.usage({ sessions: record.segments.map(sessionIdOf) });
        return [id, { branch, usage: total }];
      }),
    );
  }

  return {
    particulars: async () => {
      const docked = fleet.all().filter(({ record }) => !record.archived);
      const folders = [...Map.groupBy(docked, ({ record }) => record.cwd)];
      const found = await Promise.all(folders.map(([cwd, pickles]) => particularsIn(cwd, pickles)));
      return Object.fromEntries(found.flat());
    },
    sessionIds: ({ id }) => {
      const { record } = fleet.find(id);
      return [...record.segments.map(sessionIdOf), ...sourcesOfCopies(record)];
    },
    lastReply: async ({ id }) => answerOf((await fleet.find(id).whenLoaded()).state),
    dismiss: ({ id }) => {
      const pickle = fleet.find(id);
      pickle.mark({ unread: false, dismissed: true });
      pickle.seeWorkspace({ conflicts: [] });
    },
    markUnread: ({ id }) => fleet.find(id).mark({ unread: true }),
    regroup: ({ ids, group }) => {
      // A watched one that the person has placed does not leave by itself.
      for (const pickle of ids.map((id) => fleet.find(id)))
        pickle.configure({ group: group || null, ...(group && !pickle.record.driven && { kept: true }) });
    },
  };
}
