// A restored backup or a sync tool can put an older file in a session's place. Only the card then has the later turns.
import type { Stats } from 'node:fs';
import { quietStat } from '../../agents/kit/files/trail.ts';
import { type Phrase, phrase } from '../../api/language.ts';
import type { Row } from '../../api/model/session.ts';

/** An agent adds to its file, even to rewind. So one that is another, or shorter, was overwritten. */
export class OverwriteWatch {
  private last: { file: string; stats: Stats | undefined } | undefined;

  /** Compares the file after this read with how it was before the last, since it may change during either. */
  async around<Found extends { file?: string }>(
    read: () => Promise<Found>,
  ): Promise<[found: Found, wasOverwritten: boolean]> {
    const { last } = this;
    const before = last && quietStat(last.file);
    const found = await read();
    if (!found.file) return [found, false];
    const now = quietStat(found.file);
    const isSame = found.file === last?.file;
    this.last = { file: found.file, stats: isSame ? before : now };
    const was = isSame ? last.stats : undefined;
    return [found, Boolean(was && now && (now.ino !== was.ino || now.size < was.size))];
  }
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
