import { randomUUID } from 'node:crypto';
import { causeOf, Refusal, t } from '../../api/language.ts';
import { AGENT_NAMES } from '../../api/model/agents.ts';
import type { CrewState } from '../../api/model/worktrees.ts';
import { claim, releaseAllLeased } from '../../checkpoints/tasks/changes.ts';
import { redactorFor, type WorkspaceRedactor } from '../../checkpoints/workspace-redactor.ts';
import { requireFolder } from '../../pickles/fleet.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { newSegment } from '../../pickles/run/switching.ts';
import { workspaceOf } from '../../workspaces/roots.ts';
import { originOf } from '../../workspaces/worktrees/plan.ts';
import type { Core } from '../core.ts';
import { drivableAgents } from '../dock/alternatives.ts';
import { LEASE_MS, type Orders, Worker } from './worker.ts';

/** What the leases of this host's workers begin with. */
const LEASE_MARK = 'worker-';
/** With a limit or a lost login, every further task would only get a worktree and end the same way. */
const MAX_CUT_SHORT_IN_A_ROW = 3;
const KEPT_CREWS = 50;

interface Crew extends CrewState {
  orders: Orders & { workflow?: string };
  redactor: WorkspaceRedactor;
  cutShortInARow: number;
  /** Tasks that were freed while it worked. It leaves them, or a task that the person stopped would start again. */
  passed: Set<number>;
}

const stateOf = ({ id, workspace, phase, tasks, gaveUp }: Crew): CrewState =>
  structuredClone({ id, workspace, phase, tasks, gaveUp });

/** The workers of this host. They are only in memory, so none ever starts by itself. */
export class Crews {
  private crews: Crew[] = [];
  /** By task. Its lease can run out while the machine sleeps, and it is still not free. */
  private readonly underWay = new Map<number, Promise<void>>();
  private readonly closing = new AbortController();

  constructor(private readonly core: Core) {
    // There is one host to a data folder, so whoever held these is dead.
    try {
      releaseAllLeased(core.store.db, LEASE_MARK, t('Pickle HUD ended while its worker was at work.'));
    } catch (error) {
      // They run out by themselves.
      console.error(causeOf(error));
    }
  }

  async start(
    {
      cwd,
      workflow,
      parallel,
      ...orders
    }: Omit<Orders, 'workspace'> & { cwd: string; workflow?: string; parallel: number },
    gone?: AbortSignal,
  ): Promise<CrewState> {
    const { places, store } = this.core;
    const { agent } = orders;
    await originOf(requireFolder(cwd), places.env);
    if (agent && !drivableAgents(places).includes(newSegment(agent).agent))
      throw new Refusal('{{agent}} is not installed.', { agent: AGENT_NAMES[agent] });
    const workspace = workspaceOf(cwd);
    const redactor = await redactorFor(store.db, workspace);
    const crew: Crew = {
      ...{
        id: randomUUID(),
        workspace,
        phase: gone?.aborted ? 'finishing' : 'working',
        tasks: [],
        gaveUp: null,
      },
      orders: { ...orders, workspace, workflow: workflow && redactor.storedName('workflow', workflow) },
      ...{ redactor, cutShortInARow: 0, passed: new Set<number>() },
    };
    this.crews = [
      ...this.crews.filter(({ phase }, at, all) => phase !== 'over' || at > all.length - KEPT_CREWS),
      crew,
    ];
    gone?.addEventListener('abort', () => this.finish(crew));
    void Promise.all(Array.from({ length: parallel }, () => this.takeTasks(crew))).then(
      () => (crew.phase = 'over'),
    );
    return stateOf(crew);
  }

  state(id: string): CrewState {
    return stateOf(this.find(id));
  }

  in(workspace: string): CrewState[] {
    const all = this.crews.filter((crew) => crew.workspace === workspace);
    return all.filter((crew) => crew.phase !== 'over' || crew === all.at(-1)).map(stateOf);
  }

  stop(id: string): void {
    this.finish(this.find(id));
  }

  /** Returns once the check has begun. */
  async checkAgain(pickle: Pickle, id: number, check: string): Promise<void> {
    const { db } = this.core.store;
    const workspace =
      db.prepare<[number], string>('SELECT workspace FROM tasks WHERE id = ?').pluck().get(id) ?? '';
    const redactor = await redactorFor(db, workspace);
    pickle.require('retry');
    const actor = { workspace, agent: pickle.segment.agent, session: null };
    const task = !this.underWay.has(id) && claim(db, actor, { id, leaseMark: LEASE_MARK }, LEASE_MS);
    if (!task) throw new Refusal('This Pickle is still running.');
    const worker = new Worker(this.core, { workspace, check }, task, redactor, this.closing.signal);
    void this.track(worker, worker.checkAgain(pickle));
  }

  /** Their tasks are free again when this resolves. It needs the Pickles to be closing too. */
  async close(): Promise<void> {
    this.closing.abort(new Refusal('Pickle HUD ended while its worker was at work.'));
    await Promise.all(this.underWay.values());
  }

  private find(id: string): Crew {
    const crew = this.crews.find((one) => one.id === id);
    if (!crew) throw new Refusal('Those workers have ended.');
    return crew;
  }

  private finish(crew: Crew, gaveUp: string | null = null): void {
    if (crew.phase === 'working') Object.assign(crew, { phase: 'finishing', gaveUp });
  }

  private async takeTasks(crew: Crew): Promise<void> {
    const { orders, redactor, workspace } = crew;
    const actor = { workspace, agent: orders.agent ?? null, session: null };
    try {
      while (crew.phase === 'working' && !this.closing.signal.aborted) {
        const wanted = { workflow: orders.workflow, except: [...crew.passed, ...this.underWay.keys()] };
        const task = claim(this.core.store.db, actor, { ...wanted, leaseMark: LEASE_MARK }, LEASE_MS);
        if (!task) return;
        const worker = new Worker(this.core, orders, task, redactor, this.closing.signal);
        crew.tasks.push(worker.report);
        await this.track(worker, worker.work());
        crew.cutShortInARow = worker.report.status === 'pending' ? crew.cutShortInARow + 1 : 0;
        if (crew.cutShortInARow >= MAX_CUT_SHORT_IN_A_ROW)
          this.finish(crew, t('Three workers in a row did not finish, so no more were started.'));
      }
    } catch (error) {
      this.finish(crew, causeOf(error));
    }
  }

  private track({ report: { id } }: Worker, work: Promise<void>): Promise<void> {
    const tracked = work.then(() => {
      for (const { passed } of this.crews) passed.add(id);
      this.underWay.delete(id);
    });
    this.underWay.set(id, tracked);
    return tracked;
  }
}
