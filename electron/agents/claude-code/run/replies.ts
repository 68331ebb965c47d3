import type { TextRow, Transcript } from '../../../api/model/session.ts';
import { asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import type { RunEvent } from '../../runner.ts';

/** The words that are streaming. Each block of a response is a record of its own in the file, so each is a reply. */
export class Replies {
  private open: TextRow | undefined;
  /** The records that finished replies will be, until they are found. */
  private readonly records = new Map<string, string>();
  private count = 0;

  /** `event` is one of the Messages API's. */
  stream(event: JsonObject): RunEvent[] {
    if (event.type === 'message_start' || event.type === 'content_block_start') return this.abandon();
    const { text, thinking } = asObject(event.delta);
    const words = asString(text ?? thinking);
    if (!words) return [];
    const kind = text === undefined ? 'thinking' : 'assistant';
    const row = this.open ?? { kind, id: `live-${this.count++}`, at: Date.now(), text: '' };
    this.open = { ...row, text: row.text + words };
    return [{ type: 'reply', id: row.id, rows: [this.open], finished: false }];
  }

  /** `message` is a whole block, under its record's id. */
  finish({ uuid, message }: JsonObject): RunEvent[] {
    const [block] = asObjects(asObject(message).content);
    const text = asString(block?.text ?? block?.thinking);
    if (!this.open || !text?.trim() || asObject(message).model === '<synthetic>') return this.abandon();
    const row = { ...this.open, text };
    this.open = undefined;
    this.records.set(row.id, asString(uuid) ?? '');
    return [{ type: 'reply', id: row.id, rows: [row], finished: true }];
  }

  hasWritten(replyId: string, { rows }: Transcript): boolean {
    const record = this.records.get(replyId);
    if (record === undefined) return replyId !== this.open?.id;
    return rows.findLast(({ id }) => id === record) !== undefined && this.records.delete(replyId);
  }

  /** A response that broke off is asked for again. */
  private abandon(): RunEvent[] {
    const { open } = this;
    this.open = undefined;
    return open ? [{ type: 'reply', id: open.id, rows: [], finished: false }] : [];
  }
}
