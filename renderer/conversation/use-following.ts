import { useCallback, useEffect, useRef, useState } from 'react';

const AT_END_PIXELS = 6;

function isAtEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): boolean {
  return scrollHeight - scrollTop - clientHeight < AT_END_PIXELS;
}

interface Following {
  following: boolean;
  scroller: HTMLElement | null;
  attach: (scroller: HTMLElement | null) => void;
  /** Call when the content's height has changed. */
  keepUp: () => void;
  follow: (following: boolean) => void;
  /** Call when a fold has opened or closed, which may leave the end in view with no scrolling. */
  followIfAtEnd: () => void;
}

/** Keeps the end of a scroller in view until the person scrolls up, and again once they return to it. */
export function useFollowing(initially: boolean): Following {
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const [following, setFollowing] = useState(initially);
  // Handlers need the value before React has drawn it.
  const now = useRef(initially);

  const keepUp = useCallback(() => {
    if (now.current) scroller?.scrollTo({ top: scroller.scrollHeight });
    if (initially && scroller && scroller.scrollHeight <= scroller.clientHeight)
      setFollowing((now.current = true));
  }, [scroller, initially]);
  const follow = useCallback(
    (value: boolean) => {
      setFollowing((now.current = value));
      if (value) keepUp();
    },
    [keepUp],
  );
  const followIfAtEnd = useCallback(() => {
    if (now.current || (initially && scroller && isAtEnd(scroller))) follow(true);
  }, [scroller, initially, follow]);

  useEffect(() => {
    if (!scroller) return undefined;
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    let last = { top: scroller.scrollTop, height: scroller.scrollHeight };
    const onScroll = (): void => {
      const { scrollTop: top, scrollHeight: height } = scroller;
      const atEnd = isAtEnd(scroller);
      // The list moves itself too, but only when its height changes.
      if (!atEnd && top < last.top && height === last.height) follow(false);
      else if (atEnd && top > last.top) follow(true);
      last = { top, height };
    };
    scroller.addEventListener('scroll', onScroll, options);
    scroller.addEventListener(
      'wheel',
      ({ deltaY }) => deltaY < 0 && scroller.scrollTop > 0 && follow(false),
      options,
    );
    const resizes = new ResizeObserver(keepUp);
    resizes.observe(scroller);
    return () => {
      listening.abort();
      resizes.disconnect();
    };
  }, [scroller, follow, keepUp]);

  return { following, scroller, attach: setScroller, keepUp, follow, followIfAtEnd };
}
