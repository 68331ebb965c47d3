import { type Point, screen, type Size } from 'electron';
import type { Toast } from '../../api/methods/desk.ts';
import { say } from '../../api/language.ts';
import type { Rectangle } from '../../api/settings/settings.ts';
import { besideDock, DOCK_THICKNESS, dockBounds, dockPlaceAfterDrop, middleOf, within } from './geometry.ts';
import type { HostLink } from '../host-link.ts';
import { PageWindow } from './page-window.ts';

const PREVIEW: Size = { width: 300, height: 124 };
const QUESTION_PREVIEW: Size = { width: 400, height: 480 };
/** Time for the pointer to cross from a tile to its question. */
const CROSSING_MS = 400;
const TOAST: Size = { width: 340, height: 52 };
const TOAST_MS = 8000;
const READING_MS_PER_CHARACTER = 50;
const LONGEST_TOAST_MS = 30_000;
/** A hidden preview keeps its process this long, for the next hover. */
const PREVIEW_KEPT_MS = 60_000;

/** The rail, and the preview and toast that appear beside it. None of them can take the focus. */
export class Dock {
  readonly rail: PageWindow;
  private length = DOCK_THICKNESS;
  private preview: PageWindow | undefined;
  private previewed: { id: string; at: Point } | undefined;
  private questionHeight: number | null = null;
  private isPointerInPreview = false;
  private previewTimer: NodeJS.Timeout | undefined;
  private toast: PageWindow | undefined;
  private toastOffer: Toast['offer'];
  private toastNear: Rectangle | undefined;
  private toastTimer: NodeJS.Timeout | undefined;

  constructor(private readonly link: HostLink) {
    this.rail = new PageWindow('dock', { floating: true, focusable: false, closable: false, ...this.bounds });
    this.rail.onDragEnd = (cursor) => void this.drop(cursor);
    void this.rail.reveal(false);
  }

  get area(): Rectangle {
    const { displayId } = this.link.shared.settings.dock;
    return (screen.getAllDisplays().find(({ id }) => id === displayId) ?? screen.getPrimaryDisplay())
      .workArea;
  }

  private get bounds(): Rectangle {
    return dockBounds(this.area, this.link.shared.settings.dock, this.length);
  }

  /** `at` is a point within the rail. */
  beside(size: Size, at?: Point): Rectangle {
    const { bounds } = this;
    const anchor = at ? { x: bounds.x + at.x, y: bounds.y + at.y } : middleOf(bounds);
    return besideDock(this.area, bounds, this.link.shared.settings.dock.edge, size, anchor);
  }

  /** Returns the most length that its edge has room for. */
  settle(length: number = this.length): number {
    this.length = length;
    if (!this.rail.drag && this.rail.isOpen) this.rail.place(this.bounds);
    const { width, height } = dockBounds(this.area, this.link.shared.settings.dock, Number.MAX_SAFE_INTEGER);
    return Math.max(width, height);
  }

  async showPreview(id: string, at: Point): Promise<void> {
    clearTimeout(this.previewTimer);
    const previewed = (this.previewed = { id, at });
    if (!this.preview?.isOpen)
      this.preview = new PageWindow('preview', { floating: true, focusable: false, ...PREVIEW });
    const { preview } = this;
    await preview.send({ type: 'preview', id });
    if (this.previewed !== previewed) return;
    this.fitPreview(this.questionHeight);
    await preview.reveal(false);
  }

  /** Only a preview with a question takes clicks. */
  fitPreview(questionHeight: number | null): void {
    this.questionHeight = questionHeight;
    if (!this.previewed || !this.preview?.isOpen) return;
    if (questionHeight === null && this.isPointerInPreview) {
      this.hidePreview();
      return;
    }
    const { width, height } = QUESTION_PREVIEW;
    const size = questionHeight === null ? PREVIEW : { width, height: Math.min(height, questionHeight) };
    this.preview.place(this.beside(size, this.previewed.at));
    this.preview.window.setIgnoreMouseEvents(questionHeight === null);
  }

  pointerInPreview(inside: boolean): void {
    this.isPointerInPreview = inside;
    if (!inside) this.leavePreview();
  }

  leavePreview(): void {
    clearTimeout(this.previewTimer);
    if (this.questionHeight === null) this.hidePreview();
    else this.previewTimer = setTimeout(() => this.isPointerInPreview || this.hidePreview(), CROSSING_MS);
  }

  hidePreview(): void {
    this.previewed = undefined;
    this.questionHeight = null;
    this.isPointerInPreview = false;
    clearTimeout(this.previewTimer);
    if (!this.preview?.isOpen) return;
    this.preview.window.hide();
    void this.preview.send({ type: 'preview', id: undefined });
    this.previewTimer = setTimeout(() => this.preview?.close(), PREVIEW_KEPT_MS);
  }

  /** Beside the dock, unless `near` says where the person is looking. */
  showToast(toast: Toast, near?: Rectangle): void {
    clearTimeout(this.toastTimer);
    if (!this.toast?.isOpen)
      this.toast = new PageWindow('toast', { floating: true, focusable: false, ...TOAST });
    const window = this.toast;
    this.toastNear = near;
    this.toastOffer = toast.offer;
    this.fitToast(window.window.getBounds().height);
    void window.send({ type: 'toast', toast }).then(async () => {
      await window.reveal(false);
      clearTimeout(this.toastTimer);
      this.toastTimer = setTimeout(
        () => window.close(),
        Math.min(LONGEST_TOAST_MS, TOAST_MS + say(toast.words).length * READING_MS_PER_CHARACTER),
      );
    });
  }

  fitToast(height: number): void {
    const near = this.toastNear;
    const bounds = near
      ? within(screen.getDisplayMatching(near).workArea, { ...near, height })
      : this.beside({ ...TOAST, height });
    if (this.toast?.isOpen) this.toast.place(bounds);
  }

  withdrawOffer(offer: Toast['offer']): void {
    if (this.toastOffer === offer) this.hideToast();
  }

  hideToast(): void {
    this.toast?.close();
    // It takes a moment to close, and the next toast must not go with it.
    this.toast = undefined;
  }

  private async drop(cursor: Point): Promise<void> {
    const { id: displayId, workArea } = screen.getDisplayNearestPoint(cursor);
    const dock = { ...dockPlaceAfterDrop(workArea, cursor, this.rail.window.getBounds()), displayId };
    await this.link.call('updateSettings', { dock }).catch(console.error);
    this.settle();
  }
}
