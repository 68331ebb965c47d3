import { causeOf, phrase, Refusal, say, t } from '../../api/language.ts';
import type { AgentId } from '../../api/model/agents.ts';
import { isBusy } from '../../api/model/availability.ts';
import type { CrewTask } from '../../api/model/worktrees.ts';
import { errorText } from '../../api/wording/error-words.ts';
import { statusLabel } from '../../api/wording/words.ts';
import { isRepository } from '../../base/paths.ts';
import { type Actor, complete, fail, findTask, release, renew } from '../../checkpoints/tasks/changes.ts';
import type { StoredTask } from '../../checkpoints/tasks/queries.ts';
import type { WorkspaceRedactor } from '../../checkpoints/workspace-redactor.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import { unmergedIn } from '../../workspaces/worktrees/head.ts';
import type { Core } from '../core.ts';
import { agentChoices } from '../dock/agent-choices.ts';
import { waitForRest } from '../dock/wait.ts';
import { MAX_NOTE_CHARS } from '../../api/model/tasks.ts';
import { checkFailureMessage, evidenceOf, isCheckFailure, isOurs, taskMessage } from './task-messages.ts';

export const LEASE_MS = 90_000;
const RENEW_MS = LEASE_MS / 3;
const MAX_FILES = 100;

export interface Orders {
  workspace: string;
  agent?: AgentId;
  model?: string;
  check?: string;
  /** The person has said that the agent may load each worktree's own settings. */
  trust?: boolean;
}

function promptsOf({ state }: Pickle): string[] {
  return state.rows.flatMap((row) => (row.kind === 'user' && !row.answers && !row.takenBack ? row.text : []));
}

/**
 * One claimed task, from its worktree to its verdict. It keeps no progress of its own: where an earlier attempt
 * stopped is read from that attempt's Pickle, so a crash at any point repeats no turn that finished.
 */
export class Worker {
  readonly report: CrewTask;
  private readonly held: { id: number; lease: string };
  private readonly leaseLost = new AbortController();
  private readonly over: AbortSignal;
  private pickle: Pickle | undefined;

  constructor(
    private readonly core: Core,
    private readonly orders: Orders,
    private readonly task: StoredTask,
    private readonly redactor: WorkspaceRedactor,
    closing: AbortSignal,
  ) {
    const { id, title, lease } = task;
    this.held = { id, lease: lease ?? '' };
    this.over = AbortSignal.any([closing, this.leaseLost.signal]);
    this.report = {
      id,
      title: redactor.redact(title),
      status: 'claimed',
      pickle: null,
      branch: null,
      note: '',
    };
  }

  work(): Promise<void> {
    return this.underLease(async () => {
      const pickle = (await this.earlierPickle()) ?? (await this.newPickle());
      // A turn that answered the person says nothing of the task.
      const hasFinished =
        pickle.status === 'completed' && isOurs(promptsOf(pickle).at(-1) ?? '', this.task.id);
      // First, since trust is given to one agent.
      if (!hasFinished) await this.chooseAgent(pickle);
      if (this.orders.trust) await pickle.warm();
      if (this.orders.trust && pickle.card().asksTrust) await pickle.trust(true);
      if (!hasFinished) await this.assign(pickle);
      const retry = await this.judge(pickle, !promptsOf(pickle).some(isCheckFailure));
      if (retry === null) return;
      await this.turn(pickle, retry);
      await this.judge(pickle, false);
    });
  }

  /** For a task that the person has helped along since its check failed. */
  checkAgain(pickle: Pickle): Promise<void> {
    this.adopt(pickle);
    return this.underLease(() => this.judge(pickle, false));
  }

  private get actor(): Actor {
    const { agent = null, nativeId = null } = this.pickle?.segment ?? {};
    return { workspace: this.orders.workspace, agent, session: nativeId };
  }

  /** Never rejects. Whatever keeps the task from a verdict frees it again. */
  private async underLease(work: () => Promise<unknown>): Promise<void> {
    const { db } = this.core.store;
    const renewing = setInterval(() => this.renew(), RENEW_MS);
    try {
      await work();
    } catch (error) {
      const note = this.redactor.redact(causeOf(error)).slice(0, MAX_NOTE_CHARS).toWellFormed();
      this.report.status = 'pending';
      this.report.note = note;
      try {
        if (!this.holdsTask()) this.report.status = findTask(db, this.orders.workspace, this.task.id).status;
        else release(db, this.actor, this.held, note);
      } catch (unsaved) {
        // The lease runs out by itself.
        console.error(causeOf(unsaved));
      }
    } finally {
      clearInterval(renewing);
    }
  }

  private holdsTask(): boolean {
    const { lease, status } = findTask(this.core.store.db, this.orders.workspace, this.task.id);
    return lease === this.held.lease && status !== 'failed' && status !== 'done';
  }

  private renew(): void {
    try {
      renew(this.core.store.db, this.actor, this.held, LEASE_MS);
    } catch (error) {
      // A store that is busy gets two more chances.
      if (!(error instanceof Refusal) || this.over.aborted) return;
      const words = phrase('The task was dismissed or taken by someone else, so its worker stopped.');
      this.leaseLost.abort(new Refusal(words.text));
      this.pickle?.note(words);
      if (this.pickle && isBusy(this.pickle.status)) this.pickle.stop().catch(console.error);
    }
  }

  private adopt(pickle: Pickle): void {
    this.pickle = pickle;
    this.report.pickle = pickle.id;
    this.report.branch = this.worktreeOf(pickle).branch;
  }

  private worktreeOf({ id }: Pickle): WorktreeRecord {
    return this.core.worktrees.find(id);
  }

  private timesAsked(pickle: Pickle): number {
    return promptsOf(pickle).filter((text) => isOurs(text, this.task.id)).length;
  }

  private async newPickle(): Promise<Pickle> {
    const { fleet, worktrees, settings } = this.core;
    const { workspace } = this.orders;
    const { id, title } = this.report;
    const { pickle, ready } = await worktrees.start(workspace, { words: title, task: id }, (cwd) => {
      this.over.throwIfAborted();
      // The end of its turn is not yet news: the check comes after it.
      return fleet.create(cwd, { title, ...agentChoices(settings, this.orders), notify: false });
    });
    this.adopt(pickle);
    if (!(await ready)) throw this.cutShort(pickle);
    return pickle;
  }

  /** That of an attempt that was cut short, unless the person has put it away. */
  private async earlierPickle(): Promise<Pickle | undefined> {
    const { store, worktrees } = this.core;
    const worktree = store.worktrees
      .all()
      .find(({ task, path }) => task === this.task.id && isRepository(path));
    const pickle = worktree && worktrees.picklesIn(worktree).find(({ record }) => record.driven);
    if (!worktree || !pickle || pickle.record.archived) return undefined;
    this.adopt(pickle);
    await this.rest(pickle);
    for (const { id, text } of pickle.state.queue)
      if (isOurs(text, this.task.id)) await pickle.queue.remove(id);
    const needsSetUp = this.timesAsked(pickle) === 0 && worktree.chore?.outcome !== 'ok';
    if (needsSetUp && !(await worktrees.chores.setUp(pickle, worktree))) throw this.cutShort(pickle);
    return pickle;
  }

  private async chooseAgent(pickle: Pickle): Promise<void> {
    const { agent = pickle.segment.agent, model } = this.orders;
    if (agent !== pickle.segment.agent || (model && this.timesAsked(pickle) > 0))
      await pickle.switchTo(agent, { model });
  }

  private async assign(pickle: Pickle): Promise<void> {
    const { check } = this.orders;
    const { redactor } = this;
    const again = this.timesAsked(pickle) > 0;
    const task = { ...redactor.task(this.task), files: this.task.files.map(redactor.redact) };
    await this.turn(pickle, taskMessage(task, check && redactor.redact(check), again));
  }

  private async turn(pickle: Pickle, text: string): Promise<void> {
    this.over.throwIfAborted();
    const asked = this.timesAsked(pickle);
    await pickle.send({ text, images: [], mode: 'followUp' });
    await this.rest(pickle);
    if (pickle.status !== 'completed') throw this.cutShort(pickle);
    if (this.timesAsked(pickle) <= asked)
      throw new Refusal('Its message was taken back before the agent had it.');
  }

  /** A question is the person's to answer, however long that takes. */
  private async rest(pickle: Pickle): Promise<void> {
    await waitForRest(pickle, this.core, this.over, isBusy);
    this.over.throwIfAborted();
  }

  private cutShort({ record: { problem }, state, status }: Pickle): Error {
    const last = state.rows.findLast(({ kind }) => kind === 'error' || kind === 'user');
    const error = last?.kind === 'error' ? `. ${errorText(last.text)}` : '';
    const cause = problem ? say(problem.phrase) : statusLabel(status) + error;
    return new Refusal('Its worker did not finish: {{cause}}', { cause });
  }

  /** Settles the task, or returns the message with which its agent may try once more. */
  private judge(pickle: Pickle, mayRetry: boolean): Promise<string | null> {
    const { store, worktrees, places } = this.core;
    const { check } = this.orders;
    const worktree = this.worktreeOf(pickle);
    const settled = (task: StoredTask | undefined): void =>
      void Object.assign(this.report, { status: task?.status, note: task?.note });
    return pickle
      .hold(async (stopped) => {
        // Before the check, which may leave files of its own.
        const files = (await unmergedIn(worktree, places.env)).slice(0, MAX_FILES);
        const chore =
          check === undefined ? null : await worktrees.chores.run(worktree, 'check', check, stopped);
        this.over.throwIfAborted();
        if (stopped.aborted) throw new Refusal('Its check was stopped.');
        const result = chore
          ? evidenceOf(chore)
          : t('Not checked: the agent ended its turn, and no check was given.');
        const idle = files.length === 0 ? `${t('No file was changed.')} ` : '';
        const evidence = this.redactor.redact(`${worktree.branch}: ${idle}${result}`);
        if (chore?.outcome === 'failed') {
          if (mayRetry) return checkFailureMessage(chore);
          settled(fail(store.db, this.actor, this.held, evidence));
          throw new Refusal('The check failed with exit code {{code}}.', { code: chore.exitCode ?? '?' });
        }
        // With none, the receipt goes by the files that the task was to change.
        const done = { ...this.held, evidence, files: idle ? undefined : files };
        settled(complete(store.db, this.actor, [done])[0]?.task);
        return null;
      })
      .catch((error: unknown) => {
        if (this.report.status !== 'failed') throw error;
        return null;
      });
  }
}
