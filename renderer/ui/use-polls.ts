import { useEffect, useState } from 'react';

/** Rises while the page can be seen. */
export function usePolls(everyMs: number): number {
  const [polls, setPolls] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setPolls((count) => count + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return polls;
}
