// How a rollout stands to other threads.
import { asNumber, asObject, asString, type JsonObject } from '../../../base/json.ts';

const TIME_ORDERED_ID = /^[0-9a-f]{8}-[0-9a-f]{4}-7/;
/** Copied records get the time of copying. No model answers this soon. */
const COPYING_MS = 1000;

/** The part of another rollout that comes before this one. */
export interface HistoryBase {
  segmentId: string;
  endOrdinal: number | undefined;
}

export interface Header {
  id: string;
  at: number | null;
  parentId: string | undefined;
  base: HistoryBase | undefined;
  /** A subagent's file starts with records that it inherited. */
  firstOwnOrdinal: number | undefined;
  /** An older fork, which starts with a copy of its parent and does not say where that ends. */
  copiesParent: boolean;
}

export function headerOf(meta: JsonObject, at: number | null): Header {
  const spawn = asObject(asObject(asObject(meta.source).subagent).thread_spawn);
  const { thread_id, end_ordinal_exclusive } = asObject(meta.history_base);
  const segmentId = asString(thread_id);
  const firstOwnOrdinal = asNumber(meta.subagent_history_start_ordinal);
  return {
    id: asString(meta.id) ?? '',
    at,
    parentId: asString(meta.parent_thread_id ?? spawn.parent_thread_id),
    base: segmentId ? { segmentId, endOrdinal: asNumber(end_ordinal_exclusive) } : undefined,
    firstOwnOrdinal,
    copiesParent: Boolean(meta.forked_from_id) && !segmentId && firstOwnOrdinal === undefined,
  };
}

/** Finds where an older fork's copy of its parent ends. */
export class Replay {
  active: boolean;
  private byTurnId = false;

  constructor(private readonly header: Header | undefined) {
    this.active = header?.copiesParent ?? false;
  }

  /** A turn whose id is older than the fork's is the parent's. Without such ids, only the clock tells. */
  advance(payload: JsonObject, at: number | null): void {
    if (!this.active || !this.header) return;
    const turnId = asString(payload.turn_id) ?? '';
    if (TIME_ORDERED_ID.test(turnId)) {
      this.byTurnId = true;
      this.active = turnId < this.header.id;
    } else if (!this.byTurnId) {
      this.active = at !== null && at - (this.header.at ?? 0) < COPYING_MS;
    }
  }
}
