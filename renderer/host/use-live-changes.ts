import { useEffect, useReducer } from 'react';
import { type Answer, useAnswer } from '../ui/use-answer.ts';
import { useWindowEvent } from '../ui/use-window-event.ts';
import { call } from './bridge.ts';
import { usePickle } from './host-store.ts';

/** A save or a commit comes as a burst of writes. */
const SETTLE_MS = 200;

/** Asks about a Pickle's changes again when it has worked, when its files have changed, and when the person returns. */
export function useLiveChanges<Value extends { revision: string }>(
  id: string,
  ask: () => Promise<Value>,
): Answer<Value> {
  const pickle = usePickle(id);
  const [moves, move] = useReducer((count: number) => count + 1, 0);
  // Not at every line of the session: an answer goes through all its calls.
  const work = [pickle?.status, pickle?.actionCount, pickle?.doing, pickle?.cwd];
  const answer = useAnswer(ask, [moves, ...work].join());
  const { value } = answer;
  useEffect(() => {
    if (!value) return undefined;
    let isCurrent = true;
    call('changesMoved', { id, revision: value.revision }).then(
      () => setTimeout(() => isCurrent && move(), SETTLE_MS),
      () => undefined,
    );
    return () => void (isCurrent = false);
  }, [id, value]);
  useWindowEvent('focus', move);
  return answer;
}
