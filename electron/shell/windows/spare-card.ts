import type { Size } from 'electron';
import type { Rectangle } from '../../api/settings/settings.ts';
import { PageWindow } from './page-window.ts';

/** Loading a page holds up the others for a moment, so it waits for a pause in the typing. */
const PAUSE_MS = 600;

/** A hidden card with its scripts loaded and no Pickle yet, so that opening one is only drawing it. */
export class SpareCard {
  private page: PageWindow | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isStopped = false;

  constructor(private readonly size: () => Size) {}

  prepare(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.isStopped && !this.page?.isOpen)
      this.page = new PageWindow('card', { floating: true, ...this.size() });
  }

  prepareSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.prepare(), PAUSE_MS);
  }

  postpone(): void {
    this.timer?.refresh();
  }

  /** Undefined when the last one was taken a moment ago. */
  take(id: string, bounds: Rectangle): PageWindow | undefined {
    const { page } = this;
    this.page = undefined;
    if (!page?.isOpen) return undefined;
    page.query = { id };
    void page.send({ type: 'becomeCard', id });
    page.place(bounds);
    return page;
  }

  stop(): void {
    this.isStopped = true;
  }
}
