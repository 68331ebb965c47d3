import { randomUUID } from 'node:crypto';
import { currentLanguage, type Phrase, say } from '../../api/language.ts';
import type { Row } from '../../api/model/session.ts';
import type { Note } from '../../store/notes.ts';
import type { Store } from '../../store/store.ts';
import { commandRow } from './streaming-tail.ts';

/** What only we know of a conversation, laid over the rows from its file. */
export class Annotations {
  private readonly notes: Map<string | null, Note[]>;
  private readonly tokensAfter: Map<string, number>;
  /** Unchanged rows keep their identity, which is how a card's feed tells what to send. */
  private readonly made = new Map<string, Row>();

  constructor(
    private readonly store: Store,
    private readonly pickleId: string,
  ) {
    this.notes = new Map();
    for (const note of store.notes.of(pickleId)) this.index(note);
    this.tokensAfter = store.notes.tokensAfter(pickleId);
  }

  /** It follows `rows`, among the notes there by its time. */
  add(kind: Note['kind'], phrase: Phrase, rows: readonly Row[], at: number, mayRepeat: boolean): void {
    // An error row goes away when its turn is retried.
    const afterRow = rows.findLast((row) => row.kind !== 'error')?.id ?? null;
    const last = this.notes.get(afterRow)?.at(-1);
    // Extensions repeat their greetings each time their agent starts.
    if (last && !mayRepeat && JSON.stringify(last.phrase) === JSON.stringify(phrase)) return;
    const note: Note = { id: `note-${randomUUID()}`, afterRow, kind, phrase, at };
    this.index(note);
    this.store.writeIfPossible(() => this.store.notes.add(this.pickleId, note));
  }

  has({ text }: Phrase): boolean {
    return [...this.notes.values()].flat().some(({ phrase }) => phrase.text === text);
  }

  setTokensAfter(entryId: string, tokens: number): void {
    this.tokensAfter.set(entryId, tokens);
    this.store.writeIfPossible(() => this.store.notes.setTokensAfter(this.pickleId, entryId, tokens));
  }

  estimateAfter(entryId: string): number | null {
    return this.tokensAfter.get(entryId) ?? null;
  }

  copyEstimatesTo(other: Annotations): void {
    this.tokensAfter.forEach((tokens, entryId) => other.setTokensAfter(entryId, tokens));
  }

  moveTo(other: Annotations | undefined): void {
    this.store.writeIfPossible(() => this.store.notes.move(this.pickleId, other?.pickleId));
    for (const note of [...this.notes.values()].flat()) other?.index(note);
    if (other) this.copyEstimatesTo(other);
    this.notes.clear();
  }

  over(rows: readonly Row[]): Row[] {
    if (this.notes.size === 0 && this.tokensAfter.size === 0) return rows.slice();
    const result: Row[] = [];
    let pending = this.notes.get(null) ?? [];
    const flush = (until: number): void => {
      for (const note of pending) if (note.at <= until) result.push(this.rowOf(note));
      pending = pending.filter((note) => note.at > until);
    };
    for (const row of rows) {
      if (pending.length) flush(row.kind === 'error' ? (row.at ?? Infinity) : Infinity);
      const tokensAfter = row.kind === 'compaction' ? this.tokensAfter.get(row.id) : undefined;
      result.push(tokensAfter === undefined ? row : this.once(row.id, () => ({ ...row, tokensAfter })));
      pending = this.notes.get(row.id) ?? pending;
    }
    flush(Infinity);
    return result;
  }

  private index(note: Note): void {
    const there = this.notes.get(note.afterRow) ?? [];
    const place = there.findLastIndex(({ at }) => at <= note.at) + 1;
    this.notes.set(note.afterRow, there.toSpliced(place, 0, note));
  }

  private rowOf({ id, kind, at, phrase }: Note): Row {
    return this.once(`${id}:${currentLanguage()}`, () =>
      kind === 'interrupted'
        ? { ...commandRow(id, say(phrase)), at, outcome: 'interrupted' }
        : { kind, id, at, text: say(phrase) },
    );
  }

  private once(key: string, make: () => Row): Row {
    const row = this.made.get(key) ?? make();
    this.made.set(key, row);
    return row;
  }
}
