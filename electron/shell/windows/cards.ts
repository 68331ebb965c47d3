import { screen } from 'electron';
import type { Rectangle, Settings } from '../../api/settings/settings.ts';
import type { Dock } from './dock.ts';
import { EarlyKeys } from './early-keys.ts';
import { dragged, freePlace, type Point, within } from './geometry.ts';
import type { HostLink } from '../host-link.ts';
import { PageWindow } from './page-window.ts';

const onScreen = (bounds: Rectangle): Rectangle => within(screen.getDisplayMatching(bounds).workArea, bounds);

/** The open cards. They come back where they were after a restart. */
export class Cards {
  readonly earlyKeys = new EarlyKeys();
  private readonly open = new Map<string, PageWindow>();
  private quitting = false;

  constructor(
    private readonly link: HostLink,
    private readonly dock: Dock,
  ) {
    for (const [id, bounds] of Object.entries(link.shared.settings.openCards)) {
      if (link.pickle(id)?.archived === false) void this.create(id, onScreen(bounds)).reveal(false);
    }
  }

  has(id: string): boolean {
    return this.open.has(id);
  }

  idOf(window: PageWindow): string | undefined {
    return [...this.open].find(([, card]) => card === window)?.[0];
  }

  show(id: string, at?: Point): void {
    const taken = [...this.open.values()].map(({ window }) => window.getBounds());
    const wanted = this.dock.beside(this.link.shared.settings.cardSize, at);
    let card = this.open.get(id);
    if (!card) {
      card = this.create(id, freePlace(this.dock.area, wanted, taken));
      this.earlyKeys.holdFor(card);
    }
    // Without waiting for the page, since the person is already typing. It is transparent until drawn.
    card.focus();
    this.dock.hidePreview();
    this.remember();
  }

  toggle(id: string, at?: Point): void {
    if (this.open.has(id)) this.open.get(id)?.close();
    else this.show(id, at);
  }

  /** Closes the cards of Pickles that have left the dock. */
  prune(): void {
    for (const [id, card] of this.open) if (this.link.pickle(id)?.archived !== false) card.window.destroy();
  }

  /** Moves or resizes a card from the keyboard. */
  nudge(card: PageWindow, handle: 'move' | 'se', by: Point): void {
    card.place(dragged(card.window.getBounds(), handle, by));
    card.onDragEnd?.(by);
  }

  keepOnScreen(): void {
    for (const card of this.open.values()) card.place(onScreen(card.window.getBounds()));
    this.remember();
  }

  /** Windows that close from now on were not closed by the person. */
  beforeQuit(): void {
    this.quitting = true;
  }

  private create(id: string, bounds: Rectangle): PageWindow {
    const card = new PageWindow('card', { floating: true, query: { id }, ...bounds });
    this.open.set(id, card);
    card.onDragEnd = () => {
      const placed = onScreen(card.window.getBounds());
      card.place(placed);
      this.remember({ cardSize: { width: placed.width, height: placed.height } });
    };
    card.window.on('closed', () => {
      this.open.delete(id);
      this.remember();
    });
    return card;
  }

  private remember(more: Partial<Settings> = {}): void {
    if (this.quitting) return;
    const openCards = Object.fromEntries([...this.open].map(([id, { window }]) => [id, window.getBounds()]));
    this.link.call('updateSettings', { openCards, ...more }).catch(console.error);
  }
}
