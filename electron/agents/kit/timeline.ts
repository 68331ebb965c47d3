import { isDeepStrictEqual } from 'node:util';
import type { ActionRow, Ending, PlanStep, Row, TextRow, Transcript } from '../../api/model/session.ts';
import type { RecordSink } from './files/jsonl-tail.ts';
import { oversizedRow } from './rows.ts';
import { UsageLedger } from './usage-ledger.ts';
import { type Answer, answerRows, planRequest, planRow } from './answers.ts';
import type { RowPlace } from './blocks.ts';
import { UnknownKinds } from './unknown-kinds.ts';

/** Rows in order. A change replaces a row, and leaves every other as it is. */
export class RowList {
  readonly rows: Row[] = [];
  private readonly positions = new Map<string, number>();
  private readonly running = new Set<string>();

  /** A record that was written twice counts once. */
  add(row: Row): void {
    if (this.positions.has(row.id)) return;
    this.positions.set(row.id, this.rows.push(row) - 1);
    if (row.kind === 'action' && row.outcome === 'running') this.running.add(row.id);
  }

  addText(kind: TextRow['kind'], id: string, at: number | null, text: string | undefined): void {
    if (text?.trim()) this.add({ kind, id, at, text });
  }

  /** `final` is the agent's own word that this ends its turn. */
  addReply({ id, at }: RowPlace, text: string | undefined, final: boolean): void {
    if (text?.trim()) this.add({ kind: 'assistant', id, at, text, ...(final && { final }) });
  }

  addAnswers(place: RowPlace, answers: readonly Answer[]): void {
    for (const row of answerRows(place, answers)) this.add(row);
  }

  addPlan(place: RowPlace, text: string | undefined, verdict?: TextRow['plan']): void {
    if (text?.trim()) this.add(planRow(place, text, verdict));
  }

  /** The plan that was put forward at `place`. */
  planAt({ id }: Pick<RowPlace, 'id'>): TextRow | undefined {
    const row = this.rows[this.positions.get(`${id}.plan`) ?? -1];
    return row?.kind === 'assistant' ? row : undefined;
  }

  /** Returns the name of the request that the verdict answers. */
  judgePlan(place: Pick<RowPlace, 'id'>, verdict: TextRow['plan'], edited?: string): string {
    const row = this.planAt(place);
    if (!row) return planRequest(edited);
    const text = edited?.trim() || row.text;
    this.replace({ ...row, text, plan: verdict });
    return planRequest(text);
  }

  action(id: string | undefined): ActionRow | undefined {
    const row = this.rows[this.positions.get(id ?? '') ?? -1];
    return row?.kind === 'action' ? row : undefined;
  }

  replace(row: Row): void {
    const position = this.positions.get(row.id);
    if (position !== undefined && !isDeepStrictEqual(this.rows[position], row)) this.rows[position] = row;
  }

  patch(id: string | undefined, patch: Partial<ActionRow>): void {
    const row = this.action(id);
    if (!row) return;
    const patched = { ...row, ...patch };
    // Most patches settle a call, and those need no comparing.
    if (patched.outcome === row.outcome) this.replace(patched);
    else this.rows[this.positions.get(row.id) ?? -1] = patched;
  }

  /** A late result may still put these right. */
  interruptRunning(): void {
    for (const id of this.running)
      if (this.action(id)?.outcome === 'running') this.patch(id, { outcome: 'interrupted' });
    this.running.clear();
  }

  truncate(length: number): void {
    for (const row of this.rows.splice(length)) this.positions.delete(row.id);
  }
}

/** What a log without branches has said so far. */
export class Timeline extends RowList implements Pick<RecordSink, 'skip'> {
  readonly ledger = new UsageLedger();
  readonly unknown = new UnknownKinds();
  cwd: string | null = null;
  model: string | null = null;
  plan: readonly PlanStep[] = [];
  ending: Ending = 'empty';
  limitResetsAt: number | null = null;
  updatedAt: number | null = null;
  private skipped = 0;

  end(ending: Ending, limitResetsAt: number | null = null): void {
    this.ending = ending;
    this.limitResetsAt = ending === 'limited' ? limitResetsAt : null;
    if (ending !== 'open' && ending !== 'waiting') this.interruptRunning();
  }

  skip(reason: 'damaged' | 'oversized'): void {
    this.skipped++;
    if (reason === 'oversized') this.add(oversizedRow(`oversized-${this.skipped}`));
  }

  transcript(names: Pick<Transcript, 'nativeId' | 'parentId' | 'title'>): Transcript {
    return {
      ...names,
      cwd: this.cwd,
      model: this.model,
      rows: [...this.rows],
      plan: this.plan,
      ...this.ledger.totals(),
      ...this.unknown.totals(),
      ending: this.ending,
      limitResetsAt: this.limitResetsAt,
      updatedAt: this.updatedAt,
      skippedRecords: this.skipped,
    };
  }
}
