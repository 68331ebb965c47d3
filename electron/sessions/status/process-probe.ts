import { findProcesses, isAlive, type RunningProcess } from '../../../native/os/processes.ts';
import type { Agent, Places, Presence, SessionAddress } from '../../agents/agent.ts';
import { type Ending, isOpen, type Status } from '../../api/model/session.ts';
import { realFolder } from '../../base/paths.ts';
import { type ProcessState, statusOf } from './status.ts';

/** Start times and file times are both coarse. */
const START_SLACK_MS = 5_000;
/** A session with no process to find is searched for again after this many times what a search took. */
const SEARCH_REST_FACTOR = 10;

export interface ProbedSession extends SessionAddress {
  ending: Ending;
  /** When the session was last written, in epoch milliseconds. */
  writtenAt: number;
}

function pidsOf(
  { cwd, writtenAt }: ProbedSession,
  presence: Presence | null,
  table: RunningProcess[],
): number[] {
  // A process that started after the last write did not leave this turn open.
  const tooYoung = ({ startedAt }: RunningProcess): boolean => startedAt > writtenAt + START_SLACK_MS;
  if (presence) {
    const { pid } = presence;
    return isAlive(pid) && !table.some((one) => one.pid === pid && tooYoung(one)) ? [pid] : [];
  }
  const candidates = table.filter((one) => !tooYoung(one));
  const folder = candidates.length && cwd ? realFolder(cwd) : undefined;
  return candidates.filter((one) => one.cwd === folder).map(({ pid }) => pid);
}

/**
 * Answers "is someone still running this session?" for one session. Keep it and ask again:
 * it remembers the processes that it saw, so their exit shows at once and costs no second search.
 */
export class ProcessProbe {
  /** Writes up to this time were made by a process that was identified. */
  attendedAt = 0;
  private pids: number[] = [];
  private searchedFor: number | undefined;
  private restsUntil = 0;

  constructor(
    private readonly agent: Agent,
    private readonly places: Places,
  ) {}

  /** `processes` lets many probes share one look at the process table. */
  async status(
    session: ProbedSession,
    processes: () => Promise<RunningProcess[]> = () => findProcesses(this.agent.programs),
  ): Promise<Status> {
    const { ending, writtenAt } = session;
    if (!isOpen(ending)) this.pids = [];
    const processState = isOpen(ending) ? await this.stateOf(session, processes) : 'unknown';
    return statusOf({ ending, processState, writtenAt }, Date.now());
  }

  private async stateOf(
    session: ProbedSession,
    processes: () => Promise<RunningProcess[]>,
  ): Promise<ProcessState> {
    const { writtenAt } = session;
    const presence = this.agent.presence?.(session, this.places) ?? null;
    const seen = this.pids;
    this.pids = seen.filter((pid) => isAlive(pid) && (!presence || pid === presence.pid));
    // Its last words may not have been read yet.
    if (seen.length > this.pids.length) this.attendedAt = Math.max(writtenAt, Date.now());

    const searchIsDue = this.searchedFor !== writtenAt && Date.now() >= this.restsUntil;
    if (this.pids.length === 0 && searchIsDue) {
      const askedAt = Date.now();
      const { daemonArgument } = this.agent;
      const table = (await processes()).filter(
        ({ argv }) => !daemonArgument || !argv.includes(daemonArgument),
      );
      this.pids = pidsOf(session, presence, table);
      if (this.pids.length === 0) this.restsUntil = Date.now() + (Date.now() - askedAt) * SEARCH_REST_FACTOR;
      // Only at first sight: a named pid that is dead while the file grows is from inside a container.
      if (presence && this.searchedFor === undefined) this.attendedAt = Math.max(this.attendedAt, writtenAt);
      this.searchedFor = writtenAt;
    }

    if (this.pids.length === 0) return this.attendedAt >= writtenAt ? 'gone' : 'unknown';
    this.attendedAt = Math.max(this.attendedAt, writtenAt);
    return presence?.waiting ? 'waiting' : 'working';
  }
}
