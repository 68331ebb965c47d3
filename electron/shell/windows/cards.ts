import { type Point, screen } from 'electron';
import { phrase } from '../../api/language.ts';
import type { Rectangle, Settings } from '../../api/settings/settings.ts';
import { finishesWithin } from '../../base/timing.ts';
import type { Dock } from './dock.ts';
import { EarlyKeys } from './early-keys.ts';
import { dragged, freePlace, within } from './geometry.ts';
import type { HostLink } from '../host-link.ts';
import { PageWindow } from './page-window.ts';
import { SpareCard } from './spare-card.ts';

/** A page that fails to load must not keep the cards from coming back. */
const TURN_DEADLINE_MS = 3000;
/** So many crashes within this time are no accident. A page that hangs takes 15 seconds for each. */
const MAX_CRASHES = 3;
const CRASHES_WITHIN_MS = 120_000;
const CLOSED_FOR_CRASHING = phrase(
  'The windows kept crashing, so the cards were closed. Their Pickles and drafts are safe.',
);

const onScreen = (bounds: Rectangle): Rectangle => within(screen.getDisplayMatching(bounds).workArea, bounds);

/** The open cards. They come back where they were after a restart. */
export class Cards {
  readonly earlyKeys = new EarlyKeys();
  readonly spare = new SpareCard(() => this.link.shared.settings.cardSize);
  private readonly open = new Map<string, PageWindow>();
  /** Those of the last run that have no window yet. */
  private readonly returning: Map<string, Rectangle>;
  private quitting = false;

  constructor(
    private readonly link: HostLink,
    private readonly dock: Dock,
  ) {
    this.returning = new Map(Object.entries(link.shared.settings.openCards));
    this.prune();
    link.onChange(() => this.markRead());
    void this.restore();
  }

  has(id: string): boolean {
    return this.open.has(id);
  }

  isFocused(id: string): boolean {
    return this.open.get(id)?.window.isFocused() ?? false;
  }

  idOf(window: PageWindow): string | undefined {
    return [...this.open].find(([, card]) => card === window)?.[0];
  }

  /** The person may be about to open it. A watched session is read only now, and may be long. */
  expect(id: string): void {
    if (this.open.has(id)) return;
    this.spare.prepare();
    // The cheapest call that reads it. If it fails, it will again when the card opens, which then says why.
    if (this.link.pickle(id)?.driven === false) this.link.call('queue', { id }).catch(() => undefined);
  }

  show(id: string, at?: Point): void {
    let card = this.open.get(id);
    if (card) void this.earlyKeys.holdUntilFocused(card);
    else {
      const wanted = this.dock.beside(this.link.shared.settings.cardSize, at);
      const taken = Object.values(this.places);
      card = this.create(id, this.returning.get(id) ?? freePlace(this.dock.area, wanted, taken));
      this.earlyKeys.holdFor(card);
    }
    // Without waiting for the page, since the person is already typing. It is transparent until drawn.
    card.focus();
    this.dock.hidePreview();
    this.remember();
  }

  /** Shows a card in the place of another, which closes. */
  replace(otherId: string, id: string): void {
    const other = this.open.get(otherId);
    if (other && !this.open.has(id)) this.returning.set(id, other.bounds);
    this.show(id);
    other?.close();
  }

  close(id: string): void {
    this.open.get(id)?.close();
  }

  /** Someone who clicks the tile of a covered card wants to see it. */
  toggle(id: string, at?: Point): void {
    if (this.open.get(id)?.isCovered === false) this.close(id);
    else this.show(id, at);
  }

  /** Closes the cards of Pickles that have left the dock. */
  prune(): void {
    const hasLeft = (id: string): boolean => this.link.pickle(id)?.archived !== false;
    for (const id of this.returning.keys()) if (hasLeft(id)) this.returning.delete(id);
    for (const [id, card] of this.open) if (hasLeft(id)) card.window.destroy();
  }

  /** Moves or resizes a card from the keyboard. */
  nudge(card: PageWindow, handle: 'move' | 'se', by: Point): void {
    card.place(dragged(card.bounds, handle, by));
    card.onDragEnd?.(by);
  }

  keepOnScreen(): void {
    for (const card of this.open.values()) card.place(onScreen(card.bounds));
    this.remember();
  }

  /** Windows that close from now on were not closed by the person. */
  beforeQuit(): void {
    this.quitting = true;
    this.spare.stop();
  }

  private get places(): Record<string, Rectangle> {
    const open = [...this.open].map(([id, { bounds }]) => [id, bounds] as const);
    return Object.fromEntries([...open, ...this.returning]);
  }

  /** After the dock, because they share its process. */
  private async restore(): Promise<void> {
    await finishesWithin(TURN_DEADLINE_MS, this.dock.rail.painted());
    if (this.quitting) return;
    const cards = [...this.returning].map(([id, bounds]) => this.create(id, bounds));
    for (const card of cards) await finishesWithin(TURN_DEADLINE_MS, card.reveal(false));
    this.spare.prepareSoon();
  }

  private create(id: string, wanted: Rectangle): PageWindow {
    const bounds = onScreen(wanted);
    const card =
      this.spare.take(id, bounds) ?? new PageWindow('card', { floating: true, query: { id }, ...bounds });
    this.returning.delete(id);
    this.open.set(id, card);
    this.spare.prepareSoon();
    card.window.webContents.on('before-input-event', () => this.spare.postpone());
    card.onDragEnd = () => {
      const placed = onScreen(card.bounds);
      card.place(placed);
      this.remember({ cardSize: { width: placed.width, height: placed.height } });
    };
    card.window
      .on('focus', () => this.markRead())
      .on('closed', () => {
        if (this.open.get(id) === card) this.open.delete(id);
        this.remember();
      });
    this.closeIfCrashing(id, card);
    return card;
  }

  /** A card whose content kills the shared process would take the dock with it for ever. Nothing says which it is. */
  private closeIfCrashing(id: string, card: PageWindow): void {
    const { webContents } = card.window;
    let crashes: number[] = [];
    webContents.on('render-process-gone', () => {
      crashes = [...crashes, Date.now()].filter((at) => Date.now() - at < CRASHES_WITHIN_MS);
      if (crashes.length < MAX_CRASHES || this.open.get(id) !== card) return;
      this.open.delete(id);
      // It loads once more, with no Pickle: to change windows while their process is dead can crash Electron.
      card.query = {};
      webContents.once('dom-ready', () => {
        card.close();
        this.dock.showToast({ words: CLOSED_FOR_CRASHING });
      });
    });
  }

  /** An open card is not being read while the person works elsewhere. */
  private markRead(): void {
    for (const id of this.open.keys())
      if (this.link.pickle(id)?.unread && this.isFocused(id))
        this.link.call('markRead', { id }).catch(console.error);
  }

  private remember(more: Partial<Settings> = {}): void {
    if (!this.quitting)
      this.link.call('updateSettings', { openCards: this.places, ...more }).catch(console.error);
  }
}
