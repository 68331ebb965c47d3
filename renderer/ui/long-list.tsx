import {
  type HTMLAttributes,
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { flushSync } from 'react-dom';
import { Boundary } from './boundary.tsx';
import { ItemHeights, type Span } from './item-heights.ts';
import './long-list.css';

/** Drawn beyond each edge of the view, so that scrolling meets no gap. */
const MARGIN_PIXELS = 300;

export interface LongListHandle {
  centre(index: number): void;
}

interface LongListProps<Item> extends Omit<HTMLAttributes<HTMLDivElement>, 'onResize'> {
  ref?: Ref<LongListHandle>;
  items: readonly Item[];
  /** The index of the first item. Lower it by as many as are put in front, and the view stays where it is. */
  from: number;
  /** What is in view at first: the end, or this index in the middle. */
  startAt: number | 'end';
  draw: (item: Item) => ReactNode;
  scrollerRef?: (scroller: HTMLElement | null) => void;
  /** The height of the whole list has changed, and the frame is not yet painted. */
  onResize?: () => void;
  onReachStart?: () => void;
  onReachEnd?: () => void;
}

const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(value, high));

/** Draws only the items near the view. It settles before each paint, so its first frame is already right. */
export function LongList<Item>({
  ref,
  items,
  from,
  startAt,
  draw,
  scrollerRef,
  onResize,
  onReachStart,
  onReachEnd,
  className = '',
  ...rest
}: LongListProps<Item>): ReactNode {
  const all = { start: from, end: from + items.length };
  const scroller = useRef<HTMLDivElement>(null);
  const [heights] = useState(() => new ItemHeights());
  const [wanted, setWanted] = useState<Span>(() => {
    const start = startAt === 'end' ? all.end - 1 : startAt;
    return { start, end: start + 1 };
  });
  const drawn = { start: clamp(wanted.start, from, all.end), end: clamp(wanted.end, from, all.end) };
  /** Kept until the items around it have been measured. */
  const aim = useRef<number | 'end' | null>(startAt);
  /** The top item in view and where everything was, at the last look. */
  const last = useRef({ index: from, offset: 0, scrollTop: 0, height: 0 });

  const fit = useEffectEvent(() => {
    const view = scroller.current;
    if (!view?.clientHeight || items.length === 0) return;
    for (const [at, item] of view.querySelectorAll(':scope > .drawn > *').entries())
      heights.note(drawn.start + at, item.getBoundingClientRect().height);
    const offsetOf = (index: number): number => heights.of({ start: from, end: index });

    if (aim.current === 'end') view.scrollTop = view.scrollHeight;
    else if (aim.current !== null)
      view.scrollTop = (offsetOf(aim.current) + offsetOf(aim.current + 1) - view.clientHeight) / 2;
    // The browser keeps the view still by itself, but not at the very top or among undrawn items.
    else if (
      view.scrollTop === last.current.scrollTop &&
      offsetOf(last.current.index) !== last.current.offset
    )
      view.scrollTop += offsetOf(last.current.index) - last.current.offset;
    const height = view.scrollHeight;
    if (height !== last.current.height) onResize?.();

    const { scrollTop, clientHeight } = view;
    const index = heights.itemAt(all, scrollTop);
    last.current = { index, offset: offsetOf(index), scrollTop, height };
    const start = heights.itemAt(all, scrollTop - MARGIN_PIXELS);
    const end = heights.itemAt(all, scrollTop + clientHeight + MARGIN_PIXELS) + 1;
    if (start !== drawn.start || end !== drawn.end) setWanted({ start, end });
    else aim.current = null;
  });
  useLayoutEffect(() => fit());
  useEffect(() => {
    const view = scroller.current;
    if (!view) return undefined;
    scrollerRef?.(view);
    const resizes = new ResizeObserver(() => fit());
    for (const element of [view, ...view.querySelectorAll(':scope > .drawn')]) resizes.observe(element);
    // In the same frame, but after every other listener has seen where the person scrolled to.
    const onScroll = (): void => void requestAnimationFrame(() => flushSync(() => fit()));
    view.addEventListener('scroll', onScroll, { passive: true });
    return () => {
      resizes.disconnect();
      view.removeEventListener('scroll', onScroll);
    };
  }, [scrollerRef]);

  useImperativeHandle(ref, () => ({
    centre(index) {
      aim.current = index;
      setWanted({ start: index, end: index + 1 });
    },
  }));

  const reach = useEffectEvent((edge: 'start' | 'end') => (edge === 'start' ? onReachStart : onReachEnd)?.());
  const [isAtStart, isAtEnd] = [drawn.start === from, drawn.end === all.end];
  useEffect(() => {
    if (isAtStart) reach('start');
  }, [isAtStart, from]);
  useEffect(() => {
    if (isAtEnd) reach('end');
  }, [isAtEnd, all.end]);

  return (
    <div ref={scroller} className={`long-list ${className}`} tabIndex={0} {...rest}>
      <div className="undrawn" style={{ height: heights.of({ start: from, end: drawn.start }) }} />
      <div className="drawn">
        {items.slice(drawn.start - from, drawn.end - from).map((item, at) => (
          <div key={drawn.start + at} data-item-index={drawn.start + at}>
            <Boundary className="broken-item">{draw(item)}</Boundary>
          </div>
        ))}
      </div>
      <div className="undrawn" style={{ height: heights.of({ start: drawn.end, end: all.end }) }} />
    </div>
  );
}
