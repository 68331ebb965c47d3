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

/** Rises each time that the person comes back to the window. */
export function useVisits(): number {
  const [visits, setVisits] = useState(0);
  useEffect(() => {
    const visit = (): void => setVisits((count) => count + 1);
    window.addEventListener('focus', visit);
    return () => window.removeEventListener('focus', visit);
  }, []);
  return visits;
}
