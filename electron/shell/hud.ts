import { app, nativeTheme, screen } from 'electron';
import type { BannerAction } from '../../native/os/notifications.ts';
import type { AgentId } from '../api/model/agents.ts';
import type { HubPage } from '../api/methods/desk.ts';
import { phraseOf, t } from '../api/language.ts';
import type { Snapshot } from '../api/methods/host.ts';
import type { PickleSummary } from '../api/model/pickle.ts';
import { PICKY } from '../api/settings/routing.ts';
import { docked } from '../api/methods/snapshot.ts';
import { groupsOf, movedTo, type TileGroup, tilesOf } from '../api/model/tile-groups.ts';
import { Archiving } from './archiving.ts';
import { AttentionRound } from './attention-round.ts';
import { Overview } from './windows/overview.ts';
import { Cards } from './windows/cards.ts';
import { ChangesWindows } from './windows/changes.ts';
import { Dock } from './windows/dock.ts';
import type { HostLink } from './host-link.ts';
import { PageWindow } from './windows/page-window.ts';
import { QuickInput } from './windows/quick-input.ts';
import { captureScreen } from './windows/screen-capture.ts';

/** Every window of the app, kept in step with the host. */
export class Hud {
  readonly dock: Dock;
  readonly cards: Cards;
  readonly changes = new ChangesWindows();
  readonly overview: Overview;
  readonly archiving: Archiving;
  readonly quickInput = new QuickInput(this);
  /** Those that a Pickle can be started with, for the tray, whose menu is built beforehand. */
  agents: AgentId[] = [];
  private hub: PageWindow | undefined;
  /** A second capture while our windows are hidden would not know which to show again. */
  private capture: Promise<string> | undefined;
  private readonly round: AttentionRound;

  constructor(readonly link: HostLink) {
    nativeTheme.themeSource = link.shared.settings.theme;
    this.dock = new Dock(link);
    this.cards = new Cards(link, this.dock);
    this.overview = new Overview(this.cards.earlyKeys);
    this.archiving = new Archiving(link, this.dock);
    this.round = new AttentionRound(link, this.cards, this.dock);
    link.onChange((before) => this.follow(before));
    const refit = (): void => {
      this.dock.settle();
      this.cards.keepOnScreen();
    };
    screen.on('display-added', refit).on('display-removed', refit).on('display-metrics-changed', refit);
  }

  /** Runs something that has no window of its own to fail in. */
  runOrToast(work: () => unknown): void {
    Promise.resolve()
      .then(work)
      .catch((error: unknown) => this.dock.showToast({ words: phraseOf(error) }));
  }

  /** Shows the card of a Pickle that is being made. */
  showNew(make: () => Promise<PickleSummary | null>): void {
    this.runOrToast(async () => {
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

  openChanges(id: string, turn?: number): void {
    this.bringForward(this.changes.open(id, turn));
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

  get groups(): TileGroup[] {
    return groupsOf(docked(this.link.pickles), this.link.shared.settings);
  }

  /** The dock cannot take the focus, so the keyboard enters through a card, even when none needs the person. */
  async attendNext(): Promise<void> {
    if (this.round.showNext()) return;
    const tiles = tilesOf(this.groups);
    const wanted = tiles.find(({ id }) => this.cards.has(id)) ?? tiles[0];
    await this.link.call('open', { id: wanted?.id ?? PICKY });
  }

  /** Within its group. */
  async moveTile(id: string, by: number): Promise<void> {
    for (const { pickles } of this.groups) {
      const index = pickles.findIndex((pickle) => pickle.id === id);
      if (index >= 0) await this.link.call('reorder', { ids: movedTo(pickles, id, index + by) });
    }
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
    const pickle = tilesOf(this.groups)[index];
    if (pickle) this.cards.show(pickle.id);
  }

  /** From the keyboard, which needs a card to go on in. */
  async undoArchive(): Promise<void> {
    const [id, ...more] = await this.archiving.undo();
    if (id && more.length === 0) this.cards.show(id);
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
    const known = new Set(this.link.pickles.map(({ id }) => id));
    // A watched session that has only left the dock can still be read.
    for (const { id, archived } of before.pickles)
      if (archived && !known.has(id)) PageWindow.destroyAllOf(id);
  }
}
