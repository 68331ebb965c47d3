// Sums every session's responses, each once, however many files repeat it.
import { statSync } from 'node:fs';
import { projectFolderOf } from '../../workspaces/worktree-paths.ts';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { addUsage, NO_USAGE } from '../../agents/kit/rows.ts';
import type { UsageSample } from '../../api/model/session.ts';
import {
  calendarOf,
  tokensOf,
  UNKNOWN,
  type UsageFilter,
  type UsageReport,
  type UsageRow,
} from '../../api/model/usage.ts';
import type { SessionIndex } from '../index/session-index.ts';
import { rootOf, type SessionNode } from '../index/session-tree.ts';
import { listPriceOf } from './prices.ts';
import { quotasOf } from './quotas.ts';
import { type Spending, spendingOf } from '../blocks/usage-blocks.ts';

const SESSIONS_PER_TURN = 50;

/** With what the agent gave only as a session's total: its tokens as one more sample, its cost spread by tokens. */
function samplesOf({ samples, usage, cost }: Spending): UsageSample[] {
  const counted = samples.reduce(addUsage, NO_USAGE);
  const rest: UsageSample = { ...NO_USAGE, at: null, aside: true };
  for (const count of ['input', 'output', 'cacheRead', 'cacheWrite'] as const)
    rest[count] = Math.max(0, usage[count] - counted[count]);
  const all = tokensOf(rest) > 0 ? [...samples, rest] : [...samples];
  if (cost === null) return all;
  const unexplained = Math.max(0, cost - all.reduce((sum, sample) => sum + (sample.cost ?? 0), 0));
  const tokens = all.reduce((sum, sample) => sum + (sample.cost === undefined ? tokensOf(sample) : 0), 0);
  if (unexplained < 1e-9 && cost > 0) return all;
  return all.map((sample) => ({
    ...sample,
    cost: sample.cost ?? (unexplained * tokensOf(sample)) / (tokens || 1),
  }));
}

/** Without an id, a copy is known by its time and counts. */
function identityOf({ id, at, input, output, cacheRead }: UsageSample): string | undefined {
  return id ?? (at === null ? undefined : `${at} ${input} ${output} ${cacheRead}`);
}

/** A fork begins as its source does, so only its file is younger. */
function olderFirst(a: SessionNode, b: SessionNode): number {
  const createdAt = ({ source }: SessionNode): number =>
    statSync(source.file, { throwIfNoEntry: false })?.birthtimeMs ?? 0;
  return (
    (a.facts.startedAt ?? 0) - (b.facts.startedAt ?? 0) ||
    (a.facts.startedAt && createdAt(a) - createdAt(b)) ||
    a.facts.updatedAt - b.facts.updatedAt
  );
}

/** Each session with the responses that it had first. */
async function responsesOf(
  nodes: readonly SessionNode[],
  index: SessionIndex,
): Promise<[SessionNode, UsageSample[]][]> {
  const sessions: [SessionNode, UsageSample[]][] = [];
  const byAgent = new Map<string, Map<string, UsageSample>>();
  for (const node of nodes.toSorted(olderFirst)) {
    const spending = index.read((store) => spendingOf(store.usageBlocks(node.key)));
    const seen = byAgent.get(node.source.agent) ?? new Map<string, UsageSample>();
    byAgent.set(node.source.agent, seen);
    const own = (spending ? samplesOf(spending) : []).filter((sample) => {
      const identity = identityOf(sample);
      if (identity === undefined) return true;
      const first = seen.get(identity);
      if (!first) seen.set(identity, sample);
      // A copy may have been made while the response still streamed.
      else if (tokensOf(sample) > tokensOf(first)) Object.assign(first, sample);
      return !first;
    });
    if (sessions.push([node, own]) % SESSIONS_PER_TURN === 0) await nextTurn();
  }
  return sessions;
}

function emptyRow(key: string): UsageRow {
  return { key, ...NO_USAGE, cost: null, unpriced: 0 };
}

function add(row: UsageRow, sample: UsageSample, cost: number | null): void {
  row.input += sample.input;
  row.output += sample.output;
  row.cacheRead += sample.cacheRead;
  row.cacheWrite += sample.cacheWrite;
  if (cost === null) row.unpriced += tokensOf(sample);
  else row.cost = (row.cost ?? 0) + cost;
}

class Groups extends Map<string, UsageRow> {
  of(key: string): UsageRow {
    let row = this.get(key);
    if (!row) this.set(key, (row = emptyRow(key)));
    return row;
  }

  largestFirst(): UsageRow[] {
    return [...this.values()].sort((a, b) => tokensOf(b) - tokensOf(a));
  }
}

function isAmong(sessions: UsageFilter['sessions'], { facts, parent }: SessionNode): boolean {
  return !sessions || sessions.includes(facts.id) || (parent !== null && isAmong(sessions, parent));
}

/** With their subagents. Not every fork marks what it copied, so the sessions that may be its source count too. */
export function neededFor(sessions: UsageFilter['sessions'], nodes: readonly SessionNode[]): SessionNode[] {
  const starts = new Set(nodes.filter((node) => isAmong(sessions, node)).map(({ facts }) => facts.startedAt));
  starts.delete(null);
  return nodes.filter((node) => isAmong(sessions, node) || starts.has(node.facts.startedAt));
}

export async function usageReport(
  nodes: readonly SessionNode[],
  index: SessionIndex,
  { since = '', timeZone, sessions }: UsageFilter,
): Promise<UsageReport> {
  const dayOf = calendarOf(timeZone);
  const [days, agents, projects, models] = [new Groups(), new Groups(), new Groups(), new Groups()];
  const total = emptyRow('total');
  const recent = neededFor(sessions, nodes).filter(({ facts }) => dayOf(facts.updatedAt) >= since);
  for (const [at, [node, samples]] of (await responsesOf(recent, index)).entries()) {
    if (at % SESSIONS_PER_TURN === 0) await nextTurn();
    if (!isAmong(sessions, node)) continue;
    let ofSession: UsageRow[] | undefined;
    for (const sample of samples) {
      const day = dayOf(sample.at ?? node.facts.updatedAt);
      if (day < since) continue;
      const model = sample.model ?? node.facts.model ?? UNKNOWN;
      const cost = sample.cost ?? listPriceOf(model, sample);
      ofSession ??= [
        total,
        agents.of(node.source.agent),
        projects.of(projectFolderOf(rootOf(node).facts.cwd ?? UNKNOWN)),
      ];
      for (const row of ofSession) add(row, sample, cost);
      add(days.of(day), sample, cost);
      add(models.of(model), sample, cost);
    }
  }
  return {
    day: [...days.values()].sort((a, b) => (a.key < b.key ? -1 : 1)),
    agent: agents.largestFirst(),
    project: projects.largestFirst(),
    model: models.largestFirst(),
    total,
    quotas: quotasOf(index.entries.all().values()),
  };
}
