// Sums every session's responses, each once, however many files repeat it.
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

const RESPONSES_PER_TURN = 5_000;

interface Response {
  sample: UsageSample;
  node: SessionNode;
}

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

async function responsesOf(nodes: readonly SessionNode[], index: SessionIndex): Promise<Response[]> {
  const responses: Response[] = [];
  const byAgent = new Map<string, Map<string, Response>>();
  let sinceTurn = 0;
  // A response belongs to the session that had it first.
  const oldestFirst = nodes.toSorted(
    ({ facts: a }, { facts: b }) => (a.startedAt ?? 0) - (b.startedAt ?? 0) || a.updatedAt - b.updatedAt,
  );
  for (const node of oldestFirst) {
    const spending = index.read((store) => spendingOf(store.usageBlocks(node.key)));
    const seen = byAgent.get(node.source.agent) ?? new Map<string, Response>();
    byAgent.set(node.source.agent, seen);
    for (const sample of spending ? samplesOf(spending) : []) {
      const identity = identityOf(sample);
      const first = identity === undefined ? undefined : seen.get(identity);
      if (!first) {
        const response = { sample, node };
        responses.push(response);
        if (identity !== undefined) seen.set(identity, response);
      }
      // A copy may have been made while the response still streamed.
      else if (tokensOf(sample) > tokensOf(first.sample)) first.sample = sample;
      sinceTurn++;
    }
    if (sinceTurn > RESPONSES_PER_TURN) sinceTurn = await nextTurn(0);
  }
  return responses;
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
  add(key: string, sample: UsageSample, cost: number | null): void {
    const row = this.get(key) ?? emptyRow(key);
    this.set(key, row);
    add(row, sample, cost);
  }

  largestFirst(): UsageRow[] {
    return [...this.values()].sort((a, b) => tokensOf(b) - tokensOf(a));
  }
}

export async function usageReport(
  nodes: readonly SessionNode[],
  index: SessionIndex,
  { since = '', timeZone, sessions }: UsageFilter,
): Promise<UsageReport> {
  const dayOf = calendarOf(timeZone);
  const [days, agents, projects, models] = [new Groups(), new Groups(), new Groups(), new Groups()];
  const total = emptyRow('total');
  const recent = nodes.filter(
    (node) => (sessions?.includes(rootOf(node).facts.id) ?? true) && dayOf(node.facts.updatedAt) >= since,
  );
  let count = 0;
  for (const { sample, node } of await responsesOf(recent, index)) {
    if (++count % RESPONSES_PER_TURN === 0) await nextTurn();
    const day = dayOf(sample.at ?? node.facts.updatedAt);
    if (day < since) continue;
    const model = sample.model ?? node.facts.model ?? UNKNOWN;
    const cost = sample.cost ?? listPriceOf(model, sample);
    add(total, sample, cost);
    days.add(day, sample, cost);
    agents.add(node.source.agent, sample, cost);
    projects.add(projectFolderOf(rootOf(node).facts.cwd ?? UNKNOWN), sample, cost);
    models.add(model, sample, cost);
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
