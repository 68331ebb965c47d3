import { isBusy } from '../../api/model/availability.ts';
import type { SessionEvent, SessionSummary, SessionUpdate } from '../../api/model/catalog.ts';
import type { Row, Status } from '../../api/model/session.ts';
import { waitingForPermission } from '../../checkpoints/hooks/permission-prompts.ts';
import { EditConflicts } from './edit-conflicts.ts';
import { claimWaitAlert } from './wait-alerts.ts';
import type { Alert } from '../../pickles/services.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { type Segment, sessionIdOf } from '../../store/pickles.ts';
import type { Core } from '../core.ts';
import { TerminalJoins } from './terminal-joins.ts';

/** Some agents look finished for an instant between a reply and its tool calls. */
const SETTLE_MS = 1000;
/** A whole short turn can pass between two looks. */
const JUST_NOW_MS = 60_000;
const SWEEP_MS = 5000;
const POLL_MS = 1000;

const ALERTS: Partial<Record<Status, Alert['kind']>> = {
  completed: 'completed',
  failed: 'failed',
  limited: 'failed',
  waiting: 'question',
};

/** Brings other programs' sessions into the dock while they are active, and lets them go again. */
export class Watchlist {
  private readonly conflicts: EditConflicts;
  private readonly startedAt = Date.now();
  private readonly alertTimers = new Map<string, NodeJS.Timeout>();
  private readonly leftAt = new Map<string, number>();
  private readonly sweeper = setInterval(() => this.sweep(), SWEEP_MS).unref();

  /** The last update of each session that may be a copy in the making, until that is done. */
  private readonly held = new Map<string, SessionUpdate>();

  private readonly poll = setInterval(() => {
    for (const update of [...this.held.values()]) this.updated(update);
    this.checkPermissions();
  }, POLL_MS).unref();

  private readonly joins: TerminalJoins;

  constructor(private readonly core: Core) {
    this.conflicts = new EditConflicts(core);
    this.joins = new TerminalJoins(core);
    core.catalog.on('session', (event) => this.onEvent(event));
    core.catalog.on('ready', () => {
      for (const watched of this.watched())
        if (!watched.state.sighting.session) this.vanished(sessionIdOf(watched.segment));
    });
  }

  /** Removes the tiles whose time is up, and the rows that no card shows. */
  sweep(): void {
    const { fleet, mirror, settings, desktop } = this.core;
    void fleet.dropTwins();
    for (const watched of this.watched()) {
      const { id } = watched.record;
      // A card follows its Pickle only once its page has loaded.
      const shown = mirror.isFollowed(id) || (desktop !== undefined && id in settings.openCards);
      // A running one keeps its reader, so that each new line costs only itself.
      if (!shown && (!isBusy(watched.status) || watched.record.archived))
        void watched.releaseRows().catch(() => undefined);
      if (!shown && this.mayLeave(watched)) void fleet.remove(watched);
    }
  }

  /** The catalog may yet tell of what these hold now, which is not another program's work. */
  letGoOf(segments: readonly Segment[]): void {
    for (const id of segments.map(sessionIdOf)) {
      this.leftAt.set(id, Date.now());
      this.conflicts.vanished(id);
    }
  }

  editedByOthersThan(pickleId: string): string[] {
    const pickle = this.core.fleet.get(pickleId);
    return this.conflicts.editedByOthersThan(pickle && sessionIdOf(pickle.segment));
  }

  /** Most refusals fire no hook, so a prompt stands only until the file has grown and its call has a result. */
  private checkPermissions(): void {
    this.joins.update();
    const running = this.watched().filter(
      ({ state: { sighting } }) => sighting.awaitsPermission || sighting.session?.status === 'running',
    );
    const prompts = running.length > 0 ? waitingForPermission(this.core.store.db) : [];
    for (const watched of running) {
      const { rows, sighting } = watched.state;
      const prompt = prompts.find(
        ({ agent, nativeId }) => agent === watched.segment.agent && nativeId === watched.segment.nativeId,
      );
      const isOpen = (row: Row): boolean =>
        row.kind === 'action' && row.outcome === 'running' && (row.at ?? Infinity) <= (prompt?.at ?? 0);
      const waits =
        prompt !== undefined && (prompt.at >= Date.parse(watched.summary().updatedAt) || rows.some(isOpen));
      if (waits === sighting.awaitsPermission) continue;
      watched.sight({ awaitsPermission: waits });
      this.alertOnceSettled(watched);
    }
  }

  close(): void {
    this.joins.close();
    clearInterval(this.poll);
    clearInterval(this.sweeper);
    for (const timer of this.alertTimers.values()) clearTimeout(timer);
  }

  private mayLeave(watched: Pickle): boolean {
    const { record, status } = watched;
    const { session, gone } = watched.state.sighting;
    const { draft } = watched.card();
    const { unwatchedAgents, lingerMinutes, pinned, nextTarget } = this.core.settings;
    const personal = record.title !== null || draft.text !== '' || draft.images.length > 0;
    if (record.kept || record.archived || personal || record.id === pinned || record.id === nextTarget)
      return false;
    if (this.core.store.unsent.hasAnyFor(record.id)) return false;
    if (unwatchedAgents.includes(watched.segment.agent)) return true;
    if (isBusy(status) || (!session && !gone) || this.alertTimers.has(record.id)) return false;
    const ended = Math.max(
      Date.parse(watched.summary().updatedAt),
      record.createdAt,
      Date.parse(session?.limitResetsAt ?? '') || 0,
    );
    return Date.now() >= ended + lingerMinutes * 60_000;
  }

  private onEvent(event: SessionEvent): void {
    if (event.kind === 'vanished') this.vanished(event.id);
    else if (event.session.parentId === null) this.updated(event);
  }

  private watched(): Pickle[] {
    return this.core.fleet.all().filter(({ record }) => !record.driven);
  }

  private vanished(id: string): void {
    this.held.delete(id);
    this.conflicts.vanished(id);
    this.watched()
      .find(({ segment }) => sessionIdOf(segment) === id)
      ?.sight({ session: null, gone: true });
  }

  private updated(update: SessionUpdate): void {
    const { session, editedFiles } = update;
    // The catalog starts after the first window, and takes for history what was written until then.
    const history = update.history && Date.parse(session.updatedAt) < this.startedAt;
    const { fleet } = this.core;
    const known = fleet.ofSession(session);
    // A copy may be seen before its Pickle has it, and is not another program's work.
    if (!known && fleet.all().some((pickle) => pickle.mayBeCopying(session.agent))) {
      this.held.set(session.id, update);
      return;
    }
    this.held.delete(session.id);
    if (!known && Date.parse(session.updatedAt) <= (this.leftAt.get(session.id) ?? -Infinity)) return;
    const watched = known ?? (this.deservesTile(session, history) ? fleet.watch(session) : undefined);
    this.conflicts.updated(session, editedFiles, history);
    if (watched?.record.driven && !history) watched.readSoon();
    if (!watched || watched.record.driven) return;
    const before = known?.state.sighting.session;
    watched.sight({ session, gone: false });
    if (watched.record.archived || (history && !isBusy(session.status) && !watched.state.transcript)) return;
    watched.refresh().catch(() => undefined);
    if (!history && (before?.status !== session.status || before.updatedAt !== session.updatedAt))
      this.alertOnceSettled(watched);
  }

  private deservesTile({ agent, status, updatedAt }: SessionSummary, history: boolean): boolean {
    if (this.core.settings.unwatchedAgents.includes(agent)) return false;
    return (
      isBusy(status) || (!history && status !== 'idle' && Date.now() - Date.parse(updatedAt) < JUST_NOW_MS)
    );
  }

  private alertOnceSettled(watched: Pickle): void {
    const { id } = watched.record;
    clearTimeout(this.alertTimers.get(id));
    const alert = (): void => {
      this.alertTimers.delete(id);
      const kind = ALERTS[watched.status];
      // Records that follow the end of a turn, such as its title, are no second ending.
      const ending = `${watched.status} ${watched.state.transcript?.rows.findLast((row) => row.kind !== 'system' && row.kind !== 'compaction')?.id ?? ''}`;
      if (
        !kind ||
        watched.record.reported === ending ||
        this.core.fleet.get(id) !== watched ||
        watched.record.driven
      )
        return;
      watched.mark({ unread: true, reported: ending });
      if (kind === 'question' && !claimWaitAlert(watched)) return;
      const pickle = watched.summary();
      this.core.alert({ kind, pickle, text: pickle.preview });
    };
    this.alertTimers.set(id, setTimeout(alert, SETTLE_MS));
  }
}
