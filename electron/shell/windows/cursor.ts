import { type Point, screen } from 'electron';

let hookedPointer: () => Point | undefined = () => undefined;

export function followPointerWith(pointer: () => Point | undefined): void {
  hookedPointer = pointer;
}

/** On X11, Electron knows only where the cursor last was in a window of ours. The key hook knows where it is. */
export function cursorPoint(): Point {
  const pixels = process.platform === 'linux' ? hookedPointer() : undefined;
  return pixels ? screen.screenToDipPoint(pixels) : screen.getCursorScreenPoint();
}
