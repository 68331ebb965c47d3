import { screen, type Size } from 'electron';
import type { OverviewView } from '../../api/methods/desk.ts';
import type { EarlyKeys } from './early-keys.ts';
import { cursorPoint } from './cursor.ts';
import { middleOf, within } from './geometry.ts';
import { PageWindow } from './page-window.ts';

const NAMING: Size = { width: 420, height: 84 };
/** As tall as it takes to list that many Pickles above the chosen one's question. */
const listSize = (pickles: number): Size => ({ width: 940, height: Math.max(480, 380 + 25 * pickles) });
const SCREEN_GAP = 32;
/** Out of sight it draws nothing, and keeps its page this long for the next use. */
const KEPT_MS = 30 * 60_000;

export interface Command {
  label: string;
  run: () => void;
}

/** The window that lists and finds everything. Like a launcher's, it goes when it loses the focus. */
export class Overview {
  private page: PageWindow | undefined;
  private shown: OverviewView | undefined;
  private commands: Command[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly earlyKeys: EarlyKeys) {}

  toggle(pickles: number, commands: () => Command[]): void {
    if (this.shown) {
      this.hide();
      return;
    }
    this.commands = commands();
    this.show({ kind: 'list', commands: this.commands.map(({ label }) => label) }, listSize(pickles));
  }

  nameGroup(ids: string[], name: string = ''): void {
    this.show({ kind: 'naming', ids, name }, NAMING);
  }

  /** A command that opens a window takes the focus before this one gives it back. */
  run(index: number): void {
    const { shown } = this;
    this.commands[index]?.run();
    if (this.shown === shown) this.hide();
  }

  hide(): void {
    const { page } = this;
    if (!this.shown || !page?.isOpen) return;
    this.shown = undefined;
    page.window.hide();
    void page.send({ type: 'overview', view: null });
    this.timer = setTimeout(() => page.isOpen && page.window.close(), KEPT_MS);
  }

  private show(view: OverviewView, size: Size): void {
    clearTimeout(this.timer);
    const { workArea } = screen.getDisplayNearestPoint(cursorPoint());
    const { x, y } = middleOf(workArea);
    const bounds = within(workArea, { x: x - size.width / 2, y: y - size.height / 2, ...size }, SCREEN_GAP);
    if (!this.page?.isOpen) {
      this.page = new PageWindow('overview', { floating: true, ...bounds });
      this.page.onClose = () => this.hide();
      this.page.window.on('blur', () => this.hide()).on('closed', () => (this.shown = undefined));
      this.page.window.webContents.on('render-process-gone', () => this.hide());
    }
    const { page } = this;
    this.shown = view;
    page.place(bounds);
    if (!page.window.isFocused()) this.earlyKeys.holdFor(page);
    void page.send({ type: 'overview', view });
    page.focus();
  }
}
