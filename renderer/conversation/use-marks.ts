import { useEffect } from 'react';
import { type Finder, highlight, textRanges } from './text-ranges.ts';

/** The list measures its rows, and moves them, for a while after it has drawn them. */
const SETTLING_FRAMES = 45;
const MARGIN_PIXELS = 8;
export const FOCUSED_ROW = '.row[data-focused=true]';

/** One of the `count` matches in the focused row. A new object brings it into view. */
export interface CurrentMatch {
  nth: number;
  count: number;
}

function rangeOf(row: Element | null, find: Finder, { nth, count }: CurrentMatch): Range | undefined {
  // An unfolded row repeats its heading.
  const ranges = row ? textRanges(row, find).slice(-count) : [];
  return ranges[nth] ?? ranges.at(-1);
}

/** Output and code have scrollers of their own. */
function reveal(range: Range, scroller: Element): void {
  for (let box = range.startContainer.parentElement; box && scroller.contains(box); box = box.parentElement) {
    if (!/auto|scroll/.test(getComputedStyle(box).overflow)) continue;
    const [found, view] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
    if (found.top < view.top + MARGIN_PIXELS || found.bottom > view.bottom - MARGIN_PIXELS)
      box.scrollTop += found.top - view.top - view.height / 2;
    if (found.left < view.left || found.right > view.right)
      box.scrollLeft += found.left - view.left - view.width / 2;
  }
}

/** Marks what `find` matches in the rows on screen, without touching their elements. */
export function useMarks(scroller: HTMLElement | null, find?: Finder, current?: CurrentMatch): void {
  useEffect(() => {
    if (!scroller || !find) return undefined;
    const paint = (): void => {
      const all = [...scroller.querySelectorAll('.row')].flatMap((row) => textRanges(row, find));
      const one = current && rangeOf(scroller.querySelector(FOCUSED_ROW), find, current);
      highlight(all, one);
    };
    paint();
    const changes = new MutationObserver(paint);
    changes.observe(scroller, { childList: true, characterData: true, subtree: true });
    return () => {
      changes.disconnect();
      for (const name of ['match', 'current-match']) CSS.highlights.delete(name);
    };
  }, [scroller, find, current]);

  useEffect(() => {
    if (!scroller || !current) return undefined;
    const revealing = new AbortController();
    const stop = (): void => revealing.abort();
    for (const input of ['wheel', 'pointerdown', 'keydown'])
      scroller.addEventListener(input, stop, { signal: revealing.signal, passive: true });
    let framesLeft = SETTLING_FRAMES;
    const frame = (): void => {
      if (revealing.signal.aborted) return;
      const [range] = CSS.highlights.get('current-match') ?? [];
      if (range instanceof Range) reveal(range, scroller);
      if (--framesLeft > 0) requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
    return stop;
  }, [scroller, current]);
}
