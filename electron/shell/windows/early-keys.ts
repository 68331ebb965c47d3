import { type EventEmitter, once } from 'node:events';
import { BrowserWindow, type Input } from 'electron';
import { finishesWithin } from '../../base/timing.ts';
import type { PageWindow } from './page-window.ts';

/** A window manager may refuse the focus, and the other windows must then have their keys back. */
const FOCUS_DEADLINE_MS = 2000;
const MODIFIERS = ['shift', 'control', 'alt', 'meta'] as const;

/** On macOS the menu carries these out, and it hears no key that we send. */
const MENU_KEYS: Record<string, 'paste' | 'selectAll' | 'cut' | 'copy' | 'undo' | undefined> = {
  v: 'paste',
  a: 'selectAll',
  x: 'cut',
  c: 'copy',
  z: 'undo',
};

function replay({ window: { webContents } }: PageWindow, input: Input): void {
  const edit =
    process.platform === 'darwin' && input.meta && !input.shift && !input.alt && MENU_KEYS[input.key];
  if (edit) {
    webContents[edit]();
    return;
  }
  const modifiers = MODIFIERS.filter((modifier) => input[modifier]);
  const keyCode = input.key.replace(/^Arrow/, '');
  const typed = input.key === 'Enter' ? '\r' : input.key;
  webContents.sendInputEvent({ type: 'keyDown', keyCode, modifiers });
  // With Option or AltGr, the key is already the character that they made.
  if (typed.length === 1 && !input.meta && (!input.control || input.alt))
    webContents.sendInputEvent({ type: 'char', keyCode: typed });
  webContents.sendInputEvent({ type: 'keyUp', keyCode, modifiers });
}

/** Electron reports the focus of a window that is shown again too early. The one that had it knows better. */
async function untilFocused({ window }: PageWindow): Promise<void> {
  const left = BrowserWindow.getFocusedWindow();
  const waiting = new AbortController();
  const next = (at: EventEmitter, event: string): Promise<unknown> => once(at, event, waiting);
  const hasLeft = left && left !== window && Promise.race([next(left, 'blur'), next(left, 'closed')]);
  const hasArrived = Promise.all([next(window, 'focus'), hasLeft]);
  await finishesWithin(FOCUS_DEADLINE_MS, Promise.race([hasArrived, next(window, 'hide')]));
  waiting.abort();
}

interface Hold {
  keys: Input[];
  focused: Promise<unknown>;
}

/** What is typed between asking for a window and its being drawn and focused. */
export class EarlyKeys {
  private readonly held = new WeakMap<PageWindow, Hold>();
  /** Until the focus reaches it, its keys arrive at the window that the person has left. */
  private awaitingFocus: PageWindow | undefined;
  /** A replayed key comes past `take` again, where the next window's hold must not have it. */
  private isReplaying = false;

  /** Until `deliverTo`. */
  holdFor(page: PageWindow): void {
    this.awaitingFocus = page;
    const focused = untilFocused(page).then(() => {
      if (this.awaitingFocus === page) this.awaitingFocus = undefined;
    });
    this.held.set(page, { keys: [], focused });
  }

  /** For a page that is drawn already. */
  async holdUntilFocused(page: PageWindow): Promise<void> {
    if (this.held.has(page) || page.window.isFocused()) return;
    this.holdFor(page);
    await this.release(page);
  }

  /** Whether the key, which arrived at `at`, was taken. One that `closes` waits its turn as Escape, which the page hears. */
  take(at: PageWindow, pressed: Input, closes: boolean): boolean {
    const input = closes ? { ...pressed, key: 'Escape', meta: false, control: false } : pressed;
    const page = this.awaitingFocus?.isOpen ? this.awaitingFocus : at;
    const keys = this.held.get(page)?.keys;
    if (!keys || this.isReplaying || input.type !== 'keyDown') return false;
    if (input.key === 'Escape' && keys.length === 0) page.close();
    // A held Return, which may have opened the card, must not send its draft.
    else if (input.key !== 'Enter' || !input.isAutoRepeat) keys.push(input);
    return true;
  }

  async deliverTo(page: PageWindow): Promise<void> {
    // Chromium drops input until the first frame.
    if (this.held.has(page)) await this.release(page, page.painted());
  }

  /** Only the hold of now: a window that is opened again meanwhile has yet to draw for its new one. */
  private async release(page: PageWindow, drawn?: Promise<void>): Promise<void> {
    const hold = this.held.get(page);
    await Promise.all([drawn, hold?.focused]);
    if (!hold || hold !== this.held.get(page) || !page.isOpen) return;
    this.held.delete(page);
    this.isReplaying = true;
    try {
      for (const input of hold.keys) replay(page, input);
    } finally {
      this.isReplaying = false;
    }
  }
}
