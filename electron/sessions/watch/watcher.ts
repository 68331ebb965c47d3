// Follows every agent's files. System watches make the likely writes show at once; a rescan finds the rest.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { watchAllowance } from '../../../native/os/file-events.ts';
import type { Agent, Places, SessionSource } from '../../agents/agent.ts';
import type { IndexProgress } from '../../api/model/catalog.ts';
import type { AgentId } from '../../api/model/session.ts';
import { type Announce, type Announced, Announcer } from './announcer.ts';
import type { Catalog } from '../catalog.ts';
import { fileSource, restamp } from '../../agents/kit/files/discovery.ts';
import { FolderWatch } from './folder-watch.ts';
import { HotFolders } from './hot-folders.ts';
import { Lookout } from './lookout.ts';
import { Paced } from './paced.ts';
import { familyOf } from '../index/session-tree.ts';

const TICK_MS = 1_000;
/** Each kind of work rests for this many times its own cost. */
const RESCAN = { restFactor: 1_500, minRestMs: 3_000 };
const DISCOVERY = { restFactor: 20, minRestMs: 50 };
const ANNOUNCING = { restFactor: 0, minRestMs: 20 };
const PROGRESS_INTERVAL_MS = 100;
const FILE_CLOCK_LAG_MS = 50;
/** An open card asks this thread for the same new line, and someone is looking at that. */
const CARDS_FIRST_MS = 10;

export interface WatcherOptions {
  onEvent: Announce;
  /** Reports the first scan, and any later one that has files to read. */
  onProgress?: (progress: IndexProgress) => void;
  /** A fault of the watcher itself. Files that cannot be read are not reported here. */
  onError: (error: unknown) => void;
  /** What an earlier watcher announced, so that only the difference is told. */
  known?: Map<string, Announced>;
  maxWatches?: number;
}

export class SessionWatcher {
  /** Settles once every session that was already there has been announced. */
  readonly ready: Promise<void>;

  private readonly announcer: Announcer;
  private readonly hot: HotFolders;
  private readonly lookout: Lookout;
  private readonly folderWatch: FolderWatch;
  private readonly announcing: Paced;
  private readonly rescanning: Paced;
  private readonly discovering = new Map<AgentId, Paced>();
  private readonly ticker: NodeJS.Timeout;
  private watched = new Map<string, AgentId>();
  private polled = new Map<string, string | undefined>();
  /** The indexer's version when the folders were last chosen. */
  private chosenAt = -1;
  private progressAt = 0;
  private closed = false;

  constructor(
    private readonly catalog: Catalog,
    private readonly options: WatcherOptions,
  ) {
    const announce: Announce = (...told) => {
      if (!this.closed) options.onEvent(...told);
    };
    this.announcer = new Announcer(catalog, announce, options.known ?? new Map<string, Announced>());
    this.announcing = new Paced(() => this.announcer.everything(), ANNOUNCING, options.onError);
    this.rescanning = new Paced(() => this.rescan(), RESCAN, options.onError);
    for (const agent of catalog.indexer.agents)
      this.discovering.set(agent.id, new Paced(() => this.rediscover(agent), DISCOVERY, options.onError));
    this.folderWatch = new FolderWatch({
      touched: (folder, path) => this.touched(folder, path),
      lapsed: (folder) => {
        const agent = this.watched.get(folder);
        // Not in the middle of choosing folders, which a discovery does too.
        queueMicrotask(() => this.suspect(agent));
      },
    });
    this.hot = new HotFolders(options.maxWatches ?? watchAllowance());
    this.lookout = new Lookout(catalog.indexer, (file) => this.folderWatch.isSureOf(file));
    catalog.indexer.sourcesOf = (agent, places) => this.lookout.sourcesOf(agent, places);
    this.ticker = setInterval(() => this.tick(), TICK_MS);
    this.ready = this.firstScan();
  }

  /** Leaves the catalog open. */
  close(): void {
    this.closed = true;
    clearInterval(this.ticker);
    for (const paced of [this.announcing, this.rescanning, ...this.discovering.values()]) paced.stop();
    this.folderWatch.keep(new Set());
  }

  /** Whether the catalog now answers at once, and as that of a process with these places would. */
  async speaksFor(places: Pick<Places, 'home' | 'env'>): Promise<boolean> {
    // Only the second turn is sure to begin by taking in the system's events.
    await nextTurn();
    await nextTurn();
    return !this.inFirstScan && this.lookout.looksLike(places);
  }

  private get inFirstScan(): boolean {
    return this.announcer.historyUntil !== -Infinity;
  }

  private async firstScan(): Promise<void> {
    const { indexer } = this.catalog;
    indexer.index.steps = 'short';
    indexer.watchingSince = this.announcer.historyUntil = Date.now() + 1;
    await this.rescan();
    if (this.closed) return;
    await this.announcer.everything();
    this.announcer.historyUntil = -Infinity;
    indexer.watchingSince -= FILE_CLOCK_LAG_MS;
  }

  private async rescan(): Promise<void> {
    const { agents, givenPlaces } = this.catalog.indexer;
    const scan = this.catalog.catchUp({}, { onProgress: (progress) => this.progressed(progress) });
    // By now the files have been listed, and the watches need not wait for them to be read.
    this.hot.setRoots(
      new Map(agents.flatMap((agent) => agent.roots(givenPlaces).map((root) => [root, agent.id]))),
    );
    if (this.chosenAt !== this.catalog.indexer.version) this.chooseFolders();
    await scan;
    this.announcing.request();
  }

  private progressed(progress: IndexProgress): void {
    const due = Date.now() - this.progressAt >= PROGRESS_INTERVAL_MS;
    if (this.closed || (!due && progress.done > 0 && progress.done < progress.total)) return;
    this.progressAt = Date.now();
    this.options.onProgress?.(progress);
    this.announcing.request();
  }

  private async rediscover(agent: Agent): Promise<void> {
    const { indexer } = this.catalog;
    indexer.discover([agent]);
    this.chooseFolders();
    // The first scan is already at work on the history.
    const since = this.announcer.historyUntil - FILE_CLOCK_LAG_MS;
    await this.read(
      indexer.stale().filter((source) => source.agent === agent.id && source.modifiedAt >= since),
    );
  }

  private async read(sources: SessionSource[]): Promise<void> {
    await this.catalog.indexer.update(sources, {
      onProgress: ({ done }) => done && this.announcing.request(),
    });
    this.announcing.request();
  }

  private chooseFolders(): void {
    if (this.closed) return;
    const { version, sources } = this.catalog.indexer;
    const chosen = this.hot.choose(sources.values());
    this.chosenAt = version;
    // Whose folder it is must be known both of a watch that begins and of one that ends.
    this.watched = new Map([...this.watched, ...chosen]);
    this.folderWatch.keep(new Set(chosen.keys()));
    this.watched = chosen;
  }

  private suspect(agent: AgentId | undefined): void {
    if (!agent) return;
    this.lookout.forget(agent);
    this.discovering.get(agent)?.request();
  }

  private touched(folder: string, path: string): void {
    const agent = this.watched.get(folder);
    // Our own reading of a database touches its -shm file.
    if (!agent || path.endsWith('-shm')) return;
    for (const source of this.catalog.indexer.sources.values()) {
      if (!source.watch.includes(path)) continue;
      this.recheck(source);
      return;
    }
    if (!this.watched.has(path)) this.hot.noteNew(path, agent);
    this.suspect(agent);
  }

  private recheck(source: SessionSource): void {
    const { indexer } = this.catalog;
    const fresh = restamp(source);
    if (!fresh) this.suspect(source.agent);
    else if (fresh.stamp !== source.stamp) {
      indexer.found(fresh);
      setTimeout(() => this.closed || void this.read([fresh]).catch(this.options.onError), CARDS_FIRST_MS);
    }
  }

  private tick(): void {
    if (!this.inFirstScan) this.rescanning.request();
    for (const agent of this.hot.arrivals()) this.suspect(agent);

    // macOS reports no write to a file that is held open, as a log or a database may be.
    const polled = new Map<string, string | undefined>();
    for (const { key } of [...this.announcer.active.values()].flatMap(familyOf)) {
      const source = this.catalog.indexer.sources.get(key);
      if (!source) continue;
      polled.set(key, fileSource(source.agent, source.file, source.watch)?.stamp);
      if (polled.get(key) !== this.polled.get(key)) this.recheck(source);
    }
    this.polled = polled;
    if (polled.size) this.announcer.statuses().catch(this.options.onError);
  }
}
