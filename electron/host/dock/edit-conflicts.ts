import { t } from '../../api/language.ts';
import { AGENT_NAMES } from '../../api/model/agents.ts';
import { isBusy } from '../../api/model/availability.ts';
import type { SessionSummary } from '../../api/model/catalog.ts';
import { folderName } from '../../api/wording/words.ts';
import type { Core } from '../core.ts';

/** For this long, a finished session's edit is not yet old enough to be built on knowingly. */
const FRESH_MS = 5 * 60_000;

interface Writer {
  session: SessionSummary;
  /** When each of its recent edits was first seen. */
  files: Map<string, number>;
}

/** Warns once, when a session writes a file that another has just written. The warning stays until it is dismissed. */
export class EditConflicts {
  private readonly writers = new Map<string, Writer>();

  constructor(private readonly core: Pick<Core, 'fleet' | 'alert'>) {}

  /** By the sessions that are at work now. */
  editedByOthersThan(sessionId: string | undefined): string[] {
    return [...this.writers.values()].flatMap(({ session, files }) =>
      session.id !== sessionId && isBusy(session.status) ? [...files.keys()] : [],
    );
  }

  vanished(sessionId: string): void {
    this.writers.delete(sessionId);
  }

  updated(session: SessionSummary, editedFiles: readonly string[], history: boolean): void {
    const before = this.writers.get(session.id)?.files;
    const at = Date.parse(session.updatedAt);
    this.writers.delete(session.id);
    if (editedFiles.length === 0) return;
    const isNews = !history && !this.isCopy(session);
    const written = editedFiles.filter((path) => !before?.has(path));
    for (const rival of this.writers.values()) {
      const isAtWork = isBusy(rival.session.status) && (isNews || isBusy(session.status));
      const shared = written.filter((path) => {
        const since = rival.files.get(path);
        return since !== undefined && (isAtWork || (isNews && at - since < FRESH_MS));
      });
      if (shared.length > 0) this.warn(session, rival.session, shared, isNews);
    }
    const files = new Map(
      editedFiles.map((path) => [path, before?.get(path) ?? (isNews || history ? at : 0)]),
    );
    this.writers.set(session.id, { session, files });
  }

  /** A duplicate begins with the edits of its original, and has made none of them. Its file may be seen before its tile. */
  private isCopy(session: SessionSummary): boolean {
    const record = this.core.fleet.ofSession(session)?.record;
    if (record?.driven) return Date.parse(session.updatedAt) < record.createdAt;
    return [...this.writers.values()].some(
      ({ session: other }) => other.updatedAt === session.updatedAt && other.title === session.title,
    );
  }

  private warn(writer: SessionSummary, rival: SessionSummary, paths: string[], announce: boolean): void {
    const { fleet } = this.core;
    const [ours, theirs] = [fleet.ofSession(writer), fleet.ofSession(rival)];
    // A Pickle that has switched agent, or that took over a finished session's work, goes on with the same files.
    const tookOver =
      !isBusy(rival.status) &&
      [rival.id, theirs?.id ?? rival.id].includes(ours?.record.continuedFrom?.id ?? '');
    if (ours === theirs || tookOver || theirs?.isPastOf(ours) || ours?.isPastOf(theirs)) return;
    const titleOf = (session: SessionSummary): string =>
      fleet.ofSession(session)?.summary().title ?? session.title ?? AGENT_NAMES[session.agent];
    for (const [pickle, other] of [
      [ours, rival],
      [theirs, writer],
    ] as const) {
      if (!pickle || pickle.record.archived) continue;
      const kept = pickle.state.conflicts.filter(
        ({ otherId, path }) => otherId !== other.id || !paths.includes(path),
      );
      const added = paths.map((path) => ({ path, otherId: other.id, otherTitle: titleOf(other) }));
      pickle.seeWorkspace({ conflicts: [...kept, ...added] });
    }
    const pickle = (ours ?? theirs)?.summary();
    if (!announce || !pickle) return;
    const text = t('“{{title}}” and “{{otherTitle}}” are both editing {{file}}.', {
      title: titleOf(writer),
      otherTitle: titleOf(rival),
      file: paths.map(folderName).join(', '),
    });
    this.core.alert({ kind: 'conflict', pickle, text });
  }
}
