// Keeps the index in step with the agents' files.
import { existsSync } from 'node:fs';
import type { Agent, Places, SessionSource } from '../../agents/agent.ts';
import { sharedPrefix } from '../../agents/kit/describe.ts';
import { forIndexOnly } from '../../agents/kit/rows.ts';
import { phraseOf } from '../../api/language.ts';
import type { AgentId, Row, Transcript, UsageSample } from '../../api/model/session.ts';
import { agentOfKey, entryKey, type SessionFacts } from './entry.ts';
import { isWithin, realFolder } from '../../base/paths.ts';
import { codeOf } from './index-file.ts';
import type { Block, EncodedBlock } from '../blocks/blocks.ts';
import { Follower } from '../follower.ts';
import { Helper } from './helper.ts';
import { type Reading, readingOf, type Summary, summaryOf } from './reading.ts';
import type { SessionIndex } from './session-index.ts';
import { type ReadingOptions, shareOut } from './share-out.ts';

const MAX_LIVE_READERS = 24;
const LIVE_READER_MS = 10 * 60_000;
/** Failures that end without the file changing: permissions, descriptors, another program's lock. */
const PASSING_FAILURE = /^(E[A-Z]+$|SQLITE_(BUSY|LOCKED|CANTOPEN|IOERR|READONLY))/;

interface LiveReader {
  follower: Follower;
  /** A Pickle shows what it reads, so it must keep the tools' output. */
  isBorrowed: boolean;
  rows: readonly Row[];
  blocks: readonly Block[];
  samples: readonly UsageSample[];
  writtenAt: number;
}

export interface UpdateOptions extends ReadingOptions {
  /** Leaves the text, a third of the work, to whoever next wants it. */
  summariesSuffice?: boolean;
}

/** Stored for a source whose text was left out. It differs from the source's own, so that one is still stale. */
function summaryStamp({ stamp }: SessionSource): string {
  return `summary ${stamp}`;
}

/** One agent's broken folder must not hide the others, or make its own sessions vanish. */
function unlessFaulty<Result>(discover: () => Result): Result | null {
  try {
    return discover();
  } catch {
    return null;
  }
}

export class Indexer {
  /** Null when the agent's sources are as `sources` has them. */
  sourcesOf = (agent: Agent, places: Places): SessionSource[] | null => agent.discover(places);
  borrowFollower?: (source: SessionSource) => Follower | undefined;
  /** Set while watching: a source first found after this time was seen to appear. */
  watchingSince = Infinity;

  private readonly onDisk = new Map<string, SessionSource>();
  private changes = 0;
  /** The keys of each agent that was discovered in full. */
  private readonly discovered = new Map<AgentId, Set<string>>();
  private readonly sweptAt = new Map<AgentId, number>();
  private freshAt: number | undefined;
  private folders: { version: number; all: string[] } | undefined;
  private readonly live = new Map<string, LiveReader>();
  private readonly reading = new Map<string, Promise<void>>();
  /** Stamps that failed for a passing cause, which are tried again after the next discovery. */
  private readonly tried = new Map<string, string>();
  private stopped = false;

  constructor(
    readonly index: SessionIndex,
    readonly agents: readonly Agent[],
    public givenPlaces: Places,
    /** The helper threads' script. Without it, this thread reads everything. */
    private readonly helperFile?: string,
  ) {}

  /** Makes `folder` a known project, though no session names it yet. */
  lookIn(folder: string): void {
    const projects = new Set(this.givenPlaces.projects).add(realFolder(folder));
    this.givenPlaces = { ...this.givenPlaces, projects: [...projects] };
  }

  /** What is on disk, by entry key. */
  get sources(): ReadonlyMap<string, SessionSource> {
    return this.onDisk;
  }

  /** Rises with every change to the sources or the entries, so that work on all of them need not be repeated. */
  get version(): number {
    return this.changes + this.index.entries.version;
  }

  /** The working folder of every known session counts as a project. */
  get places(): Places {
    const { version, givenPlaces } = this;
    if (this.folders?.version !== version) this.folders = { version, all: this.index.folders() };
    return { ...givenPlaces, projects: [...new Set([...givenPlaces.projects, ...this.folders.all])] };
  }

  agent(id: AgentId): Agent {
    const agent = this.agents.find((one) => one.id === id);
    if (!agent) throw new Error(`No reader for ${id}`);
    return agent;
  }

  found(source: SessionSource, key: string = entryKey(source)): void {
    const known = this.onDisk.get(key);
    if (known?.stamp === source.stamp && known.file === source.file && known.modifiedAt === source.modifiedAt)
      return;
    this.onDisk.set(key, source);
    this.changes++;
  }

  discover(agents: readonly Agent[] = this.agents): void {
    this.index.sync();
    // Every source is about to be compared, and one query is quicker than one for each.
    this.index.entries.stamps();
    this.tried.clear();
    const { places } = this;
    const searched = agents.filter((agent) => {
      const sources = unlessFaulty(() => this.sourcesOf(agent, places));
      if (sources) this.replaceSources(agent.id, sources);
      return sources;
    });
    if (searched.some(({ id }) => this.sweptAt.get(id) !== this.version)) this.sweep(searched, places);
    this.dropIdleReaders();
  }

  /** Finds the sessions that had this id, ours or their own, when they were last indexed, and as little else as it can. */
  discoverNamed(id: string): void {
    this.index.sync();
    const whole = new Set<Agent>();
    for (const { agent: owner, session } of this.index.entries.named(id)) {
      const agent = this.agents.find((one) => one.id === owner);
      if (!agent || !session) continue;
      // Only a whole discovery notices what has gone since the last one.
      const around =
        !this.discovered.has(owner) &&
        !session.subagent &&
        unlessFaulty(() => agent.discoverAround?.(session.nativeId, this.givenPlaces));
      if (around) for (const source of around) this.found(source);
      else whole.add(agent);
    }
    if (whole.size > 0) this.discover([...whole]);
  }

  isStale(source: SessionSource, key: string = entryKey(source)): boolean {
    return this.index.entries.stampOf(key) !== source.stamp && this.tried.get(key) !== source.stamp;
  }

  /** Newest first. */
  stale(): SessionSource[] {
    const stale: SessionSource[] = [];
    if (this.freshAt === this.version) return stale;
    this.sources.forEach((source, key) => {
      if (this.isStale(source, key)) stale.push(source);
    });
    if (stale.length === 0 && this.tried.size === 0) this.freshAt = this.version;
    return stale.sort((a, b) => b.modifiedAt - a.modifiedAt);
  }

  async update(wanted: readonly SessionSource[], options: UpdateOptions = {}): Promise<void> {
    const { helperFile } = this;
    const summarizes = options.summariesSuffice && !this.isWatching;
    const read = async (source: SessionSource, helper?: Helper): Promise<void> => {
      await this.refresh(entryKey(source), (stale, key) =>
        summarizes && !helper ? this.summarize(stale) : this.read(stale, key, helper),
      );
      await this.index.keepUp();
    };
    const startHelper =
      helperFile === undefined ? undefined : (): Helper => new Helper(helperFile, this.givenPlaces);
    const sources = summarizes ? wanted.filter((source) => !this.isSummarized(source)) : wanted;
    await shareOut(sources, { read, startHelper, isStopped: () => this.stopped }, options);
    await this.index.flush();
    this.index.purgeSoon();
  }

  /** Reads a source in full, for showing. The index learns from the same read. */
  async transcript(source: SessionSource): Promise<Transcript | null> {
    const transcript = await this.agent(source.agent).open(source, this.givenPlaces).read();
    if (this.isStale(source) && !this.stopped) {
      const learn = this.isWatching ? readingOf : summaryOf;
      this.record(source, learn(source, transcript, this.before(source)));
    }
    return transcript;
  }

  stop(): void {
    this.stopped = true;
  }

  /** A watcher wants all text, and would read a summarized source again at once. */
  private get isWatching(): boolean {
    return this.watchingSince !== Infinity;
  }

  private isSummarized(source: SessionSource): boolean {
    return this.index.entries.stampOf(entryKey(source)) === summaryStamp(source);
  }

  private replaceSources(agent: AgentId, sources: readonly SessionSource[]): void {
    const keys = new Set<string>();
    for (const source of sources) {
      const key = entryKey(source);
      keys.add(key);
      this.found(source, key);
    }
    for (const key of this.discovered.get(agent) ?? [])
      if (!keys.has(key) && this.onDisk.delete(key)) this.changes++;
    this.discovered.set(agent, keys);
  }

  /** Removes from the index what these agents no longer have. */
  private sweep(agents: readonly Agent[], places: Places): void {
    const { entries } = this.index;
    entries.stamps().forEach((_, key) => {
      const agent = this.onDisk.has(key) ? undefined : agents.find(({ id }) => id === agentOfKey(key));
      const file = agent && entries.get(key)?.file;
      // A process with other folder variables shares the index, and what only it can see stays.
      if (file && (!existsSync(file) || agent.roots(places).some((root) => isWithin(root, file))))
        this.index.remove(key);
    });
    for (const { id } of agents) this.sweptAt.set(id, this.version);
  }

  private async refresh(
    key: string,
    read: (source: SessionSource, key: string) => Promise<Reading<Block | EncodedBlock> | Summary>,
  ): Promise<void> {
    while (this.reading.has(key)) await this.reading.get(key);
    const source = this.sources.get(key);
    if (!source || !this.isStale(source, key) || this.stopped) return;
    const reading = read(source, key)
      .then(
        (found) => this.record(source, found),
        (error: unknown) => this.recordFailure(source, error),
      )
      .finally(() => this.reading.delete(key));
    this.reading.set(key, reading);
    await reading;
  }

  private async read(
    source: SessionSource,
    key: string,
    helper?: Helper,
  ): Promise<Reading<Block | EncodedBlock>> {
    const helped = this.live.has(key) ? null : await helper?.read(source, this.before(source));
    return helped ?? this.follow(source, key);
  }

  private async summarize(source: SessionSource): Promise<Summary> {
    const transcript = await forIndexOnly(() =>
      this.agent(source.agent).open(source, this.givenPlaces).read(),
    );
    return summaryOf(source, transcript, this.before(source));
  }

  /** While watching, a session's reader is kept for its next growth. */
  private async follow(source: SessionSource, key: string): Promise<Reading> {
    const earlier = this.live.get(key);
    this.live.delete(key);
    const borrowed = earlier ? undefined : this.borrowFollower?.(source);
    const follower =
      earlier?.follower ?? borrowed ?? new Follower(this.agent(source.agent), source, this.givenPlaces);
    const isBorrowed = earlier?.isBorrowed ?? follower === borrowed;
    const transcript = await (isBorrowed ? follower.peek() : forIndexOnly(() => follower.peek()));
    const rows = transcript?.rows ?? [];
    const reading = readingOf(
      source,
      transcript,
      this.before(source),
      earlier && { ...earlier, sharedRows: sharedPrefix(earlier.rows, rows) },
    );
    if (!this.isWatching) return reading;
    const { blocks, session } = reading;
    this.live.set(key, {
      follower,
      isBorrowed,
      rows,
      blocks,
      samples: transcript?.samples ?? [],
      writtenAt: session?.writtenAt ?? 0,
    });
    this.dropIdleReaders();
    return reading;
  }

  private before(source: SessionSource): SessionFacts | null | undefined {
    const known = this.index.entries.get(entryKey(source))?.session;
    return known ?? (source.modifiedAt >= this.watchingSince ? null : undefined);
  }

  private record(source: SessionSource, { session, blocks }: Reading<Block | EncodedBlock> | Summary): void {
    if (this.stopped) return;
    const { agent, file } = source;
    const key = entryKey(source);
    const known = this.index.entries.get(key);
    const stamp = blocks ? source.stamp : summaryStamp(source);
    this.index.put(
      key,
      { agent, file, stamp, session, attendedAt: known?.attendedAt },
      blocks ?? (known ? undefined : []),
    );
  }

  /** What was known stays: a file caught in the middle of a rewrite has not vanished. */
  private recordFailure(source: SessionSource, error: unknown): void {
    if (this.stopped) return;
    const { agent, file } = source;
    const key = entryKey(source);
    const entry = this.index.entries.get(key);
    const stamp = PASSING_FAILURE.test(codeOf(error)) ? null : source.stamp;
    this.tried.set(key, source.stamp);
    const failed = { session: null, ...entry, agent, file, stamp, failure: phraseOf(error) };
    this.index.put(key, failed, entry ? undefined : []);
  }

  private dropIdleReaders(): void {
    const newestFirst = [...this.live].sort(([, a], [, b]) => b.writtenAt - a.writtenAt);
    newestFirst.forEach(([key, { writtenAt }], rank) => {
      const idle = Date.now() - writtenAt > LIVE_READER_MS;
      if (idle || rank >= MAX_LIVE_READERS || !this.sources.has(key)) this.live.delete(key);
    });
  }
}
