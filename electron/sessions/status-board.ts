import { findProcesses, type RunningProcess } from '../../native/os/processes.ts';
import type { Agent } from '../agents/agent.ts';
import type { SessionSummary } from '../api/model/catalog.ts';
import { isOpen, type Status } from '../api/model/session.ts';
import type { Indexer } from './index/indexer.ts';
import { ProcessProbe } from './status/process-probe.ts';
import { familyOf, rootOf, type SessionNode, summaryOf } from './index/session-tree.ts';
import { isActive, statusOf } from './status/status.ts';

/** Longer than a command may take. A subagent that was left open must not hide its parent's result for good. */
const SUBAGENT_SILENCE_MS = 11 * 60_000;

/** A Pi that we drive has a title of its own, and runs its session like any other. */
function programsOf(agent: Agent): readonly string[] {
  return agent.id === 'pi' ? [...agent.programs, 'pi-rpc'] : agent.programs;
}

/** Gives many sessions their honest status, with at most one look at the process table. */
export class StatusBoard {
  private readonly probes = new Map<string, ProcessProbe>();

  constructor(private readonly indexer: Indexer) {}

  /** A function for one round of questions. */
  round(): (node: SessionNode) => Promise<SessionSummary> {
    let table: Promise<RunningProcess[]> | undefined;
    const processes = (): Promise<RunningProcess[]> =>
      (table ??= findProcesses(this.indexer.agents.flatMap(programsOf)));
    return (node) => this.summarize(node, processes);
  }

  private async summarize(
    node: SessionNode,
    processes: () => Promise<RunningProcess[]>,
  ): Promise<SessionSummary> {
    const { key, source, facts } = node;
    const { ending } = facts;
    if (!isOpen(ending)) {
      this.probes.delete(key);
      const delegated = ending === 'completed' && (await this.subagentAtWork(node, processes));
      return summaryOf(node, delegated || statusOf({ ending, processState: 'unknown', writtenAt: 0 }, 0));
    }

    const { index } = this.indexer;
    const agent = this.indexer.agent(source.agent);
    const probe = this.probes.get(key) ?? new ProcessProbe(agent, this.indexer.givenPlaces);
    this.probes.set(key, probe);
    probe.attendedAt = Math.max(probe.attendedAt, index.entries.get(key)?.attendedAt ?? 0);
    // Subagents run in their parent's process, and a parent is silent while they work.
    const root = rootOf(node);
    const writtenAt = familyOf(node).reduce((latest, one) => Math.max(latest, one.facts.writtenAt), 0);
    const status = await probe.status(
      { nativeId: root.facts.nativeId, file: root.source.file, cwd: root.facts.cwd, ending, writtenAt },
      async () => (await processes()).filter(({ name }) => programsOf(agent).includes(name)),
    );

    const entry = index.entries.get(key);
    if (entry && probe.attendedAt > (entry.attendedAt ?? 0)) {
      index.put(key, { ...entry, attendedAt: probe.attendedAt });
      await index.flush();
    }
    return summaryOf(node, status);
  }

  /** One in the background outlasts its parent's turn, and begins another when it is done. */
  private async subagentAtWork(
    { subagents }: SessionNode,
    processes: () => Promise<RunningProcess[]>,
  ): Promise<Status | undefined> {
    const recent = subagents.filter(({ facts }) => Date.now() - facts.writtenAt < SUBAGENT_SILENCE_MS);
    const summaries = await Promise.all(recent.map((node) => this.summarize(node, processes)));
    return summaries.map(({ status }) => status).find(isActive);
  }
}
