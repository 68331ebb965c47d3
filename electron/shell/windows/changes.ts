import { BrowserWindow } from 'electron';
import { PageWindow } from './page-window.ts';

/** A window that was loaded in vain is closed after this, once the focus has left the one that expected it. */
const EXPECTED_MS = 15_000;

/** One Changes window for a Pickle, so that its comments have one writer. */
export class ChangesWindows {
  private readonly windows = new Map<string, PageWindow>();
  private expected: { window: PageWindow; timer: NodeJS.Timeout } | undefined;

  /** Loads it out of sight, because a new window takes longer than a click may. */
  expect(id: string): void {
    if (this.windows.has(id)) return;
    this.dropExpected()?.close();
    const asker = BrowserWindow.getFocusedWindow();
    const timer: NodeJS.Timeout = setTimeout(() => {
      if (asker && asker === BrowserWindow.getFocusedWindow()) timer.refresh();
      else this.dropExpected()?.close();
    }, EXPECTED_MS);
    this.expected = { window: this.windowFor(id), timer };
  }

  /** For the caller to bring forward. */
  open(id: string, turn?: number): PageWindow {
    const window = this.windowFor(id);
    if (this.expected?.window === window) this.dropExpected();
    if (turn) void window.send({ type: 'changesTurn', turn });
    return window;
  }

  private dropExpected(): PageWindow | undefined {
    const { expected } = this;
    this.expected = undefined;
    clearTimeout(expected?.timer);
    return expected?.window;
  }

  private windowFor(id: string): PageWindow {
    const known = this.windows.get(id);
    if (known?.isOpen) return known;
    const page = new PageWindow('changes', {
      width: 1080,
      height: 720,
      minWidth: 680,
      minHeight: 440,
      isLight: true,
      query: { id },
    });
    this.windows.set(id, page);
    page.window.once('closed', () => this.windows.get(id) === page && this.windows.delete(id));
    return page;
  }
}
