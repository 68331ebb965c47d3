// The order of a Pickle's queue. It is always shown in the order in which it will be delivered.
import type { PauseReason, QueueItem } from '../../api/model/pickle.ts';

export type Queue = readonly QueueItem[];

/**
 * Only a steer aimed at a running turn passes follow-ups, and it never passes another steer or `sending`.
 * Anything else, such as input during compaction, keeps submission order.
 */
export function withItem(
  queue: Queue,
  item: QueueItem,
  turn: { steerable: boolean; sending?: string },
): Queue {
  if (item.mode !== 'steer' || !turn.steerable) return [...queue, item];
  const lastFixed = queue.findLastIndex(
    ({ id, mode, paused }) => paused !== null || mode === 'steer' || id === turn.sending,
  );
  return queue.toSpliced(lastFixed + 1, 0, item);
}

export function headOf(queue: Queue): QueueItem | undefined {
  return queue.find(({ paused }) => paused === null);
}

export function isPaused(queue: Queue): boolean {
  return queue.some(({ paused }) => paused !== null);
}

export function paused(queue: Queue, reason: PauseReason): Queue {
  return queue.map((item) => ({ ...item, paused: item.paused ?? reason }));
}

/** What an earlier host left waiting never runs unasked. A report was asked for by its toggle. */
export function afterRestart(queue: Queue): Queue {
  return queue.map((item) => (item.automatic ? item : { ...item, paused: item.paused ?? 'interrupted' }));
}

export function resumed(queue: Queue, only?: readonly PauseReason[]): Queue {
  return queue.map((item) =>
    !only || only.some((reason) => reason === item.paused) ? { ...item, paused: null } : item,
  );
}
