import { useEffect, useRef, useState } from 'react';
import { type Phrase, phraseOf } from '../../electron/api/language.ts';

export interface Answer<Value> {
  /** The last good answer, which stays on screen while the next is on its way. */
  value?: Value;
  failure?: Phrase;
  retry: () => void;
}

/**
 * Asks again whenever `ask` or `revision` changes. One question is out at a time and only the newest waits,
 * so fast typing or a busy session never builds a backlog.
 */
export function useAnswer<Value>(ask: () => Promise<Value>, revision?: unknown): Answer<Value> {
  const [answer, setAnswer] = useState<Omit<Answer<Value>, 'retry'>>({});
  const [attempt, setAttempt] = useState(0);
  const turn = useRef(Promise.resolve());
  useEffect(() => {
    let superseded = false;
    turn.current = turn.current.then(async () => {
      if (superseded) return;
      try {
        setAnswer({ value: await ask() });
      } catch (error) {
        setAnswer(({ value }) => ({ value, failure: phraseOf(error) }));
      }
    });
    return () => void (superseded = true);
  }, [ask, revision, attempt]);
  return { ...answer, retry: () => setAttempt(attempt + 1) };
}
