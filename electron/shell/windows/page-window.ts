import {
  BrowserWindow,
  type BrowserWindowConstructorOptions,
  dialog,
  type MessageBoxOptions,
  nativeTheme,
  type Point,
  type WebContents,
} from 'electron';
import { appFile } from '../../../native/app-files.ts';
import type { DeskEvent, DragHandle, Page } from '../../api/methods/desk.ts';
import type { Rectangle } from '../../api/settings/settings.ts';
import { finishesWithin } from '../../base/timing.ts';
import { overlap, roundedShape } from './geometry.ts';
import { partitionOf } from './processes.ts';

const CORNER_RADIUS = 12;
/** A page that keeps crashing is not reloaded faster than this. */
const RELOAD_DELAY_MS = 300;
/** Long enough to turn the last dictated words into text. */
const SAVE_DEADLINE_MS = 5000;
const mac = process.platform === 'darwin';

export interface PageOptions extends BrowserWindowConstructorOptions {
  /** Frameless, rounded and above other apps. */
  floating?: boolean;
  /** It draws little at a time, so it may share the floating windows' process, which is already running. */
  isLight?: boolean;
  query?: Record<string, string>;
}

const FLOATING: BrowserWindowConstructorOptions = {
  frame: false,
  transparent: true,
  alwaysOnTop: true,
  skipTaskbar: true,
  acceptFirstMouse: true,
  // A transparent window cannot be resized by the system; cards bring their own handles.
  resizable: false,
  minimizable: false,
  maximizable: false,
  fullscreenable: false,
  // A panel takes keys without making us the active app, and floats over full-screen apps.
  ...(mac && { type: 'panel' }),
};

/** A window that shows one of our pages, sandboxed and unable to go anywhere else. */
export class PageWindow {
  /** From back to front, as far as our own windows go. */
  private static readonly all = new Map<WebContents, PageWindow>();
  private static quitting = false;
  /** A page that is slow to load must not take the focus from one that was asked for after it. */
  private static lastAskedFor: PageWindow | undefined;

  readonly window: BrowserWindow;
  /** What the page is loaded with, and loaded with again after a crash. */
  query: Record<string, string>;
  /** The drag that the page has begun, from where the cursor was. */
  drag: { handle: DragHandle; cursor: Point; bounds: Rectangle } | undefined;
  onDragEnd: ((cursor: Point) => void) | undefined;
  /** It is recording a shortcut, so the app's own keys pass through to it. */
  recordsKeys = false;
  /** Hidden instead of closed, to be there at once the next time. */
  onClose: (() => void) | undefined;
  markSaved: (() => void) | undefined;
  private loading = Promise.withResolvers<undefined>();
  private isLoaded = false;
  private placed: Point | undefined;
  private isAsking = false;

  constructor(
    readonly page: Page,
    { floating = false, isLight = floating, query = {}, ...options }: PageOptions,
  ) {
    this.query = query;
    this.window = new BrowserWindow({
      show: false,
      title: 'Pickle HUD',
      icon: appFile('assets', 'icons', 'app-128.png'),
      ...(floating ? FLOATING : { backgroundColor: nativeTheme.shouldUseDarkColors ? '#1c1e1d' : '#fbfbf9' }),
      ...options,
      webPreferences: {
        preload: appFile('dist', 'preload.cjs'),
        partition: partitionOf(isLight),
        sandbox: true,
        contextIsolation: true,
        // Elsewhere it would download dictionaries.
        spellcheck: mac,
      },
    });
    const { window } = this;
    const { webContents } = window;
    PageWindow.all.set(webContents, this);
    const raised = (): unknown => PageWindow.all.delete(webContents) && PageWindow.all.set(webContents, this);
    window
      .on('show', raised)
      .on('focus', raised)
      .on('closed', () => PageWindow.all.delete(webContents));
    webContents.on('will-navigate', (event) => event.preventDefault());
    webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
    webContents.on('render-process-gone', () => {
      if (this.isLoaded) this.loading = Promise.withResolvers();
      this.isLoaded = false;
      setTimeout(() => this.isOpen && this.load(), RELOAD_DELAY_MS);
    });
    if (floating) {
      // A page that hangs has stopped the dock and every card with it.
      webContents.on('unresponsive', () => webContents.forcefullyCrashRenderer());
      window.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true, skipTransformProcessType: true });
      this.place(window.getBounds());
    } else {
      // Cards float, and would cover the window that the person is working in.
      window
        .on('focus', () => window.setAlwaysOnTop(true))
        .on('blur', () => window.setAlwaysOnTop(this.isAsking));
    }
    this.load();
  }

  static of(webContents: WebContents): PageWindow | undefined {
    return PageWindow.all.get(webContents);
  }

  /** For a Pickle that has been deleted, so its pages have nowhere to store their input. */
  static destroyAllOf(id: string): void {
    for (const page of PageWindow.all.values())
      if (page.isOpen && page.query.id === id) page.window.destroy();
  }

  /** Every window is out of sight at once and for good, and closes when its page has stored its input. */
  static async closeAll(): Promise<void> {
    PageWindow.quitting = true;
    await Promise.all([...PageWindow.all.values()].map((page) => page.saveAndClose()));
  }

  get isOpen(): boolean {
    return !this.window.isDestroyed();
  }

  /** Resolves when the page has drawn itself. */
  get ready(): Promise<void> {
    return this.loading.promise;
  }

  /** On X11 a window reads as at 0,0 while the window manager takes it in. */
  get bounds(): Rectangle {
    const live = this.window.getBounds();
    return live.x === 0 && live.y === 0 ? { ...live, ...this.placed } : live;
  }

  /** Whether another window of ours that can be worked in lies over it. */
  get isCovered(): boolean {
    const stack = [...PageWindow.all.values()];
    const floating = stack
      .slice(stack.indexOf(this) + 1)
      .filter(({ window }) => window.isVisible() && window.isFocusable() && window.isAlwaysOnTop());
    // The focused one is in front, in whatever order the window manager's events came.
    const focused = stack.filter((page) => page !== this && page.window.isFocused());
    return [...floating, ...focused].some(({ bounds }) => overlap(bounds, this.bounds));
  }

  markReady(): void {
    this.isLoaded = true;
    this.loading.resolve(undefined);
  }

  /** For a floating window. Its transparent corners are cut away, so that clicks there pass through. */
  place(bounds: Rectangle): void {
    this.placed = { x: bounds.x, y: bounds.y };
    this.window.setBounds(bounds);
    if (!mac) this.window.setShape(roundedShape(bounds, CORNER_RADIUS));
  }

  /** Only what the person asked for takes the focus. */
  async reveal(focus: boolean): Promise<void> {
    if (focus) PageWindow.lastAskedFor = this;
    await this.ready;
    if (focus && PageWindow.lastAskedFor === this) this.focus();
    else if (this.isOpen && !PageWindow.quitting) this.window.showInactive();
  }

  focus(): void {
    if (!this.isOpen || PageWindow.quitting) return;
    PageWindow.lastAskedFor = this;
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
    this.window.focus();
  }

  /** Resolves once a frame of the drawn page is on the screen. */
  async painted(): Promise<void> {
    await this.ready;
    await this.window.webContents.executeJavaScript(
      'new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))',
    );
  }

  /** The box takes the focus from this window, which must stay above the cards to keep it in sight. */
  async ask(question: MessageBoxOptions): Promise<number> {
    this.isAsking = true;
    this.window.setAlwaysOnTop(true);
    const { response } = await dialog.showMessageBox(this.window, question);
    this.isAsking = false;
    return response;
  }

  /** Held until the page listens. */
  async send(event: DeskEvent): Promise<void> {
    if (!this.isLoaded) await this.ready;
    if (this.isOpen) this.window.webContents.send('event', event);
  }

  close(): void {
    if (this.onClose) this.onClose();
    else if (this.isOpen) this.window.close();
  }

  private load(): void {
    const query = { page: this.page, ...this.query };
    // Closing a window while it loads rejects this.
    this.window.loadFile(appFile('dist', 'renderer', 'index.html'), { query }).catch(() => undefined);
  }

  private async saveAndClose(): Promise<void> {
    this.window.hide();
    if (this.isLoaded) {
      const saved = new Promise<void>((resolve) => (this.markSaved = resolve));
      await this.send({ type: 'quitting' });
      await finishesWithin(SAVE_DEADLINE_MS, saved);
    }
    if (this.isOpen) this.window.destroy();
  }
}
