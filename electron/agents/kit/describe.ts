// Facts that follow from a transcript, the same for every agent.
import { createHash } from 'node:crypto';
import type { ActionRow, AgentId, Row, Transcript } from '../../api/model/session.ts';

const MAX_TITLE_CHARS = 80;

/** Our id for a session. Derived, so that it is the same with or without a host or an index. */
export function sessionId(agent: AgentId, nativeId: string): string {
  return createHash('sha256').update(`${agent}\0${nativeId}`).digest('hex').slice(0, 12);
}

export function firstLine(text: string, maxChars: number = MAX_TITLE_CHARS): string {
  const [head = ''] = text
    .trimStart()
    .slice(0, maxChars * 4)
    .split('\n', 1);
  const line = Array.from(head.trim());
  return line.length > maxChars ? `${line.slice(0, maxChars - 1).join('')}…` : line.join('');
}

export function titleOf(transcript: Transcript): string | null {
  const prompt = transcript.rows.find((row) => row.kind === 'user' && row.text.trim());
  return transcript.title ?? (prompt?.kind === 'user' ? firstLine(prompt.text) : null);
}

export function actionsOf(rows: readonly Row[]): ActionRow[] {
  return rows.filter((row) => row.kind === 'action');
}

export function filesChanged(rows: readonly Row[]): string[] {
  const edits = actionsOf(rows).filter((row) => row.action === 'edit' && row.outcome === 'ok');
  return [...new Set(edits.flatMap((row) => row.paths ?? row.path ?? []))];
}

/** Once nobody runs a session, an action without a result never gets one. */
export function settleActions(rows: readonly Row[]): Row[] {
  return rows.map((row) =>
    row.kind === 'action' && row.outcome === 'running' ? { ...row, outcome: 'interrupted' } : row,
  );
}

/** How many rows at the start are the very same objects. */
export function sharedPrefix(before: readonly Row[], after: readonly Row[]): number {
  let length = 0;
  while (length < after.length && after[length] === before[length]) length++;
  return length;
}
