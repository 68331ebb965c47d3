import { makePrivateFolder } from '../../native/os/data-folder.ts';
import type { Places } from '../agents/agent.ts';
import { runnerOf } from '../agents/registry.ts';
import { BUNDLED_AGENT } from '../api/model/agents.ts';
import { causeOf, currentLanguage, Refusal, say, setLanguage, t } from '../api/language.ts';
import { type HostEvent, methods, type Methods, type Shared } from '../api/methods/host.ts';
import type { Settings } from '../api/settings/settings.ts';
import { dispatch, type Handlers } from '../api/methods/table.ts';
import { damagedStoreNotice } from '../api/wording/words.ts';
import { FileSnapshots } from '../workspaces/snapshots/file-snapshots.ts';
import { Fleet } from '../pickles/fleet.ts';
import type { Pickle } from '../pickles/pickle.ts';
import { isReportDue, reportTo } from '../pickles/picky.ts';
import type { Alert, PickleServices } from '../pickles/services.ts';
import { settingsIn } from '../pickles/state/transition.ts';
import { LiveCatalog } from '../sessions/worker/live-catalog.ts';
import { setAsideIfDamaged } from '../store/damage.ts';
import { type Segment, sessionIdOf } from '../store/pickles.ts';
import { Store } from '../store/store.ts';
import { Alerts } from './dock/alerts.ts';
import { KnownLimits } from './dock/alternatives.ts';
import { agentHandlers } from './handlers/agents.ts';
import { readingHandlers } from './handlers/reading.ts';
import { sessionHandlers } from './handlers/sessions.ts';
import { handoffHandlers } from './handlers/handoff.ts';
import { checkpointHandlers } from './handlers/checkpoints.ts';
import { changeHandlers } from './handlers/changes.ts';
import { editorHandlers } from './handlers/editor.ts';
import { taskHandlers } from './handlers/tasks.ts';
import { terminalHandlers } from './handlers/terminal.ts';
import { overviewHandlers } from './handlers/overview.ts';
import { pickleHandlers } from './handlers/pickles.ts';
import type { Core } from './core.ts';
import { dockHandlers, refreshGitBranch } from './handlers/dock.ts';
import { SpeechToText } from './speech-to-text.ts';
import { inputHandlers } from './handlers/input.ts';
import { ResumeClock } from './dock/limits.ts';
import { lockDataFolder } from './transport/lock.ts';
import { BriefBuilder } from './handoff/builder.ts';
import { Login } from './login.ts';
import { type Client, Mirror } from './dock/mirror.ts';
import type { Desktop, HostOptions } from './options.ts';
import { type Connection, serveSocket } from './transport/socket-server.ts';
import { warnOfQuotas } from './sessions/quota-warnings.ts';
import { startUpkeep } from './upkeep.ts';
import { TileStatuses } from './dock/tile-statuses.ts';
import { Watchlist } from './dock/watchlist.ts';
import { worktreeHandlers } from './handlers/worktrees.ts';
import { Crews } from './worktrees/crews.ts';
import { Worktrees } from './worktrees/worktrees.ts';

const IDLE_MS = 5 * 60_000;

/** The core, which the app and `pickle serve` both host. */
export class Host implements Core {
  readonly dataFolder: string;
  readonly places: Places;
  readonly desktop: Desktop | undefined;
  readonly fleet: Fleet;
  readonly files: FileSnapshots;
  readonly worktrees: Worktrees;
  readonly mirror: Mirror;
  readonly login: Login;
  readonly catalog: LiveCatalog;
  settings: Settings;
  private readonly lastAlerts = new WeakMap<Pickle, Promise<void>>();
  private readonly watchlist: Watchlist;
  private readonly crews: Crews;
  private readonly speech = new SpeechToText(this);
  private readonly briefs = new BriefBuilder(this);
  private readonly clock = new ResumeClock(this);
  readonly limits = new KnownLimits(this);
  private readonly alerts = new Alerts(this, this.limits, (banner) => this.options.showBanner(banner));
  private readonly handlers: Handlers<Methods, Client>;
  private readonly stopUpkeep: () => void;
  private stopServing: (() => void) | undefined;

  private constructor(
    private readonly options: HostOptions,
    readonly store: Store,
    private readonly unlock: () => void,
  ) {
    const { dataFolder, firstPaint, idleMs = IDLE_MS } = options;
    // Our extension, and any `pickle` that an agent runs, must find this host's data.
    const places = { ...options.places, env: { ...options.places.env, PICKLE_HOME: dataFolder } };
    this.dataFolder = dataFolder;
    this.places = places;
    this.desktop = options.desktop;
    this.settings = store.settings.all();
    this.applyLanguage();
    store.writeIfPossible(() => store.drafts.dropUnusedImages());

    this.mirror = new Mirror(
      (id) => this.fleet.get(id),
      () => this.shared(),
    );
    this.login = new Login(runnerOf(BUNDLED_AGENT), places, dataFolder, () => this.loginChanged());
    this.files = new FileSnapshots({
      dataFolder,
      ...places,
      editedElsewhere: (id) => this.watchlist.editedByOthersThan(id),
    });
    this.catalog = new LiveCatalog({
      dataFolder,
      places: { ...places, projects: this.settings.recentFolders },
      startAfter: firstPaint,
    });
    warnOfQuotas(this.catalog, (banner) => this.alerts.notify(banner));
    const services: PickleServices = {
      ...{ store, places, idleMs, files: this.files, sessions: this.catalog },
      briefOf: async (id) => (await this.briefs.build({ id, onlyMissed: true })).text,
      archiveCopy: (id, copy) => this.archiveCopy(this.fleet.find(id), copy),
      onChange: (id) => this.mirror.pickleChanged(id),
      onSessionsLeft: (segments) => this.watchlist.letGoOf(segments),
      onAlert: (alert) => this.alert(alert),
      onLoginMissing: () => this.login.become('missing'),
      onRest: (id) => void this.reportIfDue(id),
    };
    this.fleet = new Fleet(services, dataFolder);
    this.watchlist = new Watchlist(this);
    this.worktrees = new Worktrees(this);
    this.crews = new Crews(this);
    this.clock.tick();
    this.stopUpkeep = startUpkeep(dataFolder, this.store.db, this.files);
    this.handlers = {
      ...dockHandlers(this),
      ...pickleHandlers(this, this.clock, this.crews),
      ...agentHandlers(this, this.limits),
      ...overviewHandlers(this),
      ...inputHandlers(this, this.speech),
      ...sessionHandlers(this, new TileStatuses(this.mirror)),
      ...readingHandlers(this),
      ...handoffHandlers(this),
      ...checkpointHandlers(this),
      ...changeHandlers(this),
      ...editorHandlers(this),
      ...taskHandlers(this),
      ...worktreeHandlers(this, this.crews),
      ...terminalHandlers(this),
    };
  }

  static async start(options: HostOptions): Promise<Host> {
    const { dataFolder } = options;
    let unlock: (() => void) | undefined;
    let host: Host | undefined;
    try {
      makePrivateFolder(dataFolder);
      unlock = lockDataFolder(dataFolder);
      const damagedStore = setAsideIfDamaged(dataFolder);
      const started = (host = new Host(options, new Store(dataFolder), unlock));
      if (damagedStore) started.reportDamage(damagedStore);
      started.stopServing = await serveSocket(dataFolder, (send) => started.connect(send));
      return started;
    } catch (error) {
      if (host) await host.close();
      else unlock?.();
      if (error instanceof Refusal) throw error;
      throw new Refusal('The data folder {{folder}} cannot be used ({{cause}}).', {
        folder: dataFolder,
        cause: causeOf(error),
      });
    }
  }

  connect(send: (event: HostEvent) => void): Connection {
    const leaving = new AbortController();
    const client: Client = { send, gone: leaving.signal };
    this.mirror.clients.add(client);
    return {
      call: async (name, input) => {
        const reply = await dispatch(methods, this.handlers, { name, input }, client);
        // A caller has seen the effects of its call by the time that it gets the answer.
        this.mirror.flush();
        return reply;
      },
      close: () => {
        this.mirror.clients.delete(client);
        leaving.abort();
      },
    };
  }

  updateSettings(
    patch: Partial<Settings>,
    within: (write: () => void) => void = (write) => this.store.write(write),
  ): void {
    within(() => this.store.settings.update(patch));
    this.settings = { ...this.settings, ...patch };
    if (patch.language) {
      this.applyLanguage();
      this.republish();
    }
    if (patch.unwatchedAgents ?? patch.lingerMinutes !== undefined) this.watchlist.sweep();
    this.mirror.sharedChanged();
  }

  alert(alert: Alert): void {
    const { id } = alert.pickle;
    const announced = this.alerts.announce(alert).catch(console.error);
    this.desktop?.alerted(alert);
    const pickle = this.fleet.get(id);
    if (pickle && this.settings.fallbackOrder.length > 0) this.lastAlerts.set(pickle, announced);
    if (pickle && this.mirror.isFollowed(id)) void refreshGitBranch(pickle, this.places);
  }

  async afterAlert(pickle: Pickle): Promise<void> {
    await this.lastAlerts.get(pickle);
  }

  curationChanged(sessionId: string): void {
    const pickle = this.fleet.all().find(({ segment }) => sessionIdOf(segment) === sessionId);
    // A run that has gone is told when the next one starts.
    pickle?.pinnedChanged().catch(() => undefined);
  }

  async close(): Promise<void> {
    this.stopServing?.();
    this.watchlist.close();
    this.clock.close();
    this.stopUpkeep();
    // A Pickle's read that is under way fails when the catalog closes, so the Pickles hear of it first.
    await Promise.all([
      this.crews.close(),
      this.fleet.close(),
      this.login.close(),
      this.catalog.close(),
      this.speech.close(),
    ]);
    this.mirror.clients.clear();
    this.mirror.flush();
    this.store.close();
    this.unlock();
  }

  /** The Hub goes on saying so until the person dismisses it. */
  private reportDamage(file: string): void {
    const words = damagedStoreNotice(file);
    console.error(say(words, 'en'));
    this.updateSettings({ damagedStore: file });
    this.options.showBanner({ title: 'Pickle HUD', body: say(words), group: file });
  }

  private async archiveCopy(source: Pickle, copy: Segment): Promise<void> {
    const title = t('{{title}} (before a rewind)', { title: source.summary().title });
    const pastOf = { id: source.id, isCopy: true };
    // Another agent's choices mean nothing to it.
    const choices = copy.agent !== source.segment.agent && settingsIn(copy.leftIn ?? {});
    const cwd = copy.ranIn ?? source.record.cwd;
    await this.fleet.duplicate(source, { ...choices, cwd, segments: [copy], title, archived: true, pastOf });
  }

  private shared(): Shared {
    const {
      settings,
      dataFolder,
      places: { platform, home },
    } = this;
    return { settings, language: currentLanguage(), login: this.login.state, platform, home, dataFolder };
  }

  private applyLanguage(): void {
    const { language } = this.settings;
    setLanguage(language !== 'system' ? language : /^ko\b/i.test(this.options.systemLanguage) ? 'ko' : 'en');
  }

  private republish(): void {
    for (const { id } of this.fleet.all()) this.mirror.pickleChanged(id);
  }

  private loginChanged(): void {
    if (this.login.state === 'ready')
      for (const pickle of this.fleet.all())
        if (pickle.segment.agent === BUNDLED_AGENT) pickle.loginChanged();
    this.mirror.sharedChanged();
  }

  private async reportIfDue(id: string): Promise<void> {
    const pickle = this.fleet.get(id);
    try {
      if (pickle && isReportDue(pickle)) await reportTo(this.fleet.picky(), pickle, this.store);
    } catch (error) {
      // It stays due, and is tried again when the Pickle next comes to rest.
      console.error(causeOf(error));
    }
  }
}
