import {
  type ActionRow,
  type Image,
  isOpen,
  type Outcome,
  type Row,
  type TextRow,
  type Transcript,
  type Usage,
} from '../../api/model/session.ts';
import { settleActions } from './describe.ts';
import { asObjects, isObject, type JsonObject } from '../../base/json.ts';
import { isLimitMessage } from './rows.ts';
import { compactionRow, type RowPlace, userRow } from './blocks.ts';
import { resetTimeIn } from './reset-time.ts';
import { Timeline } from './timeline.ts';
import type { SampleFacts } from './usage-ledger.ts';

export function contentBlocks(content: unknown): JsonObject[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);
}

export function dataUrlImages(urls: unknown): Image[] {
  return (Array.isArray(urls) ? urls : []).flatMap((url: unknown) => {
    if (typeof url !== 'string') return [];
    const [prefix, mimeType] = /^data:(image\/[\w.+-]+);base64,/.exec(url) ?? [];
    return prefix && mimeType ? { mimeType, data: url.slice(prefix.length) } : [];
  });
}

/** A timeline for agents that store a list of messages, not a log of events. */
export class Conversation extends Timeline {
  /** Row ids by call id. */
  private readonly openCalls = new Map<string, string>();

  /** A subagent's prompts were written by its parent, not typed. */
  constructor(private readonly isSubagent: boolean = false) {
    super();
  }

  get lastRow(): Row | undefined {
    return this.rows.at(-1);
  }

  override add(row: Row, callId: string = row.id): void {
    super.add(row);
    if (row.kind === 'action' && row.outcome === 'running') this.openCalls.set(callId, row.id);
    this.touch(row.at);
  }

  touch(at: number | null): void {
    if (at !== null) this.updatedAt = Math.max(this.updatedAt ?? at, at);
  }

  prompt(place: RowPlace, text: string, images: Image[] = []): void {
    const row = userRow(place, text, images);
    if (!row) return;
    this.ending = 'open';
    if (this.isSubagent) this.say('system', place, text);
    else this.add(row);
  }

  say(kind: TextRow['kind'], { id, at }: RowPlace, text: string | undefined): void {
    this.addText(kind, id, at, text);
  }

  compacted(place: RowPlace, summary: string | undefined, tokensBefore: number | null = null): void {
    this.add(compactionRow(place, { tokensBefore, summary: summary || null }));
  }

  fail(place: RowPlace, text: string, limited: boolean = isLimitMessage(text)): void {
    const { lastRow } = this;
    if (lastRow?.kind !== 'error' || lastRow.text !== text) this.say('error', place, text);
    this.ending = limited ? 'limited' : 'failed';
    this.limitResetsAt = resetTimeIn(text, place.at);
  }

  openCall(callId: string): ActionRow | undefined {
    const rowId = this.openCalls.get(callId);
    return rowId === undefined ? undefined : this.action(rowId);
  }

  updateCall(callId: string, patch: Partial<ActionRow>): void {
    if (this.openCall(callId)) this.patch(this.openCalls.get(callId), patch);
    if (patch.outcome) this.openCalls.delete(callId);
  }

  closeCalls(outcome: Exclude<Outcome, 'running'>): void {
    for (const callId of this.openCalls.keys()) this.updateCall(callId, { outcome });
  }

  /** One response, by the session's current model unless `facts` name another. */
  count(usage: Usage, facts: SampleFacts): void {
    this.ledger.record(usage, { ...facts, model: facts.model ?? this.model });
  }

  /** Visits a list's records by position, and counts whatever else it holds as damage. */
  each(list: unknown[], visit: (record: JsonObject, index: number) => void): void {
    list.forEach((item, index) => (isObject(item) ? visit(item, index) : this.skip('damaged')));
  }

  override transcript(header: Pick<Transcript, 'nativeId' | 'parentId' | 'title' | 'cwd'>): Transcript {
    const whole = super.transcript(header);
    const { ending, rows, limitResetsAt } = whole;
    return {
      ...whole,
      cwd: header.cwd,
      rows: isOpen(ending) ? rows : settleActions(rows),
      limitResetsAt: ending === 'limited' ? limitResetsAt : null,
    };
  }
}
