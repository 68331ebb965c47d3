import { useEffect, useId } from 'react';
import { call, desk } from '../host/bridge.ts';
import { attempt } from '../ui/flash.tsx';

export function addToDraft(id: string, text: string): void {
  attempt(call('addToDraft', { id, text }));
}

/**
 * For a field other than the composer. Call the result at each key, and with '' once the words are sent or
 * dropped. What is left when the field or its page goes joins the Pickle's draft.
 */
export function useUnsent(id: string): (text: string) => void {
  const field = useId();
  useEffect(() => () => attempt(desk('keepUnsent', { field })), [field]);
  return (text) => attempt(desk('noteUnsent', { field, id, text }));
}
