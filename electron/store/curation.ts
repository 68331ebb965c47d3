import { Refusal } from '../api/language.ts';
import {
  type Curation,
  type Decision,
  type Mark,
  MAX_NOTE_CHARS,
  MAX_PINNED_FACTS,
} from '../api/model/handoff.ts';
import type { Database } from './database.ts';

/** What the person adds to a session, by the catalog's id for it. Marks name rows, so a rewind does not shift them. */
export class CurationTable {
  constructor(private readonly db: Database) {}

  of(session: string): Curation {
    const goal = this.db.prepare<[string], string>('SELECT text FROM goals WHERE session = ?').pluck();
    const decisions = this.db.prepare<[string], Decision>(
      'SELECT what, why FROM decisions WHERE session = ? ORDER BY rowid',
    );
    return {
      marks: this.marks(session),
      goal: goal.get(session) ?? null,
      decisions: decisions.all(session),
      facts: this.facts(session),
    };
  }

  facts(session: string): string[] {
    return this.db
      .prepare<[string], string>('SELECT text FROM facts WHERE session = ? ORDER BY rowid')
      .pluck()
      .all(session);
  }

  /** A fact that is pinned already keeps its place. */
  remember(session: string, text: string): void {
    const fact = text.trim();
    if (!fact || fact.length > MAX_NOTE_CHARS)
      throw new Refusal('A pinned fact has 1 to {{most}} characters.', { most: MAX_NOTE_CHARS });
    const facts = this.facts(session);
    if (facts.includes(fact)) return;
    if (facts.length >= MAX_PINNED_FACTS)
      throw new Refusal('A session holds {{most}} pinned facts. Remove one first.', {
        most: MAX_PINNED_FACTS,
      });
    this.db.prepare('INSERT INTO facts VALUES (?, ?)').run(session, fact);
  }

  unremember(session: string, text: string): void {
    this.db.prepare('DELETE FROM facts WHERE session = ? AND text = ?').run(session, text.trim());
  }

  /** By row id. */
  marks(session: string): Record<string, Mark> {
    const query = this.db.prepare<[string], [string, Mark]>('SELECT row, mark FROM marks WHERE session = ?');
    return Object.fromEntries(query.raw().all(session));
  }

  mark(session: string, rowId: string, mark: Mark | null): void {
    if (mark) this.db.prepare('REPLACE INTO marks VALUES (?, ?, ?)').run(session, rowId, mark);
    else this.db.prepare('DELETE FROM marks WHERE session = ? AND row = ?').run(session, rowId);
  }

  setGoal(session: string, text: string | null): void {
    if (text) this.db.prepare('REPLACE INTO goals VALUES (?, ?)').run(session, text);
    else this.db.prepare('DELETE FROM goals WHERE session = ?').run(session);
  }

  forget(session: string): void {
    for (const table of ['marks', 'goals', 'decisions', 'facts'])
      this.db.prepare(`DELETE FROM ${table} WHERE session = ?`).run(session);
  }

  decide(session: string, { what, why }: Decision): void {
    this.db.prepare('REPLACE INTO decisions VALUES (?, ?, ?)').run(session, what, why);
  }
}
