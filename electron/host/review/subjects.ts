// A Pickle or a session, as a review takes it.
import { actionsOf, filesChanged } from '../../agents/kit/describe.ts';
import { isBusy } from '../../api/model/availability.ts';
import type { Row } from '../../api/model/session.ts';
import { isWithin } from '../../base/paths.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { receiptsOf } from '../../pickles/state/state.ts';
import type { SessionDetail } from '../../sessions/detail.ts';
import { sessionIdOf } from '../../store/pickles.ts';
import type { Subject } from '../../workspaces/review/history.ts';
import type { Core } from '../core.ts';

/** Each where its time puts it. */
function withRows(rows: readonly Row[], more: readonly Row[]): readonly Row[] {
  if (more.length === 0) return rows;
  const waiting = more.toSorted((a, b) => (a.at ?? Infinity) - (b.at ?? Infinity));
  const dueBy = ({ at }: Row): Row[] => {
    const later = waiting.findIndex((row) => (row.at ?? Infinity) >= (at ?? -Infinity));
    return waiting.splice(0, later < 0 ? waiting.length : later);
  };
  return [...rows.flatMap((row) => [...dueBy(row), row]), ...waiting];
}

export class Subjects {
  private readonly delegated = new WeakMap<Pickle, { at: string; rows: Row[] }>();

  constructor(private readonly core: Core) {}

  async idOf(id: string): Promise<string> {
    return this.core.fleet.match(id)?.id ?? (await this.core.catalog.find(id)).id;
  }

  async of(id: string): Promise<Subject> {
    const pickle = await this.core.fleet.match(id)?.whenLoaded();
    if (!pickle) {
      const detail = await this.core.catalog.read(id);
      const rows = withRows(detail.transcript.rows, await this.writesOfSubagents(detail));
      return { id: detail.summary.id, cwd: detail.summary.cwd ?? '', rows, receipts: {}, createdAt: 0 };
    }
    const { state, record } = pickle;
    const { cwd, createdAt, segments } = record;
    return {
      id: record.id,
      cwd,
      rows: withRows(state.rows, await this.delegatedBy(pickle)),
      receipts: receiptsOf(state),
      ownBranch: this.ownWorktreeOf(pickle),
      // A session that another program began is older than its Pickle, and no copy.
      createdAt: segments.some(({ ownsFile }) => ownsFile) ? createdAt : 0,
    };
  }

  /** One that a second Pickle works in is a shared checkout like any other. */
  private ownWorktreeOf(pickle: Pickle): Subject['ownBranch'] {
    const { fleet, worktrees } = this.core;
    const worktree = worktrees.at(pickle.record.cwd);
    const isShared = (path: string): boolean =>
      fleet
        .all()
        .some((other) => other !== pickle && isWithin(path, other.record.cwd) && !other.isPastOf(pickle));
    return worktree && !isShared(worktree.path) ? worktree : undefined;
  }

  /** In the sessions that another program has run. That means reading them again, so it waits for the turn to end. */
  private async delegatedBy(pickle: Pickle): Promise<Row[]> {
    const watched = new Set(pickle.record.segments.filter(({ ownsFile }) => !ownsFile).map(sessionIdOf));
    if (watched.size === 0 || !actionsOf(pickle.state.rows).some(({ action }) => action === 'other'))
      return [];
    const { status, updatedAt } = pickle.summary();
    const known = this.delegated.get(pickle);
    if (known && (isBusy(status) || known.at === updatedAt)) return known.rows;
    const rows: Row[] = [];
    for (const session of watched) {
      // Its agent may have deleted an earlier session, which must not hide the rest.
      const detail = await this.core.catalog.read(session).catch(() => undefined);
      if (detail) rows.push(...(await this.writesOfSubagents(detail)));
    }
    this.delegated.set(pickle, { at: updatedAt, rows });
    return rows;
  }

  private async writesOfSubagents({ subagents }: SessionDetail): Promise<Row[]> {
    const rows: Row[] = [];
    for (const { id } of subagents) {
      const detail = await this.core.catalog.read(id);
      const own = detail.transcript.rows.filter((row) => filesChanged([row]).length > 0);
      rows.push(...own, ...(await this.writesOfSubagents(detail)));
    }
    return rows;
  }
}
