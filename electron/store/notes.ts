import type { Phrase } from '../api/language.ts';
import type { Database } from './database.ts';

/** Something that happened in a conversation and is not in the agent's file. */
export interface Note {
  id: string;
  /** Null puts it before the first row. */
  afterRow: string | null;
  /** `interrupted` is a command of the person's that was cut short; its phrase is what they typed. */
  kind: 'system' | 'error' | 'assistant' | 'interrupted';
  phrase: Phrase;
  at: number;
}

/** What we add to a transcript: notes, and the agent's estimate of the context after each compaction. */
export class NoteTable {
  constructor(private readonly db: Database) {}

  of(pickleId: string): Note[] {
    return this.db
      .prepare<[string], Omit<Note, 'phrase'> & { phrase: string }>(
        'SELECT id, afterRow, kind, phrase, at FROM notes WHERE pickle = ? ORDER BY rowid',
      )
      .all(pickleId)
      .map((row) => ({ ...row, phrase: JSON.parse(row.phrase) as Phrase }));
  }

  add(pickleId: string, { id, afterRow, kind, phrase, at }: Note): void {
    this.db
      .prepare('INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?)')
      .run(id, pickleId, afterRow, kind, JSON.stringify(phrase), at);
  }

  /** To nobody, they are deleted. */
  move(from: string, to: string | undefined): void {
    if (to) this.db.prepare('UPDATE notes SET pickle = ? WHERE pickle = ?').run(to, from);
    else this.db.prepare('DELETE FROM notes WHERE pickle = ?').run(from);
  }

  tokensAfter(pickleId: string): Map<string, number> {
    const query = this.db.prepare<[string], [string, number]>(
      'SELECT entry, tokensAfter FROM compactions WHERE pickle = ?',
    );
    return new Map(query.raw().all(pickleId));
  }

  setTokensAfter(pickleId: string, entryId: string, tokens: number): void {
    this.db.prepare('REPLACE INTO compactions VALUES (?, ?, ?)').run(pickleId, entryId, Math.round(tokens));
  }
}
