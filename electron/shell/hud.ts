import { app, nativeTheme, screen } from 'electron';
import type { BannerAction } from '../../native/os/notifications.ts';
import type { AgentId } from '../api/model/agents.ts';
import type { HubPage } from '../api/methods/desk.ts';
import { phrase, phraseOf, t } from '../api/language.ts';
import type { Snapshot } from '../api/methods/host.ts';
import type { PickleSummary } from '../api/model/pickle.ts';
import { PICKY } from '../api/settings/routing.ts';
import { docked } from '../api/methods/snapshot.ts';
import { Cards } from './windows/cards.ts';
import { Dock } from './windows/dock.ts';
import type { HostLink } from './host-link.ts';
import { PageWindow } from './windows/page-window.ts';
import { QuickInput } from './windows/quick-input.ts';
import { captureScreen } from './windows/screen-capture.ts';

/** Every window of the app, kept in step with the host. */
export class Hud {
  readonly dock: Dock;
  readonly cards: Cards;
  readonly quickInput = new QuickInput(this);
  /** Those that a Pickle can be started with, for the tray, whose menu is built beforehand. */
  agents: AgentId[] = [];
  private hub: PageWindow | undefined;
  /** A second capture while our windows are hidden would not know which to show again. */
  private capture: Promise<string> | undefined;
  private lastArchived: string | undefined;

  constructor(readonly link: HostLink) {
    nativeTheme.themeSource = link.shared.settings.theme;
    this.dock = new Dock(link);
    this.cards = new Cards(link, this.dock);
    link.onChange((before) => this.follow(before));
    const refit = (): void => {
      this.dock.settle();
      this.cards.keepOnScreen();
    };
    screen.on('display-added', refit).on('display-removed', refit).on('display-metrics-changed', refit);
  }

  /** Runs something that has no window of its own to fail in. */
  attempt(work: () => unknown): void {
    Promise.resolve()
      .then(work)
      .catch((error: unknown) => this.dock.showToast({ words: phraseOf(error) }));
  }

  /** Shows the card of a Pickle that is being made. */
  showNew(make: () => Promise<PickleSummary | null>): void {
    this.attempt(async () => {
      const pickle = await make();
      if (pickle) this.cards.show(pickle.id);
    });
  }

  openHub(page?: HubPage): void {
    if (!this.hub?.isOpen)
      this.hub = new PageWindow('hub', { width: 980, height: 680, minWidth: 680, minHeight: 440 });
    if (page) void this.hub.send({ type: 'hubPage', page });
    this.bringForward(this.hub);
  }

  /** On macOS a message box without a window to hang from blocks the process, and with it every Pickle. */
  async windowForDialog(): Promise<PageWindow | undefined> {
    this.openHub();
    const { hub } = this;
    await hub?.ready;
    return hub?.isOpen ? hub : undefined;
  }

  openReport(id: string, rowId: string): void {
    this.bringForward(
      new PageWindow('report', {
        width: 860,
        height: 680,
        minWidth: 520,
        minHeight: 360,
        query: { id, rowId },
      }),
    );
  }

  openHandoff(id: string, target: string = ''): void {
    this.bringForward(
      new PageWindow('handoff', {
        width: 1000,
        height: 700,
        minWidth: 720,
        minHeight: 480,
        query: { id, target },
      }),
    );
  }

  /** The dock cannot take the focus, so the keyboard enters through a card: the one that most needs the person. */
  focusDock(): Promise<void> {
    const tiles = docked(this.link.pickles);
    const wanted =
      tiles.find(({ status }) => status === 'waiting') ??
      tiles.find(({ unread }) => unread) ??
      tiles.find(({ id }) => this.cards.has(id)) ??
      tiles[0];
    return this.link.call('open', { id: wanted?.id ?? PICKY });
  }

  moveTile(id: string, by: number): Promise<void> {
    const ids = docked(this.link.pickles).map((pickle) => pickle.id);
    const others = ids.filter((other) => other !== id);
    return this.link.call('reorder', { ids: others.toSpliced(Math.max(0, ids.indexOf(id) + by), 0, id) });
  }

  /** Returns the id of the stored image. */
  async captureScreen(): Promise<string> {
    this.capture ??= captureScreen().finally(() => (this.capture = undefined));
    return this.link.call('addImage', { mimeType: 'image/png', data: await this.capture });
  }

  limitOffers(id: string): BannerAction[] {
    return [{ label: t('Hand off…'), run: () => this.openHandoff(id) }];
  }

  /** One may have been installed since the last look. */
  async findAgents(): Promise<void> {
    this.agents = await this.link.call('drivableAgents', {});
  }

  openSlot(index: number): void {
    const pickle = docked(this.link.pickles)[index];
    if (pickle) this.cards.show(pickle.id);
  }

  undoArchive(): void {
    const id = this.lastArchived;
    if (id && this.link.pickle(id)?.archived) this.showNew(() => this.link.call('restore', { id }));
  }

  private bringForward(window: PageWindow): void {
    // On macOS a menu-bar app's ordinary windows open behind the active app.
    if (process.platform === 'darwin') app.focus({ steal: true });
    void window.reveal(true);
  }

  private follow(before: Snapshot): void {
    const { settings } = this.link.shared;
    if (settings.theme !== nativeTheme.themeSource) nativeTheme.themeSource = settings.theme;
    if (settings.dock !== before.shared.settings.dock) this.dock.settle();
    this.cards.prune();
    for (const { id, title, archived } of before.pickles) {
      if (archived || !this.link.pickle(id)?.archived) continue;
      this.lastArchived = id;
      this.dock.hidePreview();
      this.dock.showToast({ words: phrase('Archived “{{title}}”', { title }), undo: id });
    }
  }
}
