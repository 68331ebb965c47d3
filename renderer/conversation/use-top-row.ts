import { useEffect, useEffectEvent } from 'react';

/** Scrolling has stopped when it pauses for this long. */
const RESTING_MS = 150;
const SLIVER_PIXELS = 8;

/** After each scroll, tells the `data-row` of the first element that shows more than a sliver. */
export function useTopRow(
  scroller: HTMLElement | null,
  onRest: ((rowId: string | undefined, list: HTMLElement) => void) | undefined,
): void {
  const report = useEffectEvent((list: HTMLElement) => {
    const { top } = list.getBoundingClientRect();
    const isInView = (row: HTMLElement): boolean => row.getBoundingClientRect().bottom > top + SLIVER_PIXELS;
    onRest?.([...list.querySelectorAll<HTMLElement>('[data-row]')].find(isInView)?.dataset.row, list);
  });
  const isWanted = onRest !== undefined;
  useEffect(() => {
    if (!scroller || !isWanted) return undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onScroll = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => report(scroller), RESTING_MS);
    };
    scroller.addEventListener('scroll', onScroll, { passive: true });
    return () => {
      clearTimeout(timer);
      scroller.removeEventListener('scroll', onScroll);
    };
  }, [scroller, isWanted]);
}
