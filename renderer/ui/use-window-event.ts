import { useEffect, useEffectEvent, useState } from 'react';

/** For as long as the caller is drawn. `listener` may be a new function each time. */
export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  const onEvent = useEffectEvent(listener);
  useEffect(() => {
    addEventListener(type, onEvent);
    return () => removeEventListener(type, onEvent);
  }, [type]);
}

/** Rises each time that the person comes back to the window. */
export function useReturns(): number {
  const [returns, setReturns] = useState(0);
  useWindowEvent('focus', () => setReturns((count) => count + 1));
  return returns;
}
