import type { Places } from '../../agents/agent.ts';
import { inert } from '../../api/inert.ts';
import { Refusal } from '../../api/language.ts';
import type { Chore } from '../../api/model/worktrees.ts';
import { redactorFor } from '../../checkpoints/workspace-redactor.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import type { Store } from '../../store/store.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import { Checkout } from '../../workspaces/worktrees/checkout.ts';
import { holdingsOf, preparedIn } from '../../workspaces/worktrees/holdings.ts';
import { runChore } from './run-chore.ts';

const SHOWN_CHARS = 8000;

export function lastPart(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `…${text.slice(1 - maxChars)}`.toWellFormed();
}

/** A progress bar redraws its line, and only the last drawing counts. */
function readable(output: string): string {
  const lines = output.split(/\r*\n/).map((line) => line.split('\r').findLast(Boolean) ?? '');
  return inert(lines.join('\n')).trimEnd();
}

/** The person's set-up commands and checks. The caller holds the Pickle's messages meanwhile. */
export class Chores {
  private readonly running = new Map<string, Chore>();

  constructor(
    private readonly store: Store,
    private readonly places: Places,
  ) {}

  lastIn({ path, chore }: WorktreeRecord): Chore | null {
    const live = this.running.get(path);
    return live
      ? { ...live, outcome: 'running', output: lastPart(readable(live.output), SHOWN_CHARS) }
      : chore;
  }

  async run(
    worktree: WorktreeRecord,
    kind: Chore['kind'],
    command: string,
    stopped: AbortSignal,
  ): Promise<Chore> {
    const { store } = this;
    const { path, project, task } = worktree;
    const save = (chore: Chore): void => store.writeIfPossible(() => store.worktrees.change(path, { chore }));
    const chore: Chore = { kind, command, outcome: 'running', exitCode: null, output: '' };
    // Which is the truth if the host dies.
    save({ ...chore, outcome: 'interrupted' });
    this.running.set(path, chore);
    try {
      const env = { ...this.places.env, PICKLE_PROJECT: project, PICKLE_TASK: task?.toString() };
      await runChore(chore, path, env, stopped);
      const { redact } = await redactorFor(store.db, path);
      const output = lastPart(redact(readable(chore.output)), SHOWN_CHARS);
      save({ ...chore, output });
      return { ...chore, output };
    } finally {
      if (this.running.get(path) === chore) this.running.delete(path);
    }
  }

  /** Runs the project's set-up command, if it has one. False if that failed or was stopped, as the card then shows. */
  async setUp(pickle: Pickle, worktree: WorktreeRecord): Promise<boolean> {
    const { store } = this;
    const { path, project } = worktree;
    const command = store.worktrees.setUpCommands().get(project);
    if (!command) {
      if (worktree.chore?.kind !== 'setUp') return true;
      // The person has taken the command away since. A hold clears its failure from the Pickle.
      store.writeIfPossible(() => store.worktrees.change(path, { chore: null }));
      return pickle.hold(() => Promise.resolve(true)).catch(() => false);
    }
    const work = async (stopped: AbortSignal): Promise<boolean> => {
      const checkout = new Checkout(project, this.places.env);
      // A second run must not make earlier work pass for its own.
      const { ignored } = await holdingsOf(checkout, worktree);
      const { outcome, exitCode } = await this.run(worktree, 'setUp', command, stopped);
      if (outcome === 'interrupted') return false;
      const prepared = await preparedIn(checkout.at(path), ignored);
      store.writeIfPossible(() => store.worktrees.change(path, { prepared }));
      pickle.folderChanged();
      if (outcome === 'failed')
        throw new Refusal('The set-up command failed with exit code {{code}}.', { code: exitCode ?? '?' });
      return !stopped.aborted;
    };
    return pickle.hold(work).catch(() => false);
  }
}
