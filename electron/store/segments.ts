// A Pickle's conversation, across its sessions.
import type { SessionAddress } from '../agents/source.ts';
import { t } from '../api/language.ts';
import { AGENT_NAMES } from '../api/model/agents.ts';
import type { Row } from '../api/model/session.ts';
import type { RowPlace, Segment } from './pickles.ts';

const DIVIDER_ID = 'segment-';

export function isSameSession(
  a: Pick<Segment, 'agent' | 'nativeId'>,
  b: Pick<Segment, 'agent' | 'nativeId'>,
): boolean {
  return a.agent === b.agent && a.nativeId === b.nativeId;
}

export function addressOf(segment: Segment, cwd: string): SessionAddress {
  return { ...segment, file: segment.file ?? '', cwd };
}

/** For a Pickle that leaves `cwd` and takes this session along only to read it. */
export function stayingIn(cwd: string, segment: Segment): Segment {
  return { ...segment, ranIn: segment.ranIn ?? cwd };
}

/** The part of a session's rows that belongs to one segment. A session that the Pickle came back to has several. */
export function rowsOfSegment(
  segments: readonly Segment[],
  index: number,
  rows: readonly Row[],
): readonly Row[] {
  const segment = segments[index];
  const next = segment && segments.find((later, at) => at > index && isSameSession(later, segment));
  if (!segment || (!segment.after && !segment.until && !next)) return rows;
  const indexAfter = (place: RowPlace = []): number => rows.findLastIndex(({ id }) => place.includes(id)) + 1;
  const end = next ? indexAfter(next.after) : indexAfter(segment.until) || rows.length;
  return rows.slice(indexAfter(segment.after), end);
}

export function endOf(rows: readonly Row[]): RowPlace {
  const last = rows.findLastIndex(({ kind }) => kind !== 'error');
  return rows.slice(Math.max(last, 0)).map(({ id }) => id);
}

/** Where an earlier segment ends, given the rows of the whole conversation. */
export function endOfSegment(rows: readonly Row[], index: number): RowPlace {
  const divider = rows.findIndex(({ id }) => id === `${DIVIDER_ID}${index + 1}`);
  return endOf(rows.slice(0, divider));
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
