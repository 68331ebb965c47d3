// Every agent's sessions, for any process: a short-lived command, or the host's index worker.
import { join } from 'node:path';
import type { Agent, Places, SessionSource } from '../agents/agent.ts';
import { AGENTS } from '../agents/registry.ts';
import {
  type IndexProgress,
  MAX_QUERY_CHARS,
  type SearchHit,
  type SessionFilter,
  type SessionSummary,
  type UnknownKinds,
  type UnreadableSource,
} from '../api/model/catalog.ts';
import { causeOf, phrase, Refusal } from '../api/language.ts';
import type { AgentId, Transcript } from '../api/model/session.ts';
import { resolveId } from '../api/model/ids.ts';
import { filesChanged, settleActions } from '../agents/kit/describe.ts';
import { projectTest } from './project-filter.ts';
import { Indexer, type UpdateOptions } from './index/indexer.ts';
import { excerptOf, fold, patternOf, plain } from './search/passages.ts';
import { SessionIndex, type TextMatch } from './index/session-index.ts';
import {
  familyOf,
  isListed,
  isNamedAfter,
  isTopLevel,
  newestFirst,
  type SessionNode,
  sessionTree,
} from './index/session-tree.ts';
import { StatusBoard } from './status-board.ts';
import { isActive } from './status/status.ts';

/** Some file systems round a file's time down by this much. */
const FILE_TIME_SLACK_MS = 2_000;

export interface CatalogOptions {
  dataFolder: string;
  places: Places;
  agents?: readonly Agent[];
}

export interface ReadOptions {
  /** False looks for new subagents only in files named after the session. Otherwise it reads every later one. */
  subagents?: boolean;
}

export interface SessionDetail {
  summary: SessionSummary;
  source: SessionSource;
  /** Unless the session is active, its actions without a result are `interrupted`. */
  transcript: Transcript;
  /** Oldest first. Each can be read by its id. */
  subagents: SessionSummary[];
  /** By the session and by its subagents. */
  filesChanged: string[];
}

type OnProgress = (progress: IndexProgress) => void;
type Match = TextMatch & { subagentId: string | null };

function needleOf(query: string): string {
  if (query.length > MAX_QUERY_CHARS)
    throw new Refusal('A search can be at most {{limit}} characters long.', { limit: MAX_QUERY_CHARS });
  return fold(plain(query));
}

function matchOf(
  node: SessionNode,
  pattern: RegExp,
  matchIn: (key: string) => TextMatch | null,
): Match | null {
  for (const member of familyOf(node)) {
    const match = matchIn(member.key);
    if (match) return { ...match, subagentId: member === node ? null : member.facts.id };
  }
  const title = excerptOf(plain(node.facts.title ?? ''), pattern);
  return title && { snippet: title.snippet, matches: title.matches, rowId: null, subagentId: null };
}

export class Catalog {
  readonly indexer: Indexer;
  readonly statuses: StatusBoard;
  private readonly index: SessionIndex;

  constructor({ dataFolder, places, agents = AGENTS }: CatalogOptions) {
    this.index = new SessionIndex(join(dataFolder, 'index.db'));
    this.indexer = new Indexer(this.index, agents, places);
    this.statuses = new StatusBoard(this.indexer);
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
    await this.catchUp(filter, { onProgress, enough });
    await this.indexer.update([...this.tree().values()].flatMap(({ awaits }) => awaits));
    return this.listIndexed(filter);
  }

  /** From what is indexed so far, without looking at any file. */
  async listIndexed(filter: SessionFilter = {}): Promise<SessionSummary[]> {
    return Promise.all((await this.selectListed(filter)).slice(0, filter.limit).map(this.statuses.round()));
  }

  /** Sessions that hold `query` as it is written, apart from case and spacing. Newest first, and complete. */
  async search(query: string, filter: SessionFilter = {}, onProgress?: OnProgress): Promise<SearchHit[]> {
    if (!needleOf(query)) return [];
    for (;;) {
      await this.catchUp(filter, { onProgress });
      const { generation } = this.index;
      const hits = await this.searchIndexed(query, filter);
      if (generation === this.index.generation) return hits;
    }
  }

  /** From what is indexed so far, for search as you type. */
  async searchIndexed(query: string, filter: SessionFilter = {}): Promise<SearchHit[]> {
    const needle = needleOf(query);
    if (!needle) return [];
    const nodes = await this.select(filter);
    const pattern = patternOf(needle);
    const found: [SessionNode, Match][] | undefined = this.index.search(needle, (matchIn) => {
      const matched: [SessionNode, Match][] = [];
      for (const node of nodes) {
        if (matched.length === filter.limit) break;
        const match = matchOf(node, pattern, matchIn);
        if (match) matched.push([node, match]);
      }
      return matched;
    });
    const summarize = this.statuses.round();
    return Promise.all(
      (found ?? []).map(async ([node, match]) => ({ ...(await summarize(node)), ...match })),
    );
  }

  /** By our id, the agent's own, or a unique prefix of either. Refuses an unknown or ambiguous one. */
  async find(idOrPrefix: string): Promise<SessionSummary> {
    const { source, facts } = await this.locate(idOrPrefix);
    await this.indexer.update([source]);
    return this.statuses.round()(this.nodeOf(facts.id));
  }

  async sourceOf(id: string): Promise<SessionSource> {
    return (this.tree().get(id) ?? (await this.locate(id))).source;
  }

  /** Takes whatever `find` takes. */
  async read(idOrPrefix: string, { subagents = true }: ReadOptions = {}): Promise<SessionDetail> {
    const located = await this.locate(idOrPrefix);
    const { source, facts } = located;
    const transcript = await this.indexer.transcript(source).catch((error: unknown) => {
      throw new Refusal('{{file}} cannot be read: {{cause}}', { file: source.file, cause: causeOf(error) });
    });
    if (!transcript) throw new Refusal('{{file}} no longer holds a session.', { file: source.file });
    const since = (facts.startedAt ?? 0) - FILE_TIME_SLACK_MS;
    const later = this.indexer.stale().filter((one) => one.agent === source.agent && one.modifiedAt >= since);
    await this.indexer.update(later.filter((one) => subagents || isNamedAfter(one, facts.nativeId)));

    // The index may have started afresh in the meantime.
    const node = this.tree().get(facts.id) ?? located;
    const summarize = this.statuses.round();
    const summary = await summarize(node);
    const delegated = familyOf(node).flatMap((member) => member.facts.subagent?.filesChanged ?? []);
    return {
      summary,
      source,
      transcript: isActive(summary.status)
        ? transcript
        : { ...transcript, rows: settleActions(transcript.rows) },
      subagents: await Promise.all(node.subagents.toSorted(newestFirst).reverse().map(summarize)),
      filesChanged: [...new Set([...filesChanged(transcript.rows), ...delegated])],
    };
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
  async catchUp({ agent, project }: SessionFilter = {}, options: UpdateOptions = {}): Promise<void> {
    const { indexer } = this;
    if (project !== undefined) indexer.lookIn(project);
    // Aider's history is in the project folders, which the other agents' sessions name.
    const aider = indexer.agents.filter(({ id }) => id === 'aider' && (agent ?? id) === id);
    const agents = indexer.agents.filter(({ id }) => aider.length > 0 || (agent ?? id) === id);
    const stale = (): SessionSource[] =>
      indexer.stale().filter((one) => agents.some(({ id }) => id === one.agent));
    for (let generation = -1; generation !== this.index.generation;) {
      generation = this.index.generation;
      indexer.discover(agents);
      const projects = aider.length && indexer.places.projects.length;
      await indexer.update(stale(), options);
      if (aider.length === 0 || indexer.places.projects.length === projects) continue;
      indexer.discover(aider);
      await indexer.update(
        stale().filter((one) => one.agent === 'aider'),
        options,
      );
    }
  }

  tree(): Map<string, SessionNode> {
    return sessionTree(this.indexer.sources, this.index.entries);
  }

  close(): void {
    this.indexer.stop();
    this.index.close();
  }

  /** The indexed sessions that pass the filter, newest first, whatever its limit. */
  private async select({ agent, project, status }: SessionFilter): Promise<SessionNode[]> {
    const inProject = projectTest(project);
    const nodes = [...this.tree().values()]
      .filter((node) => isTopLevel(node) && (agent ?? node.source.agent) === node.source.agent)
      .filter(({ facts, source }) => inProject(source.agent, facts.cwd))
      .sort(newestFirst);
    if (status === undefined) return nodes;
    const summaries = await Promise.all(nodes.map(this.statuses.round()));
    return nodes.filter((_, at) => summaries[at]?.status === status);
  }

  private async selectListed(filter: SessionFilter): Promise<SessionNode[]> {
    return (await this.select(filter)).filter(isListed);
  }

  private nodeOf(id: string): SessionNode {
    const node = this.tree().get(id);
    if (!node) throw new Refusal('No session has the id {{id}}.', { id });
    return node;
  }

  private async locate(id: string): Promise<SessionNode> {
    const isKnown = (): boolean =>
      [...this.tree().values()].some(({ facts }) => facts.id === id || facts.nativeId === id);
    if (!id) return this.nodeOf(id);

    // A whole id needs no proof that it is unique, and most agents name their files by it.
    this.indexer.discover(this.indexer.agentsHolding(id));
    if (!isKnown()) this.indexer.discover();
    if (!isKnown()) await this.indexer.update(this.indexer.stale().filter(({ key }) => key.includes(id)));
    if (!isKnown()) await this.catchUp();

    const found = resolveId(
      id,
      [...this.tree().values()].sort(newestFirst),
      ({ facts }) => [facts.id, facts.nativeId],
      // A subagent's id may begin with its parent's.
      (matches) => matches.filter(({ parent }) => !parent || !matches.includes(parent)),
    );
    return found ?? this.nodeOf(id);
  }
}
