// A restored backup or a sync tool can put an older file in a session's place. Only the card then has the later turns.
import type { Stats } from 'node:fs';
import { type Phrase, phrase } from '../../api/language.ts';
import type { Row } from '../../api/model/session.ts';

/** An agent adds to its file, even to rewind. */
export function wasOverwritten(before: Stats | undefined, now: Stats | undefined): boolean {
  return before !== undefined && now !== undefined && (now.ino !== before.ino || now.size < before.size);
}

function saidIn(rows: readonly Row[]): string[] {
  return rows.flatMap((row) => {
    if (row.kind === 'user') return row.text.replace(/^/gm, '> ');
    return row.kind === 'assistant' ? row.text : [];
  });
}

/** Compares the words, since an agent that rewrites an old file may give its entries new ids. */
export function noteOfLostTurns(before: readonly Row[], now: readonly Row[]): Phrase | null {
  const [had, has] = [saidIn(before), saidIn(now)];
  const from = had.findIndex((words, place) => words !== has[place]);
  if (from < 0) return null;
  return phrase('The session’s file was replaced by one without these messages:\n\n{{words}}', {
    words: had.slice(from).join('\n\n'),
  });
}
