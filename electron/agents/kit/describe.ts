// Facts that follow from a transcript, the same for every agent.
import { createHash } from 'node:crypto';
import type { ActionRow, AgentId, Row, Transcript } from '../../api/model/session.ts';
import { isCheck } from '../../base/commands/programs.ts';
import { stepsOf } from '../../base/commands/shell-steps.ts';
import { filesWrittenBy } from './command-facts.ts';

const MAX_TITLE_CHARS = 80;
/** A greeting is shorter than the first, and a request that says more is longer than the second. Bytes suit every script. */
const [SLIGHT_BYTES, TELLING_BYTES] = [10, 24];

/** Our id for a session. Derived, so that it is the same with or without a host or an index. */
export function sessionId(agent: AgentId, nativeId: string): string {
  return createHash('sha256').update(`${agent}\0${nativeId}`).digest('hex').slice(0, 12);
}

export function firstLine(text: string, maxChars: number = MAX_TITLE_CHARS): string {
  const [head = ''] = text
    .trimStart()
    .slice(0, maxChars * 4)
    .split('\n', 1);
  if (head.length <= maxChars) return head.trim();
  const line = Array.from(head.trim());
  return line.length > maxChars ? `${line.slice(0, maxChars - 1).join('')}…` : line.join('');
}

/** A plan's heading, or else its first line. */
export function planTitle(plan: string): string {
  const heading = /^# +(\S.*)$/m.exec(plan.slice(0, 1000))?.[1] ?? plan.trimStart().replace(/^#+ +/, '');
  return firstLine(heading.replace(/^(implementation )?plan ?[:–—-] *(?=\S)/i, ''));
}

/** A line that ends in a colon only announces the next. */
export function requestTitle(text: string): string {
  const start = text.trimStart().slice(0, MAX_TITLE_CHARS * 8);
  return firstLine(
    start.replace(/^(#{1,6}|\/goal) +/, '').replace(/^(.*:)[ \t]*\r?\n\s*(?:```.*\n)?/, '$1 '),
  );
}

function titleIn(row: Row, isSubagent: boolean): string {
  if (row.kind === 'assistant') return row.plan === 'approved' ? planTitle(row.text) : '';
  if (row.kind === 'user') return row.answers ? '' : requestTitle(row.text);
  // A subagent's task was written by its parent.
  return row.kind === 'system' && isSubagent ? requestTitle(row.text) : '';
}

/** The first request or approved plan. A word or two that led to no action give way to the request after them. */
export function taskTitle({ rows, parentId }: Pick<Transcript, 'rows' | 'parentId'>): string | null {
  let slight: string | null = null;
  for (const row of rows) {
    if (slight && row.kind === 'action') break;
    const title = titleIn(row, parentId !== null);
    if (Buffer.byteLength(title) >= (slight ? TELLING_BYTES : SLIGHT_BYTES)) return title;
    slight ??= title || null;
  }
  return slight;
}

export function titleOf(transcript: Transcript): string | null {
  return transcript.title ?? taskTitle(transcript);
}

export function actionsOf(rows: readonly Row[]): ActionRow[] {
  return rows.filter((row) => row.kind === 'action');
}

/** A line that edits and then tests has still edited when the test fails. */
function hasWritten({ outcome, command = '', byPerson }: ActionRow): boolean {
  if (byPerson) return false;
  return outcome === 'ok' || (outcome === 'failed' && stepsOf(command).some(({ bare }) => isCheck(bare)));
}

/** By edit tools, and by the agent's commands where their words say so. */
export function filesChanged(rows: readonly Row[]): string[] {
  const files = actionsOf(rows).flatMap((row) => {
    if (row.action === 'edit') return row.outcome === 'ok' ? (row.paths ?? row.path ?? []) : [];
    const written = filesWrittenBy(row);
    return written.length && hasWritten(row) ? written : [];
  });
  return [...new Set(files)];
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
