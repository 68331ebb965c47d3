// Every agent's sessions, for any process: a short-lived command, or the host's index worker.
import { join } from 'node:path';
import { appFile } from '../../native/app-files.ts';
import type { Agent, Places, SessionSource } from '../agents/agent.ts';
import { AGENTS } from '../agents/registry.ts';
import {
  type IndexProgress,
  type SearchHit,
  type SearchOptions,
  type SessionFilter,
  type SessionSummary,
  type UnknownKinds,
  type UnreadableSource,
} from '../api/model/catalog.ts';
import { phrase, Refusal } from '../api/language.ts';
import type { AgentId } from '../api/model/session.ts';
import { resolveId } from '../api/model/ids.ts';
import type { Subagent } from '../api/model/steps.ts';
import type { Mark } from '../api/model/marks.ts';
import type { QuotaWindow, UsageFilter, UsageReport, UsageRow } from '../api/model/usage.ts';
import { detailOf, readOrRefuse, type SessionDetail } from './detail.ts';
import { projectTest } from './project-filter.ts';
import { byAgeOfRecords } from './index/renewed-times.ts';
import { Indexer, type UpdateOptions } from './index/indexer.ts';
import { parseQuery } from './search/query.ts';
import { Scope } from './search/scope.ts';
import { marksOf, searchAmong } from './search/search.ts';
import { SessionIndex } from './index/session-index.ts';
import {
  isListed,
  isNamedAfter,
  isTopLevel,
  newestFirst,
  type SessionNode,
  sessionTree,
} from './index/session-tree.ts';
import { StatusBoard } from './status-board.ts';
import { takeQuotaWarnings } from './usage/quotas.ts';
import { neededFor, usageReport } from './usage/report.ts';
import { OpenSessions } from './views/open-sessions.ts';
import { type ViewInput, VIEWS, type Views } from './views/session-views.ts';

/** Some file systems round a file's time down by this much. */
const FILE_TIME_SLACK_MS = 2_000;

const SUMMARIES: UpdateOptions = { summariesSuffice: true };

export type { SessionDetail };

export interface CatalogOptions {
  dataFolder: string;
  places: Places;
  agents?: readonly Agent[];
  helperFile?: string;
}

export interface ReadOptions {
  /** False looks for new subagents only in files named after the session. Otherwise it reads every later one. */
  subagents?: boolean;
}

type OnProgress = (progress: IndexProgress) => void;

/** The tree at one of the indexer's versions. */
interface Arranged {
  version: number;
  tree: ReadonlyMap<string, SessionNode>;
  /** Unread files that may hold the parents of subagents. */
  awaited: SessionSource[];
  topLevel?: SessionNode[];
}

/** Some of the newest sessions are blank, copies or of another agent. */
const CANDIDATES_PER_PLACE = 2;

export class Catalog {
  readonly indexer: Indexer;
  readonly statuses: StatusBoard;
  private readonly index: SessionIndex;
  private readonly onView: OpenSessions;
  private arranged: Arranged | undefined;

  constructor({
    dataFolder,
    places,
    agents = AGENTS,
    helperFile = appFile('dist', 'index-helper.cjs'),
  }: CatalogOptions) {
    this.index = new SessionIndex(join(dataFolder, 'index.db'));
    // A helper thread has the registry's readers and no others.
    this.indexer = new Indexer(this.index, agents, places, agents === AGENTS ? helperFile : undefined);
    this.statuses = new StatusBoard(this.indexer);
    this.onView = new OpenSessions(this.indexer);
  }

  /** Newest first, without subagents. With a limit, it reads only the files that could be among the newest. */
  async list(filter: SessionFilter = {}, onProgress?: OnProgress): Promise<SessionSummary[]> {
    const { limit } = filter;
    let lastOnPage: Promise<SessionNode | undefined> | undefined;
    let asked = 0;
    let nextLook = 0;
    // No record is newer than its file, so files older than a full page cannot change it.
    const enough = async ({ modifiedAt }: SessionSource): Promise<boolean> => {
      if (limit !== undefined && asked++ >= nextLook) {
        nextLook = Math.ceil(asked * 1.1);
        lastOnPage = this.selectListed(filter).then((nodes) => nodes[limit - 1]);
      }
      return modifiedAt + FILE_TIME_SLACK_MS < ((await lastOnPage)?.facts.updatedAt ?? -Infinity);
    };
    const arrange = (stale: SessionSource[]): SessionSource[] =>
      limit === undefined ? stale : byAgeOfRecords(stale, (id) => this.indexer.agent(id));
    return this.withSoundIndex(async () => {
      await this.update(filter, { onProgress, enough, summariesSuffice: limit !== undefined }, arrange);
      await this.selectListed(filter);
      await this.indexer.update(this.loaded().awaited, SUMMARIES);
      return this.listIndexed(filter);
    });
  }

  /** From what is indexed so far, without looking at any file. */
  async listIndexed(filter: SessionFilter = {}): Promise<SessionSummary[]> {
    return Promise.all((await this.selectListed(filter)).slice(0, filter.limit).map(this.statuses.round()));
  }

  /** Best first, and complete. */
  async search(query: string, options: SearchOptions = {}, onProgress?: OnProgress): Promise<SearchHit[]> {
    if (parseQuery(query).length === 0) return [];
    return this.withSoundIndex(async () => {
      await this.update(options, { onProgress });
      return this.searchIndexed(query, options);
    });
  }

  /** From what is indexed so far, for search as you type. */
  async searchIndexed(query: string, options: SearchOptions = {}): Promise<SearchHit[]> {
    await this.index.flush();
    const found = await searchAmong(await this.scopeOf(options), this.index, query, options);
    const summarize = this.statuses.round();
    return Promise.all(found.map(async ([node, match]) => ({ ...(await summarize(node)), ...match })));
  }

  /** By our id, the agent's own, or a unique prefix of either. Refuses an unknown or ambiguous one. */
  async find(idOrPrefix: string): Promise<SessionSummary> {
    const { source, facts } = await this.locate(idOrPrefix);
    await this.indexer.update([source], SUMMARIES);
    return this.statuses.round()(this.nodeOf(facts.id));
  }

  async sourceOf(id: string): Promise<SessionSource> {
    return (this.tree().get(id) ?? (await this.locate(id))).source;
  }

  /** Takes whatever `find` takes. */
  async read(idOrPrefix: string, { subagents = true }: ReadOptions = {}): Promise<SessionDetail> {
    const located = await this.locate(idOrPrefix);
    const { source, facts } = located;
    const transcript = await readOrRefuse(source, this.indexer.transcript(source));
    await this.indexer.update(
      this.staleSince(located).filter((one) => subagents || isNamedAfter(one, facts.nativeId)),
      SUMMARIES,
    );

    // The index may have started afresh in the meantime.
    return detailOf(this.loaded().tree.get(facts.id) ?? located, transcript, this.statuses.round());
  }

  /** A part of a session that the Hub has on view. Only that part leaves the host's worker. */
  async view<Name extends keyof Views>(
    id: string,
    name: Name,
    input?: ViewInput<Name>,
  ): Promise<ReturnType<Views[Name]>> {
    const node = this.tree().get(id) ?? (await this.locate(id));
    const transcript = await readOrRefuse(node.source, this.onView.transcript(node.source));
    const cut = VIEWS[name] as (detail: SessionDetail, input: unknown) => ReturnType<Views[Name]>;
    return cut(await detailOf(node, transcript, this.statuses.round()), input);
  }

  /** From what is indexed so far, without looking at any file. */
  subagentsOf(id: string): Promise<Subagent[]> {
    const summarize = this.statuses.round();
    const nodes = this.tree().get(id)?.subagents ?? [];
    return Promise.all(
      nodes.map(async (node) => ({ ...(await summarize(node)), startedAt: node.facts.startedAt })),
    );
  }

  /** What to mark for a query, for each of its terms. */
  async marks(query: string): Promise<Mark[][]> {
    await this.index.flush();
    return marksOf(this.index, query);
  }

  /** From what is indexed so far, without looking at any file. */
  async usage(filter: UsageFilter = {}): Promise<UsageReport> {
    await this.index.flush();
    return usageReport([...this.tree().values()], this.index, filter);
  }

  /** Reads what the total of these sessions depends on, and no more. */
  async totalOf(sessions: string[]): Promise<UsageRow> {
    for (const id of sessions) {
      // Its agent may have deleted it.
      const node = await this.locate(id).catch(() => undefined);
      if (!node) continue;
      this.indexer.discover([this.indexer.agent(node.source.agent)]);
      await this.indexer.update(this.staleSince(node), SUMMARIES);
    }
    await this.indexer.update(neededFor(sessions, [...this.tree().values()]).map(({ source }) => source));
    return (await this.usage({ sessions })).total;
  }

  /** Each window that is near its limit is given out once. */
  takeQuotaWarnings(): Promise<QuotaWindow[]> {
    return Promise.resolve(takeQuotaWarnings(this.index));
  }

  async unreadable(onProgress?: OnProgress): Promise<UnreadableSource[]> {
    await this.catchUp({}, { onProgress });
    return [...this.indexer.sources].flatMap(([key, { agent, file }]): UnreadableSource[] => {
      const entry = this.index.entries.get(key);
      if (entry?.failure) return [{ agent, file, reason: 'error', cause: entry.failure }];
      if (!entry || entry.session) return [];
      return [{ agent, file, reason: 'empty', cause: phrase('It holds no session.') }];
    });
  }

  async unknownKinds(onProgress?: OnProgress): Promise<UnknownKinds> {
    await this.catchUp({}, { onProgress });
    // Maps, since a kind's name comes from a file.
    const byAgent = new Map<AgentId, Map<string, number>>();
    for (const { source, facts } of this.tree().values()) {
      for (const [kind, count] of Object.entries(facts.unknownKinds ?? {})) {
        const counts = byAgent.get(source.agent) ?? new Map<string, number>();
        byAgent.set(source.agent, counts.set(kind, (counts.get(kind) ?? 0) + count));
      }
    }
    return Object.fromEntries([...byAgent].map(([agent, counts]) => [agent, Object.fromEntries(counts)]));
  }

  /** Finds what is on disk and indexes whatever has changed. */
  catchUp(filter: SessionFilter = {}, options: UpdateOptions = {}): Promise<void> {
    return this.withSoundIndex(async () => {
      await this.update(filter, options);
      this.index.entries.all();
    });
  }

  /** Every session that is indexed and was found, by id. The same map until one of them changes. */
  tree(): ReadonlyMap<string, SessionNode> {
    this.index.entries.all();
    return this.loaded().tree;
  }

  close(): void {
    this.indexer.stop();
    this.index.close();
  }

  /** Does `work` again if the index started afresh meanwhile. */
  private async withSoundIndex<Result>(work: () => Promise<Result>): Promise<Result> {
    for (;;) {
      const { generation } = this.index;
      const result = await work();
      if (generation === this.index.generation) return result;
    }
  }

  private async update(
    { agent, project }: SessionFilter,
    options: UpdateOptions,
    arrange: (stale: SessionSource[]) => SessionSource[] = (stale) => stale,
  ): Promise<void> {
    const { indexer } = this;
    if (project !== undefined) indexer.lookIn(project);
    // Aider's history is in the project folders, which the other agents' sessions name.
    const aider = indexer.agents.filter(({ id }) => id === 'aider' && (agent ?? id) === id);
    const agents = indexer.agents.filter(({ id }) => aider.length > 0 || (agent ?? id) === id);
    const stale = (): SessionSource[] =>
      indexer.stale().filter((one) => agents.some(({ id }) => id === one.agent));
    indexer.discover(agents);
    const projects = aider.length && indexer.places.projects.length;
    const unread = arrange(stale());
    await indexer.update(unread, options);
    if (aider.length === 0 || unread.length === 0 || indexer.places.projects.length === projects) return;
    indexer.discover(aider);
    await indexer.update(
      stale().filter((one) => one.agent === 'aider'),
      options,
    );
  }

  /** The sessions whose entries have been wanted so far. */
  private loaded(): Arranged {
    const { indexer, index } = this;
    if (this.arranged?.version !== indexer.version) {
      const tree = sessionTree(indexer.sources, index.entries);
      const awaited = [...tree.values()]
        .filter(({ awaits }) => awaits.length > 0)
        .flatMap(({ awaits }) => awaits);
      this.arranged = { version: indexer.version, tree, awaited };
    }
    return this.arranged;
  }

  /** The loaded sessions that pass the filter and are `wanted`, newest first. At least its limit, if there are so many. */
  private async select(
    { agent, project, status, statuses, limit }: SessionFilter,
    wanted: (node: SessionNode) => boolean = () => true,
  ): Promise<SessionNode[]> {
    const inProject = projectTest(project);
    const loaded = this.loaded();
    const nodes: SessionNode[] = [];
    for (const node of (loaded.topLevel ??= [...loaded.tree.values()].filter(isTopLevel).sort(newestFirst))) {
      if (status === undefined && nodes.length === limit) break;
      const { facts, source } = node;
      if ((agent ?? source.agent) === source.agent && inProject(source.agent, facts.cwd) && wanted(node))
        nodes.push(node);
    }
    if (status === undefined) return nodes;
    const summaries = await Promise.all(nodes.map(this.statuses.round()));
    return nodes.filter(({ facts }, at) => (statuses?.[facts.id] ?? summaries[at]?.status) === status);
  }

  private async scopeOf({ agent, project, status, statuses }: SessionFilter): Promise<Scope> {
    const loadedTree = (): Arranged['tree'] => this.loaded().tree;
    if (!(agent ?? project ?? status)) return new Scope(this.index, loadedTree);
    this.index.entries.all();
    return new Scope(this.index, loadedTree, await this.select({ agent, project, status, statuses }));
  }

  /** At least the filter's page, for which the newest entries are usually enough. */
  private async selectListed(filter: SessionFilter): Promise<SessionNode[]> {
    const { limit } = filter;
    if (limit !== undefined) {
      const since = this.index.entries.loadNewest(limit * CANDIDATES_PER_PLACE);
      const nodes = await this.select(filter, (node) => isListed(node) && node.facts.updatedAt >= since);
      if (nodes.length >= limit || since === -Infinity) return nodes;
    }
    this.index.entries.all();
    return this.select(filter, isListed);
  }

  /** The unread files that could hold a session's subagents or forks. */
  private staleSince({ source, facts }: SessionNode): SessionSource[] {
    const since = (facts.startedAt ?? 0) - FILE_TIME_SLACK_MS;
    return this.indexer.stale().filter((one) => one.agent === source.agent && one.modifiedAt >= since);
  }

  private nodeOf(id: string): SessionNode {
    const node = this.loaded().tree.get(id) ?? this.tree().get(id);
    if (!node) throw new Refusal('No session has the id {{id}}.', { id });
    return node;
  }

  private async locate(id: string): Promise<SessionNode> {
    const isKnown = (): boolean =>
      this.index.entries.named(id).some(({ session }) => session && this.loaded().tree.has(session.id));
    if (!id) return this.nodeOf(id);

    // A whole id needs no proof that it is unique, and most agents name their files by it.
    this.indexer.discoverNamed(id);
    if (!isKnown()) this.indexer.discover();
    if (!isKnown())
      await this.indexer.update(
        this.indexer.stale().filter(({ key }) => key.includes(id)),
        SUMMARIES,
      );
    if (!isKnown()) await this.catchUp();

    const found = resolveId(
      id,
      [...this.loaded().tree.values()].sort(newestFirst),
      ({ facts }) => [facts.id, facts.nativeId],
      // A subagent's id may begin with its parent's.
      (matches) => matches.filter(({ parent }) => !parent || !matches.includes(parent)),
    );
    return found ?? this.nodeOf(id);
  }
}
