import { isBusy } from '../api/model/availability.ts';
import type { SessionSummary } from '../api/model/catalog.ts';
import { phrase, phraseOf } from '../api/language.ts';
import type { CardState, PickleSummary, Problem } from '../api/model/pickle.ts';
import type { Row, Status } from '../api/model/session.ts';
import { folderName } from '../api/wording/words.ts';
import { AGENT_NAMES } from '../api/model/agents.ts';
import { settleActions } from '../agents/kit/describe.ts';
import type { LiveCatalog } from '../sessions/worker/live-catalog.ts';
import { Docked, type Glance, previewOf } from './docked.ts';
import { SerialQueue } from '../base/timing.ts';

/** A session that another program writes. We only read it. */
export class WatchedPickle extends Docked {
  /** As the catalog last announced it. */
  session: SessionSummary | null = null;
  /** Its agent's hook says that it is waiting for permission, which its file cannot. */
  awaitsPermission = false;
  gone = false;
  private failure: Problem | null = null;
  private contextTokens: number | null = null;
  private settled: { of: readonly Row[]; rows: Row[] } | undefined;
  private readonly serial = new SerialQueue();

  get status(): Status {
    const last = this.record.lastSeen?.status ?? 'idle';
    // Until the catalog says so, nothing shows that it still runs.
    const status = this.session?.status ?? (isBusy(last) ? 'interrupted' : last);
    return status === 'running' && this.awaitsPermission ? 'waiting' : status;
  }

  see(session: SessionSummary): void {
    const before = this.record.lastSeen?.status;
    this.session = session;
    this.gone = false;
    // Not at every line that it writes.
    if (before !== session.status) this.remember({ lastSeen: this.glance() });
    this.remember({ file: session.file, cwd: session.cwd ?? '' });
    this.changed();
  }

  /** Takes in the rows that are new. */
  read(catalog: LiveCatalog): Promise<void> {
    return this.serial.run(async () => {
      try {
        const update = await catalog.follow(this.record.id);
        this.failure = null;
        if (!update) return;
        const { from, transcript, contextTokens } = update;
        this.transcript = {
          ...transcript,
          rows: [...(this.transcript?.rows.slice(0, from) ?? []), ...transcript.rows],
        };
        this.contextTokens = contextTokens;
      } catch (error) {
        this.failure = { kind: 'file-gone', phrase: phraseOf(error) };
      } finally {
        this.changed();
      }
    });
  }

  /** Lets go of the rows, which only an open card needs. */
  release(catalog: LiveCatalog): Promise<void> {
    return this.serial.run(async () => {
      if (!this.transcript) return;
      this.remember({ lastSeen: this.glance() });
      this.transcript = null;
      this.settled = undefined;
      await catalog.unfollow(this.record.id).catch(() => undefined);
    });
  }

  glance(): Glance {
    const { session, record } = this;
    return {
      title: session?.title ?? record.lastSeen?.title ?? folderName(record.cwd),
      status: this.status,
      updatedAt: session?.updatedAt ?? record.lastSeen?.updatedAt ?? new Date(record.createdAt).toISOString(),
      actionCount: session?.actionCount ?? record.lastSeen?.actionCount ?? 0,
      preview: this.transcript ? previewOf(this.transcript.rows) : (record.lastSeen?.preview ?? ''),
    };
  }

  summary(): PickleSummary {
    const file = this.gone ? null : (this.session?.file ?? this.record.file);
    return this.summaryWith(this.glance(), {
      file,
      elsewhere: isBusy(this.status),
      queued: 0,
      queuePaused: false,
    });
  }

  card(): CardState {
    const name = this.transcript?.model;
    const deleted = phrase('{{agent}} has deleted this session’s transcript. Its checkpoints remain.', {
      agent: AGENT_NAMES[this.record.agent],
    });
    return this.cardWith({
      problem: this.gone ? { kind: 'file-gone', phrase: deleted } : this.failure,
      model: name ? { provider: '', id: name, name, contextWindow: 0 } : null,
      contextTokens: this.contextTokens,
    });
  }

  writtenRows(): readonly Row[] {
    const rows = this.transcript?.rows ?? [];
    if (isBusy(this.status)) return rows;
    if (this.settled?.of !== rows) this.settled = { of: rows, rows: settleActions(rows) };
    return this.settled.rows;
  }
}
