// Fields other than a composer store each keystroke through one of these. A field for a secret must use neither.
import { useCallback, useEffect, useRef, useState } from 'react';
import type { UnsentPlace } from '../../electron/api/methods/unsent.ts';
import { call } from '../host/bridge.ts';
import { showOutcome } from '../ui/flash.tsx';

export function dropUnsent(field: string): void {
  showOutcome(call('dropUnsent', { field }));
}

function moveToDraft(field: string): void {
  showOutcome(call('moveToDraft', { field }));
}

interface UnsentMessage {
  keep: (text: string) => void;
  /** The words stay stored until the host has taken them `fromField`, or `deliver` has succeeded. If it fails, they join the draft. */
  send: (deliver: (fromField: string) => Promise<unknown>) => Promise<void>;
}

/** For words to a Pickle. What is left when the field, its page or the app goes joins the Pickle's draft. */
export function useUnsentMessage(id: string): UnsentMessage {
  const field = useRef(crypto.randomUUID());
  useEffect(() => () => moveToDraft(field.current), []);
  return {
    keep: (text) => {
      if (text.trim()) showOutcome(call('keepMessage', { field: field.current, id, text }));
      else dropUnsent(field.current);
    },
    send: async (deliver) => {
      const sent = field.current;
      field.current = crypto.randomUUID();
      try {
        await deliver(sent);
      } catch (error) {
        moveToDraft(sent);
        throw error;
      }
      dropUnsent(sent);
    },
  };
}

interface UnsentValue {
  /** What the field held when it last went, neither saved nor given up. */
  left: string | null;
  keep: (text: string) => void;
  drop: () => void;
}

/** For anything else, which comes back to its field. Without a `field`, nothing is stored. */
export function useUnsentValue({ field, id, imageId }: Partial<UnsentPlace>): UnsentValue {
  const [left, setLeft] = useState<string | null>(null);
  useEffect(() => {
    if (field) showOutcome(call('keptValue', { field }).then(setLeft));
  }, [field]);
  const keep = useCallback(
    (text: string): void => {
      if (field) showOutcome(call('keepValue', { field, id, imageId, text }));
    },
    [field, id, imageId],
  );
  const drop = useCallback((): void => {
    setLeft(null);
    if (field) dropUnsent(field);
  }, [field]);
  return { left, keep, drop };
}
