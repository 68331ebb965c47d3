// Keeps the index in step with the agents' files.
import { existsSync } from 'node:fs';
import type { Agent, Places, SessionSource } from '../../agents/agent.ts';
import type { IndexProgress } from '../../api/model/catalog.ts';
import { phraseOf } from '../../api/language.ts';
import type { AgentId, Transcript } from '../../api/model/session.ts';
import { entryKey, factsOf } from './entry.ts';
import { isWithin, realFolder } from '../../base/paths.ts';
import { codeOf } from './index-file.ts';
import { type Passage, passagesOf } from '../search/passages.ts';
import { withBriefOutputs } from '../../agents/kit/rows.ts';
import { Follower, type Growth } from '../follower.ts';
import type { SessionIndex } from './session-index.ts';

/** One source is parsed while the others' bytes arrive. */
const PARALLEL_READS = 4;
const MAX_LIVE_READERS = 24;
const LIVE_READER_MS = 10 * 60_000;
/** Failures that end without the file changing: permissions, descriptors, another program's lock. */
const PASSING_FAILURE = /^(E[A-Z]+$|SQLITE_(BUSY|LOCKED|CANTOPEN|IOERR|READONLY))/;

interface LiveReader {
  follower: Follower;
  passages: readonly Passage[];
  writtenAt: number;
}

export interface UpdateOptions {
  onProgress?: (progress: IndexProgress) => void;
  /** Asked before each source, newest first. True ends the update. */
  enough?: (next: SessionSource) => boolean | Promise<boolean>;
}

/** Null on a fault: one agent's broken folder must not hide the others, or make its own sessions vanish. */
function sourcesOf(agent: Agent, places: Places): SessionSource[] | null {
  try {
    return agent.discover(places);
  } catch {
    return null;
  }
}

export class Indexer {
  /** What is on disk, by entry key. */
  readonly sources = new Map<string, SessionSource>();
  /** Set while watching: a source first found after this time was seen to appear. */
  watchingSince = Infinity;

  private readonly live = new Map<string, LiveReader>();
  private readonly reading = new Map<string, Promise<void>>();
  /** Stamps that failed for a passing cause, which are tried again after the next discovery. */
  private readonly tried = new Map<string, string>();
  private stopped = false;

  constructor(
    readonly index: SessionIndex,
    readonly agents: readonly Agent[],
    public givenPlaces: Places,
  ) {}

  /** Makes `folder` a known project, though no session names it yet. */
  lookIn(folder: string): void {
    const projects = new Set(this.givenPlaces.projects).add(realFolder(folder));
    this.givenPlaces = { ...this.givenPlaces, projects: [...projects] };
  }

  /** The working folder of every known session counts as a project. */
  get places(): Places {
    const projects = new Set(this.givenPlaces.projects);
    for (const { session } of this.index.entries.values()) if (session?.cwd) projects.add(session.cwd);
    return { ...this.givenPlaces, projects: [...projects] };
  }

  agent(id: AgentId): Agent {
    const agent = this.agents.find((one) => one.id === id);
    if (!agent) throw new Error(`No reader for ${id}`);
    return agent;
  }

  /** The agents that had a session with this id, ours or their own, when they were last indexed. */
  agentsHolding(id: string): Agent[] {
    this.index.sync();
    const holders = [...this.index.entries.values()].filter(
      ({ session }) => session?.id === id || session?.nativeId === id,
    );
    return this.agents.filter((agent) => holders.some((entry) => entry.agent === agent.id));
  }

  discover(agents: readonly Agent[] = this.agents): void {
    this.index.sync();
    this.tried.clear();
    const { places } = this;
    const searched = new Map<AgentId, Agent>();
    const found = new Set<string>();
    for (const agent of agents) {
      const sources = sourcesOf(agent, places);
      if (sources) searched.set(agent.id, agent);
      for (const source of sources ?? []) {
        const key = entryKey(source);
        found.add(key);
        this.sources.set(key, source);
      }
    }
    this.sources.forEach(({ agent }, key) => {
      if (searched.has(agent) && !found.has(key)) this.sources.delete(key);
    });
    this.index.entries.forEach(({ agent: owner, file }, key) => {
      const agent = searched.get(owner);
      if (!agent || found.has(key)) return;
      // A process with other folder variables shares the index, and what only it can see stays.
      if (!existsSync(file) || agent.roots(places).some((root) => isWithin(root, file)))
        this.index.remove(key);
    });
    this.dropIdleReaders();
  }

  isStale(source: SessionSource, key: string = entryKey(source)): boolean {
    return this.index.entries.get(key)?.stamp !== source.stamp && this.tried.get(key) !== source.stamp;
  }

  /** Newest first. */
  stale(): SessionSource[] {
    const stale: SessionSource[] = [];
    this.sources.forEach((source, key) => {
      if (this.isStale(source, key)) stale.push(source);
    });
    return stale.sort((a, b) => b.modifiedAt - a.modifiedAt);
  }

  async update(sources: readonly SessionSource[], { onProgress, enough }: UpdateOptions = {}): Promise<void> {
    const total = sources.length;
    let [next, done] = [0, 0];
    const work = async (): Promise<void> => {
      for (let source = sources[next++]; source && !this.stopped; source = sources[next++]) {
        if (await enough?.(source)) return;
        await this.refresh(entryKey(source));
        onProgress?.({ done: ++done, total });
      }
    };
    if (total) onProgress?.({ done, total });
    await Promise.all(Array.from({ length: PARALLEL_READS }, work));
    if (!this.stopped) this.index.flush();
  }

  /** Reads a source in full, for showing. The index learns from the same read. */
  async transcript(source: SessionSource): Promise<Transcript | null> {
    const transcript = await this.agent(source.agent).open(source, this.givenPlaces).read();
    if (this.isStale(source) && !this.stopped)
      this.record(source, transcript, passagesOf(transcript?.rows ?? []));
    return transcript;
  }

  stop(): void {
    this.stopped = true;
  }

  private async refresh(key: string): Promise<void> {
    while (this.reading.has(key)) await this.reading.get(key);
    const source = this.sources.get(key);
    if (!source || !this.isStale(source, key) || this.stopped) return;
    const reading = this.read(source, key).finally(() => this.reading.delete(key));
    this.reading.set(key, reading);
    await reading;
  }

  private async read(source: SessionSource, key: string): Promise<void> {
    const earlier = this.live.get(key);
    this.live.delete(key);
    let follower: Follower;
    let growth: Growth | null;
    try {
      follower = earlier?.follower ?? new Follower(this.agent(source.agent), source, this.givenPlaces);
      growth = await withBriefOutputs(() => follower.read());
    } catch (error) {
      if (!this.stopped) this.recordFailure(source, error);
      return;
    }
    if (this.stopped) return;
    const { transcript = null, from = 0 } = growth ?? {};
    const passages = passagesOf(transcript?.rows ?? [], earlier?.passages, from);
    this.record(source, transcript, passages);
    const writtenAt = this.index.entries.get(key)?.session?.writtenAt ?? 0;
    if (this.watchingSince === Infinity) return;
    this.live.set(key, { follower, passages, writtenAt });
    this.dropIdleReaders();
  }

  private record(source: SessionSource, transcript: Transcript | null, passages: readonly Passage[]): void {
    const { agent, file, stamp } = source;
    const key = entryKey(source);
    const entry = this.index.entries.get(key);
    const before = entry?.session ?? (source.modifiedAt >= this.watchingSince ? null : undefined);
    const session = transcript && factsOf(source, transcript, before);
    this.index.put(key, { agent, file, stamp, session, attendedAt: entry?.attendedAt }, passages);
  }

  /** What was known stays: a file caught in the middle of a rewrite has not vanished. */
  private recordFailure(source: SessionSource, error: unknown): void {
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
