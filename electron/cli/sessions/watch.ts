import { dataFolder } from '../../../native/os/data-folder.ts';
import { fromStore } from '../../pickles/stored.ts';
import type { SessionEvent, SessionSummary } from '../../api/model/catalog.ts';
import type { AgentId, Status } from '../../api/model/session.ts';
import { projectTest } from '../../sessions/project-filter.ts';
import { SessionWatcher } from '../../sessions/watch/watcher.ts';
import { currentSegment } from '../../store/pickles.ts';
import { jsonText, sessionLine } from '../kit/output.ts';
import { keyOf, listed, type Listed, withCatalog } from './sessions.ts';
import { endSignal } from '../kit/signals.ts';

type WatchEvent = Listed<SessionSummary> & {
  event: SessionEvent['kind'];
  at: string;
  previousStatus: Status | null;
};

function eventLine(told: WatchEvent): string {
  const { event, at, id, status, previousStatus, limitResetsAt } = told;
  const time = new Date(at).toTimeString().slice(0, 8);
  const reset = limitResetsAt ? `resets ${limitResetsAt}; ` : '';
  const reachedLimit = status === 'limited' && previousStatus !== status;
  const advice = reachedLimit ? `  (${reset}carry on with “pickle handoff ${id}”)` : '';
  return `${time}  ${event.padEnd(8)}  ${sessionLine(told)}${advice}`;
}

/** Asked at each event, since a Pickle may have been made, named or archived a moment ago. */
function pickleOf(session: SessionSummary): Partial<Listed<SessionSummary>> | undefined {
  try {
    const record = fromStore(dataFolder(), ({ pickles }) => pickles.all()).find(
      (one) => keyOf(currentSegment(one)) === keyOf(session),
    );
    return (
      record && { id: record.id, archived: record.archived, ...(record.title && { title: record.title }) }
    );
  } catch {
    // The agents' own files can be followed without the store.
    return undefined;
  }
}

/** Prints what changes from now on, until a signal ends it. */
export async function watchSessions(
  { agents, project }: { agents?: AgentId[]; project?: string },
  json: boolean,
): Promise<void> {
  const ended = endSignal();
  const inProject = projectTest(project);
  const isWanted = ({ agent, cwd }: SessionSummary): boolean =>
    (agents?.includes(agent) ?? true) && inProject(agent, cwd);
  const known = new Map<string, SessionSummary>();

  const onEvent = (event: SessionEvent): void => {
    const gone = event.kind === 'vanished';
    const before = known.get(gone ? event.id : event.session.id);
    const session = gone ? before : event.session;
    if (!session) return;
    if (gone) known.delete(session.id);
    else known.set(session.id, session);
    if ((!gone && event.history) || !isWanted(session)) return;
    const told: WatchEvent = {
      event: event.kind,
      at: new Date().toISOString(),
      previousStatus: before?.status ?? null,
      ...listed(session),
      ...pickleOf(session),
    };
    process.stdout.write(`${json ? jsonText(told) : eventLine(told)}\n`);
  };

  await withCatalog(async (catalog) => {
    if (project !== undefined) catalog.indexer.lookIn(project);
    const fault = Promise.withResolvers<never>();
    const watcher = new SessionWatcher(catalog, { onEvent, onError: fault.reject });
    watcher.ready.then(() => process.stderr.write('Watching. Control-C stops it.\n'), fault.reject);
    await Promise.race([ended, fault.promise]).finally(() => watcher.close());
  });
}
