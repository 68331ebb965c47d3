import type { PointerEvent as ReactPointerEvent } from 'react';
import type { DragHandle } from '../../electron/api/methods/desk.ts';
import { desk } from './bridge.ts';

/** Less than this is a click. */
const THRESHOLD = 4;

export interface Gesture {
  start?(): void;
  move(event: PointerEvent): void;
  end(): void;
}

/** Follows a press of the main button once it has become a drag, also outside the window. */
export function trackDrag(press: ReactPointerEvent, gesture: Gesture): void {
  if (press.button !== 0 || press.ctrlKey) return;
  const { screenX, screenY } = press;
  const tracking = new AbortController();
  const { signal } = tracking;
  let dragging = false;
  const move = (event: PointerEvent): void => {
    if (!dragging && Math.hypot(event.screenX - screenX, event.screenY - screenY) < THRESHOLD) return;
    if (!dragging) gesture.start?.();
    dragging = true;
    gesture.move(event);
  };
  const finish = (): void => {
    tracking.abort();
    if (!dragging) return;
    gesture.end();
    // The release would also click whatever was dragged.
    const swallow = (click: Event): void => click.stopPropagation();
    window.addEventListener('click', swallow, true);
    setTimeout(() => window.removeEventListener('click', swallow, true));
  };
  window.addEventListener('pointermove', move, { signal });
  window.addEventListener('pointerup', finish, { signal });
  window.addEventListener('pointercancel', finish, { signal });
}

export function dragWindow(press: ReactPointerEvent, handle: DragHandle): void {
  const { clientX: x, clientY: y } = press;
  trackDrag(press, {
    start: () => void desk('startDrag', { x, y, handle }),
    move: () => void desk('drag', { last: false }),
    end: () => void desk('drag', { last: true }),
  });
}
