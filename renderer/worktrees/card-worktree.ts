// What a card's menu and its notices share.
import { create } from 'zustand';
import { call } from '../host/bridge.ts';

export const useCardWorktree = create(() => ({ changes: 0, removing: false }));

export function worktreeChanged(): void {
  useCardWorktree.setState(({ changes }) => ({ changes: changes + 1 }));
}

export async function merge(id: string): Promise<void> {
  try {
    await call('mergeWorktree', { id });
  } catch (error) {
    // Conflicts get a notice of their own.
    if (!(await call('worktreeOf', { id }))?.conflicts.length) throw error;
  } finally {
    worktreeChanged();
  }
}
