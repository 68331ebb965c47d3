// What an agent streams, cut into the pieces that its store will hold as rows.
import type { Transcript } from '../../api/model/session.ts';
import type { RunEvent } from '../runner.ts';
import { isPrompt } from './messages.ts';

/** A piece that is still not in the store this long after its end never will be: a subagent said it. */
const WRITE_MS = 2000;

interface Piece {
  id: string;
  kind: 'assistant' | 'thinking';
  at: number;
  text: string;
  endedAt?: number;
}

export class Replies {
  private readonly pieces = new Map<string, Piece>();
  private open: Piece | undefined;
  private count = 0;

  /** Never `finished`: ACP does not tell a reply that has to be stored from other text. */
  add(kind: Piece['kind'], chunk: string): RunEvent {
    if (this.open?.kind !== kind) this.endPiece();
    const piece = (this.open ??= { id: `live-${this.count++}`, kind, at: Date.now(), text: '' });
    this.pieces.set(piece.id, piece);
    piece.text += chunk;
    const { id, at, text } = piece;
    return { type: 'reply', id, rows: text.trim() ? [{ kind, id, at, text }] : [], finished: false };
  }

  endPiece(): void {
    if (this.open) this.open.endedAt = Date.now();
    this.open = undefined;
  }

  clear(): void {
    this.open = undefined;
    this.pieces.clear();
  }

  hasWritten(id: string, { rows }: Transcript): boolean {
    const piece = this.pieces.get(id);
    if (!piece || Date.now() - (piece.endedAt ?? Infinity) > WRITE_MS) return true;
    const text = piece.text.trim();
    // Gemini marks up a thought's first line as it streams.
    const telling = piece.kind === 'thinking' ? text.slice(text.lastIndexOf('\n') + 1) : text;
    return rows
      .slice(rows.findLastIndex(isPrompt) + 1)
      .some((row) => row.kind === piece.kind && row.text.includes(telling));
  }
}
