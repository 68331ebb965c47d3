import { obstacleTo, type PickleAction } from '../api/model/availability.ts';
import { Refusal } from '../api/language.ts';
import type { CardState, EditConflict, PickleSummary } from '../api/model/pickle.ts';
import type { Row, Transcript } from '../api/model/session.ts';
import { excerpt } from '../api/wording/words.ts';
import type { PickleRecord } from '../store/pickles.ts';
import { DraftKeeper } from './draft-keeper.ts';
import type { Surroundings } from './surroundings.ts';

const PREVIEW_CHARS = 200;

export type Glance = NonNullable<PickleRecord['lastSeen']>;

export function previewOf(rows: readonly Row[]): string {
  const said = rows.findLast((row) => 'text' in row && row.kind !== 'thinking');
  return said && 'text' in said ? excerpt(said.text, PREVIEW_CHARS) : '';
}

/** What every Pickle has, driven or watched: its record, its draft, and a tile and card to show. */
export abstract class Docked {
  transcript: Transcript | null = null;
  gitBranch: string | null = null;
  conflicts: EditConflict[] = [];

  constructor(
    public record: PickleRecord,
    readonly around: Surroundings,
    readonly draft: DraftKeeper = new DraftKeeper(around.store, record.id),
  ) {}

  abstract summary(): PickleSummary;
  abstract card(): CardState;
  /** Without what is still streaming. */
  abstract writtenRows(): readonly Row[];

  rows(): readonly Row[] {
    return this.writtenRows();
  }

  require(action: PickleAction): void {
    const obstacle = obstacleTo(action, this.summary());
    if (obstacle) throw new Refusal(obstacle.text, obstacle.values);
  }

  changed(): void {
    this.around.changed(this.record.id);
  }

  /** For the person's own changes: nothing changes unless it is stored. `alongside` joins the transaction. */
  commit(patch: Partial<PickleRecord>, alongside?: () => void): void {
    const record = { ...this.record, ...patch };
    this.around.store.commit(() => {
      this.around.store.pickles.save(record);
      alongside?.();
    });
    this.record = record;
    this.changed();
  }

  /** For what has happened, whether or not it can be stored. */
  remember(patch: Partial<PickleRecord>): void {
    const record = { ...this.record, ...patch };
    if (JSON.stringify(record) === JSON.stringify(this.record)) return;
    this.record = record;
    this.around.store.remember(() => this.around.store.pickles.save(record));
    this.changed();
  }

  protected summaryWith(
    glance: Glance,
    facts: Pick<PickleSummary, 'file' | 'elsewhere' | 'queued' | 'queuePaused'>,
  ): PickleSummary {
    const { record } = this;
    return {
      id: record.id,
      agent: record.agent,
      nativeId: record.nativeId,
      ...glance,
      title: record.title ?? glance.title,
      cwd: record.cwd,
      ...facts,
      archived: record.archived,
      role: record.role,
      driven: record.driven,
      kept: record.kept,
      ownsFile: record.ownsFile,
      position: record.position,
      unread: record.unread,
      notify: record.notify,
      report: record.report,
      continuedFrom: record.continuedFrom,
      conflict: this.conflicts.length > 0,
    };
  }

  protected cardWith(facts: Partial<CardState>): CardState {
    return {
      queue: [],
      draft: this.draft.current,
      questions: [],
      problem: null,
      retrying: null,
      unfinished: false,
      asksTrust: false,
      model: null,
      thinkingLevel: null,
      thinkingLevels: [],
      contextTokens: null,
      cost: this.transcript?.cost ?? null,
      gitBranch: this.gitBranch,
      extensionLines: [],
      conflicts: this.conflicts,
      limitResetsAt: this.transcript?.limitResetsAt ?? null,
      resumeAt: this.record.resumeAt,
      filesRestored: this.record.filesRestored,
      ...facts,
    };
  }
}
