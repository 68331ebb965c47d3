// A Pickle's conversation, across its sessions.
import { t } from '../api/language.ts';
import { AGENT_NAMES } from '../api/model/agents.ts';
import type { Row } from '../api/model/session.ts';
import type { Segment } from './pickles.ts';

const DIVIDER_ID = 'segment-';

export function isSameSession(
  a: Pick<Segment, 'agent' | 'nativeId'>,
  b: Pick<Segment, 'agent' | 'nativeId'>,
): boolean {
  return a.agent === b.agent && a.nativeId === b.nativeId;
}

/** The part of a session's rows that belongs to one segment. A session that the Pickle came back to has several. */
export function rowsOfSegment(
  segments: readonly Segment[],
  index: number,
  rows: readonly Row[],
): readonly Row[] {
  const segment = segments[index];
  const next = segment && segments.find((later, at) => at > index && isSameSession(later, segment));
  if (!segment?.after && !next) return rows;
  const placeAfter = (rowId?: string): number => rows.findIndex(({ id }) => id === rowId) + 1;
  return rows.slice(placeAfter(segment.after), next && (placeAfter(next.after) || undefined));
}

/** Stands before every segment but the first. */
export function dividerRow({ agent }: Segment, index: number): Row {
  return {
    kind: 'system',
    id: `${DIVIDER_ID}${index}`,
    at: null,
    text: t('Continued with {{agent}}', { agent: AGENT_NAMES[agent] }),
  };
}

/** Which segment a row of the whole conversation is in. */
export function segmentIndexOf(rows: readonly Row[], rowId: string): number {
  const before = rows.slice(
    0,
    rows.findIndex(({ id }) => id === rowId),
  );
  return before.filter(({ id }) => id.startsWith(DIVIDER_ID)).length;
}
