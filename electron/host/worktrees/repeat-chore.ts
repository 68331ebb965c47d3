import type { Pickle } from '../../pickles/pickle.ts';
import type { Core } from '../core.ts';
import type { Crews } from './crews.ts';

/** Its set-up command or check is what failed, and not a turn. */
export function isStuckOnChore({ worktrees }: Core, { record: { problem, cwd } }: Pickle): boolean {
  return problem?.kind === 'chore' && worktrees.at(cwd)?.chore?.outcome === 'failed';
}

/** Returns once it has begun. */
export async function repeatChore({ worktrees }: Core, crews: Crews, pickle: Pickle): Promise<void> {
  const worktree = worktrees.find(pickle.record.id);
  const { chore, task } = worktree;
  pickle.require('retry');
  if (chore?.kind === 'check' && task !== null) return crews.checkAgain(pickle, task, chore.command);
  void worktrees.chores.setUp(pickle, worktree);
  pickle.queue.resume();
}
