// What an agent streams, cut into the rows that its store will hold.
import type { Transcript } from '../../api/model/session.ts';
import type { RunEvent } from '../runner.ts';
import { isPrompt } from './messages.ts';

/** A row that is still not in the store this long after its end never will be: a subagent said it. */
const WRITE_MS = 2000;

interface StreamedRow {
  id: string;
  kind: 'assistant' | 'thinking';
  at: number;
  text: string;
  endedAt?: number;
  /** The agent's own, if it tells. */
  messageId?: string | null;
}

export class Replies {
  private readonly streamed = new Map<string, StreamedRow>();
  private open: StreamedRow | undefined;
  private count = 0;

  /** Never `finished`: ACP does not tell a reply that has to be stored from other text. */
  add(kind: StreamedRow['kind'], chunk: string, messageId: StreamedRow['messageId']): RunEvent {
    if (this.open?.kind !== kind || this.open.messageId !== messageId) this.endRow();
    const streamedRow = (this.open ??= {
      id: `live-${this.count++}`,
      kind,
      at: Date.now(),
      text: '',
      messageId,
    });
    this.streamed.set(streamedRow.id, streamedRow);
    streamedRow.text += chunk;
    const { id, at, text } = streamedRow;
    return { type: 'reply', id, rows: text.trim() ? [{ kind, id, at, text }] : [], finished: false };
  }

  endRow(): void {
    if (this.open) this.open.endedAt = Date.now();
    this.open = undefined;
  }

  hasWritten(id: string, { rows }: Transcript): boolean {
    const streamedRow = this.streamed.get(id);
    if (!streamedRow || Date.now() - (streamedRow.endedAt ?? Infinity) > WRITE_MS) return true;
    const text = streamedRow.text.trim();
    // Gemini marks up a thought's first line as it streams.
    const telling = streamedRow.kind === 'thinking' ? text.slice(text.lastIndexOf('\n') + 1) : text;
    return rows
      .slice(rows.findLastIndex(isPrompt) + 1)
      .some((row) => row.kind === streamedRow.kind && row.text.includes(telling));
  }
}
