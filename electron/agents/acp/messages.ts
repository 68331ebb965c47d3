// A person's message on its way into an agent's store and out again. ACP has no receipts, so its text is all we have.
import type { Row, UserRow } from '../../api/model/session.ts';
import { carryOnMessage, withoutPreface } from '../kit/preface.ts';
import type { RowList } from '../kit/timeline.ts';

/** A zero-width space. Before `/word` it makes plain text of it, which an ordinary space does not. */
const GUARD = '\u200b';

export function guarded(text: string, misread: RegExp): string {
  return misread.test(text) || text.startsWith(GUARD) ? GUARD + text : text;
}

export function unguarded(text: string): string {
  return text.startsWith(GUARD) ? text.slice(GUARD.length) : text;
}

/** A stored prompt without anything that we added. */
export function asTyped(row: UserRow): Row {
  return withoutPreface(row.text.startsWith(GUARD) ? { ...row, text: unguarded(row.text) } : row);
}

let carriedOn: Row | undefined;

function isCarryOn(row: Row): boolean {
  carriedOn ??= withoutPreface({ kind: 'user', id: '', at: null, text: carryOnMessage() });
  return row.kind === 'system' && 'text' in carriedOn && row.text === carriedOn.text;
}

/** An error that a retry has dealt with is no part of the conversation. */
export function addPrompt(list: RowList, stored: UserRow): void {
  const row = asTyped(stored);
  if (isCarryOn(row) && list.rows.at(-1)?.kind === 'error') list.truncate(list.rows.length - 1);
  list.add(row);
}

/** Whether the row began a turn, be it the person's or ours. */
export function isPrompt(row: Row): boolean {
  return row.kind === 'user' ? row.answers === undefined : isCarryOn(row);
}

export function delivered(rows: readonly Row[], typed: string): string | undefined {
  return rows.find((row) => isPrompt(row) && (row.kind === 'user' ? row.text.trim() : '') === typed.trim())
    ?.id;
}
