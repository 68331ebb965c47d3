import type { Recording, UnsentPlace } from '../api/methods/unsent.ts';
import type { Database } from './database.ts';

type Kind = 'message' | 'value' | 'speech';

/** What a person has typed, said or drawn outside a draft, and has neither sent nor given up. */
export class UnsentTable {
  constructor(private readonly db: Database) {}

  add({ field, id, imageId }: UnsentPlace, kind: Kind, content: string | Float32Array): void {
    this.db.prepare('INSERT INTO unsent VALUES (?, ?, ?, ?, ?)').run(field, kind, id, imageId, content);
  }

  /** Returns whether it was speech. */
  drop(field: string): boolean {
    // Otherwise a cancelled recording could still be read from the file's free pages.
    this.db.pragma('secure_delete = ON');
    try {
      const query = 'DELETE FROM unsent WHERE field = ? RETURNING kind';
      return this.db.prepare<[string], Kind>(query).pluck().all(field).includes('speech');
    } finally {
      this.db.pragma('secure_delete = OFF');
    }
  }

  value(field: string): string | null {
    const query = "SELECT content FROM unsent WHERE field = ? AND kind = 'value'";
    return this.db.prepare<[string], string>(query).pluck().get(field) ?? null;
  }

  messages(): { field: string; id: string; text: string }[] {
    const query = "SELECT field, pickle AS id, content AS text FROM unsent WHERE kind = 'message'";
    return this.db.prepare<[], { field: string; id: string; text: string }>(query).all();
  }

  /** Oldest first. Those of no Pickle are Quick Input's. */
  recordings(pickleId: string | undefined): Recording[] {
    const pieces = this.db
      .prepare<[string | undefined], { field: string; content: Buffer }>(
        "SELECT field, content FROM unsent WHERE kind = 'speech' AND pickle IS ? ORDER BY rowid",
      )
      .all(pickleId);
    return [...Map.groupBy(pieces, ({ field }) => field)].map(([field, own]) => ({
      field,
      samples: new Float32Array(new Uint8Array(Buffer.concat(own.map(({ content }) => content))).buffer),
    }));
  }

  hasAnyFor(pickleId: string): boolean {
    return this.db.prepare('SELECT 1 FROM unsent WHERE pickle = ?').get(pickleId) !== undefined;
  }
}
