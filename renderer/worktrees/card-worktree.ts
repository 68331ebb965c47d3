// What a card's menu and its notices share.
import { create } from 'zustand';
import { phrase } from '../../electron/api/language.ts';
import { call } from '../host/bridge.ts';
import { announce } from '../ui/flash.tsx';

export const useCardWorktree = create(() => ({ changes: 0, removing: false }));

export function worktreeChanged(): void {
  useCardWorktree.setState(({ changes }) => ({ changes: changes + 1 }));
}

export async function merge(id: string): Promise<void> {
  try {
    const { uncommitted } = await call('mergeWorktree', { id });
    if (uncommitted > 0)
      announce(phrase('Uncommitted files stay in the worktree: {{uncommitted}}.', { uncommitted }));
  } catch (error) {
    // Conflicts get a notice of their own.
    if (!(await call('worktreeOf', { id }))?.conflicts.length) throw error;
  } finally {
    worktreeChanged();
  }
}
