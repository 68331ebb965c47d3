import type { Input } from 'electron';
import type { PageWindow } from './page-window.ts';

/** A window manager may refuse the focus, and the other windows must then have their keys back. */
const FOCUS_DEADLINE_MS = 2000;
const MODIFIERS = ['shift', 'control', 'alt', 'meta'] as const;

function replay({ window: { webContents } }: PageWindow, input: Input): void {
  const modifiers = MODIFIERS.filter((modifier) => input[modifier]);
  const keyCode = input.key.replace(/^Arrow/, '');
  const typed = input.key === 'Enter' ? '\r' : input.key;
  webContents.sendInputEvent({ type: 'keyDown', keyCode, modifiers });
  // With Option or AltGr, the key is already the character that they made.
  if (typed.length === 1 && !input.meta && (!input.control || input.alt))
    webContents.sendInputEvent({ type: 'char', keyCode: typed });
  webContents.sendInputEvent({ type: 'keyUp', keyCode, modifiers });
}

/** What is typed between asking for a window and its being there to take it. */
export class EarlyKeys {
  private readonly held = new WeakMap<PageWindow, Input[]>();
  /** Until the focus reaches it, its keys arrive at the window that the person has left. */
  private awaitingFocus: PageWindow | undefined;

  holdFor(page: PageWindow): void {
    this.held.set(page, []);
    this.awaitingFocus = page;
    const stopWaiting = (): void => {
      if (this.awaitingFocus === page) this.awaitingFocus = undefined;
    };
    setTimeout(stopWaiting, FOCUS_DEADLINE_MS);
    page.window.once('focus', stopWaiting);
  }

  /** For a page that is drawn already, and lacks only the focus. */
  holdUntilFocused(page: PageWindow): void {
    if (this.held.has(page) || page.window.isFocused()) return;
    this.holdFor(page);
    page.window.once('focus', () => this.release(page));
  }

  /** Whether the key, which arrived at `at`, was taken. */
  take(at: PageWindow, input: Input): boolean {
    const page = this.awaitingFocus ?? at;
    const keys = this.held.get(page);
    if (!keys || input.type !== 'keyDown') return false;
    if (input.key === 'Escape' && keys.length === 0) page.close();
    // A held Return, which may have opened the card, must not send its draft.
    else if (input.key !== 'Enter' || !input.isAutoRepeat) keys.push(input);
    return true;
  }

  async deliverTo(page: PageWindow): Promise<void> {
    if (!this.held.has(page)) return;
    // Chromium drops input until the first frame.
    await page.painted();
    this.release(page);
  }

  private release(page: PageWindow): void {
    const keys = this.held.get(page) ?? [];
    this.held.delete(page);
    for (const input of keys) replay(page, input);
  }
}
