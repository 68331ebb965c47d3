// A list of any length in ordinary flow, so that headings stick, keys hold and the browser keeps the view still.
import { createContext, type ReactNode, use, useLayoutEffect, useRef, useState } from 'react';

/** Drawn beyond each edge of the view, so that scrolling meets no gap. */
const MARGIN_PIXELS = 500;
/** Stretches nest, so that only a few dozen are ever watched. */
const BRANCHES = 16;

/** The element that scrolls. */
export const Scroller = createContext<HTMLElement | null>(null);

function WhenNear({
  height,
  isKept,
  draw,
}: {
  height: number;
  isKept: boolean;
  draw: () => ReactNode;
}): ReactNode {
  const scroller = use(Scroller);
  const box = useRef<HTMLDivElement>(null);
  const [{ isNear, lastHeight }, setPlace] = useState({ isNear: false, lastHeight: 0 });
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || !scroller) return undefined;
    const [own, view] = [element.getBoundingClientRect(), scroller.getBoundingClientRect()];
    // The observer answers a frame later, which a jump would pay once for each level.
    if (own.top < view.bottom && own.bottom > view.top) setPlace({ isNear: true, lastHeight: 0 });
    const observer = new IntersectionObserver(
      (entries) => {
        const { isIntersecting, boundingClientRect } = entries.at(-1) as IntersectionObserverEntry;
        setPlace((last) =>
          last.isNear === isIntersecting
            ? last
            : { isNear: isIntersecting, lastHeight: boundingClientRect.height },
        );
      },
      { root: scroller, rootMargin: `${MARGIN_PIXELS}px 0px` },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [scroller]);
  const isDrawn = isNear || isKept;
  return (
    <div
      ref={box}
      className={isDrawn ? 'near' : 'far'}
      style={isDrawn ? undefined : { height: lastHeight || height }}
    >
      {isDrawn && draw()}
    </div>
  );
}

interface NearListProps {
  start?: number;
  end: number;
  /** How many items are drawn together. */
  batch: number;
  /** A guess, for items that have not been drawn. */
  heightOf: (start: number, end: number) => number;
  /** Items that stay drawn wherever the view is, such as the one with the focus. */
  kept: readonly number[];
  draw: (index: number) => ReactNode;
}

export function NearList(props: NearListProps): ReactNode {
  const { start = 0, end, batch, heightOf, kept, draw } = props;
  if (end - start <= batch) return Array.from({ length: end - start }, (_, at) => draw(start + at));
  let step = batch;
  while (step * BRANCHES < end - start) step *= BRANCHES;
  return Array.from({ length: Math.ceil((end - start) / step) }, (_, at) => {
    const [from, to] = [start + at * step, Math.min(end, start + (at + 1) * step)];
    return (
      <WhenNear
        key={`${from} ${step}`}
        height={heightOf(from, to)}
        isKept={kept.some((index) => index >= from && index < to)}
        draw={() => <NearList {...props} start={from} end={to} />}
      />
    );
  });
}
